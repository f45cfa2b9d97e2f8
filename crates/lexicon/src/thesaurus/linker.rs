//! From a bitext to links between its keywords (Kageura, Tsuji and Aizawa, §2.1 and §2.2).

use std::cmp::Reverse;

use lexometry_alignment::{
    linking::compete,
    sides::{SOURCE, TARGET},
};
use lexometry_base::check;
use lexometry_corpus_index::{Bitext, Span};
use rayon::prelude::*;

use super::{KeywordLink, mismatches::without_mismatches};
use crate::Result;
use crate::bilingual::Lexicon;
use crate::evidence::{Parallel, Reading, Scores, Unit, Units, reading_setters};

/// Finds the links that a thesaurus is made of.
///
/// Minimum and maximum [units](lexometry_termextract::KeywordUnits) are treated apart. Each two
/// units are weighed by G² over pairs (natural logarithms). Those above `min_score` compete within
/// each pair; where maximum units tie, the mean G² of their minimum units decides. Then each
/// keyword keeps its most frequent links. A link of both kinds takes the larger count.
///
/// ```
/// use lexometry_corpus_index::Bitext;
/// use lexometry_lexicon::{KeywordLink, KeywordLinker};
///
/// let pairs = [("red wine", "vin rouge"), ("dry wine", "vin sec"), ("red car", "auto rouge")];
/// let linker = KeywordLinker::new().min_score(1.0).verify(false);
/// let links = linker.link(&Bitext::from_pairs(pairs)?)?;
/// assert!(links.contains(&KeywordLink::new("wine", "vin", 2)));
/// assert!(links.contains(&KeywordLink::new("red wine", "vin rouge", 1)));
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct KeywordLinker {
    min_score: f64,
    max_translations: usize,
    translations_per_token: f64,
    verify: bool,
    reading: Reading,
}

impl Default for KeywordLinker {
    fn default() -> Self {
        Self {
            min_score: 10.0,
            max_translations: 10,
            translations_per_token: 0.5,
            verify: true,
            reading: Reading::default(),
        }
    }
}

impl KeywordLinker {
    /// The paper's thresholds, with links verified.
    pub fn new() -> Self {
        Self::default()
    }

    /// The G² that a link must exceed (X<sub>S</sub>): 10 by default.
    pub fn min_score(self, min_score: f64) -> Self {
        Self { min_score, ..self }
    }

    /// The most links of a keyword (X<sub>C</sub>): 10 by default.
    pub fn max_translations(self, max_translations: usize) -> Self {
        Self {
            max_translations,
            ..self
        }
    }

    /// A keyword that occurs less often than `max_translations` keeps this many links for each
    /// occurrence, rounded up (X<sub>P</sub>): 0.5 by default.
    pub fn translations_per_token(self, translations_per_token: f64) -> Self {
        Self {
            translations_per_token,
            ..self
        }
    }

    /// Whether two units are linked only where the default [`Lexicon`] method matches exactly
    /// them, as by default. This removes most links between a whole and a part, or between rare
    /// words that merely share a pair. A copy of a keyword that is usually translated goes too. The
    /// paper has no such step.
    pub fn verify(self, verify: bool) -> Self {
        Self { verify, ..self }
    }

    reading_setters!();

    /// The links, in the order of their keywords.
    ///
    /// # Errors
    /// If an option is out of range, a pair has over 5,000 keywords on a side, or the work is
    /// cancelled.
    pub fn link(&self, bitext: &Bitext) -> Result<Vec<KeywordLink>> {
        self.check()?;
        let monitor = &self.reading.monitor;
        monitor.report("finding keywords", 0, 1)?;
        let parallel = Parallel::new(bitext, &self.reading)?;
        let keywords = parallel.keywords()?;
        let minimum = Weighed::new(
            keywords.each_ref().map(|side| &side.minimum),
            self.min_score,
        )?;
        let maximum = Weighed::new(
            keywords.each_ref().map(|side| &side.maximum),
            self.min_score,
        )?;
        let matches = if self.verify {
            let lexicon = Lexicon::builder().progress(monitor.clone());
            let (matches, _) = lexicon.matches(&parallel, &keywords)?;
            Some(matches)
        } else {
            None
        };
        let is_verified = |pair: usize, spans: [Span; 2]| {
            matches
                .as_ref()
                .is_none_or(|matches| matches[pair].contains(&spans))
        };

        monitor.report("linking keywords", 0, 1)?;
        let words = minimum.link(|pair, spans| is_verified(pair, spans).then_some(0.0));
        let compounds = maximum
            .link(|pair, spans| is_verified(pair, spans).then(|| minimum.mean_inside(pair, spans)));
        let mut links = self.cap(&minimum, words);
        links.extend(self.cap(&maximum, compounds));
        keep_larger_counts(&mut links);
        Ok(if self.verify {
            without_mismatches(&links)
        } else {
            links
        })
    }

    fn check(&self) -> Result<()> {
        let (score, most, rate) = (
            self.min_score,
            self.max_translations,
            self.translations_per_token,
        );
        check::that(score >= 0.0, "min_score", score, "0 or more")?;
        check::that(most > 0, "max_translations", most, "1 or more")?;
        check::that(rate > 0.0, "translations_per_token", rate, "above 0")
    }

    /// Counts the links, and takes them in order of frequency and score while both ends have room.
    fn cap(&self, weighed: &Weighed, mut found: Vec<[u32; 2]>) -> Vec<KeywordLink> {
        found.par_sort_unstable();
        let counted = found
            .chunk_by(PartialEq::eq)
            .map(|same| (same[0], same.len() as u32));
        let mut links: Vec<_> = counted.collect();
        // Scores are positive, so their bits are in the same order as they are.
        links.sort_by_cached_key(|&(ids, count)| {
            Reverse((count, weighed.scores.get(ids).map(f64::to_bits)))
        });
        let [mut source_room, mut target_room]: [Vec<usize>; 2] = weighed.units.map(|units| {
            let frequencies = units.frequencies().into_iter();
            frequencies.map(|frequency| self.room(frequency)).collect()
        });
        let [sources, targets] = weighed.units;
        let mut kept = Vec::new();
        for ([source, target], count) in links {
            if source_room[source as usize] > 0 && target_room[target as usize] > 0 {
                source_room[source as usize] -= 1;
                target_room[target as usize] -= 1;
                kept.push(KeywordLink::new(
                    sources.text(source),
                    targets.text(target),
                    count,
                ));
            }
        }
        kept
    }

    /// How many links a keyword of this frequency may have.
    fn room(&self, frequency: usize) -> usize {
        let share = (self.translations_per_token * frequency as f64).ceil() as usize;
        if frequency < self.max_translations {
            share.min(self.max_translations)
        } else {
            self.max_translations
        }
    }
}

/// Puts links in the order of their keywords. One that is given twice keeps its larger count.
fn keep_larger_counts(links: &mut Vec<KeywordLink>) {
    links.par_sort_unstable_by(|a, b| {
        a.keywords()
            .cmp(&b.keywords())
            .then(b.frequency.cmp(&a.frequency))
    });
    links.dedup_by(|smaller, larger| smaller.keywords() == larger.keywords());
}

/// One kind of unit, with the scores that pass the threshold.
struct Weighed<'a> {
    units: [&'a Units; 2],
    scores: Scores,
}

impl<'a> Weighed<'a> {
    fn new(units: [&'a Units; 2], min_score: f64) -> Result<Self> {
        let scores = Scores::above(min_score, units)?;
        Ok(Self { units, scores })
    }

    /// The micro filter: the links that win in each pair, once a pair. `tie_break` decides between
    /// equal scores, and rules out the spans that it gives nothing.
    fn link(&self, tie_break: impl Fn(usize, [Span; 2]) -> Option<f64> + Sync) -> Vec<[u32; 2]> {
        let pairs = (0..self.units[SOURCE].rows.len()).into_par_iter();
        let winners = pairs.flat_map_iter(|pair| {
            let [sources, targets] = self.units.map(|units| &units.rows[pair]);
            let ids = |[source, target]: [usize; 2]| [sources[source].id, targets[target].id];
            let winners = compete([sources.len(), targets.len()], |[source, target]| {
                let score = self.scores.get(ids([source, target]))?;
                let spans = [sources[source].span, targets[target].span];
                Some((score, tie_break(pair, spans)?))
            });
            let mut winners: Vec<_> = winners.into_iter().map(ids).collect();
            winners.sort_unstable();
            winners.dedup();
            winners
        });
        winners.collect()
    }

    /// The mean score of the units inside two spans, where those under the threshold count as 0.
    fn mean_inside(&self, pair: usize, spans: [Span; 2]) -> f64 {
        let [sources, targets]: [&[Unit]; 2] = [SOURCE, TARGET].map(|side| {
            let row = &self.units[side].rows[pair];
            let place = |at| row.partition_point(|unit| unit.span.start < at);
            &row[place(spans[side].start)..place(spans[side].end)]
        });
        let ids = sources
            .iter()
            .flat_map(|source| targets.iter().map(|target| [source.id, target.id]));
        let sum: f64 = ids.filter_map(|ids| self.scores.get(ids)).sum();
        sum / (sources.len() * targets.len()).max(1) as f64
    }
}
