//! From a bitext to links between its keywords (Kageura, Tsuji and Aizawa, §2.1 and §2.2).

use std::cmp::Reverse;

use foldhash::HashMap;
use lexometry_alignment::{
    linking::compete_among,
    sides::{SOURCE, TARGET},
};
use lexometry_base::check;
use lexometry_corpus_index::{Bitext, Span};
use rayon::prelude::*;

use super::KeywordLink;
use crate::Result;

use crate::evidence::{
    self, Links, Parallel, Reading, Scores, Unit, Units, log_likelihood, reading_setters,
};

/// In how many pairs a verified link must be found.
const MIN_FREQUENCY: usize = 2;

/// Finds the links that a thesaurus is made of.
///
/// By default they are the entries of a [term base](crate::LexiconBuilder::terms). In the paper's
/// procedure, minimum and maximum [units](lexometry_termextract::KeywordUnits) are treated apart.
/// Each two units are weighed by G² over pairs (natural logarithms). Those above `min_score`
/// compete within each pair; where maximum units tie, the mean G² of their minimum units decides. A
/// link of both kinds takes the larger count. Either way, each keyword keeps its most frequent
/// links.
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

    /// Whether keywords are terms in their base forms, linked only where the word aligner bears it
    /// out, as by default. This removes clauses, copies, and most links between a whole and a part
    /// or between rare words that merely share a pair. The paper has no such step.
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
        if self.verify {
            return self.link_terms(&parallel);
        }
        let [source, target] = parallel.keywords()?;
        let minimum = Weighed::new([&source.minimum, &target.minimum], self.min_score)?;
        let maximum = Weighed::new([&source.maximum, &target.maximum], self.min_score)?;
        monitor.report("linking keywords", 0, 1)?;
        let mut links = self.cap(minimum.link(|_, _| 0.0));
        links.extend(self.cap(maximum.link(|pair, spans| minimum.mean_inside(pair, spans))));
        keep_larger_counts(&mut links);
        Ok(links)
    }

    fn link_terms(&self, parallel: &Parallel) -> Result<Vec<KeywordLink>> {
        let monitor = &self.reading.monitor;
        let words = Links::by_alignment(parallel, &evidence::aligner(), monitor)?;
        monitor.report("linking keywords", 0, 1)?;
        let terms = evidence::term_pairs(parallel, &words, MIN_FREQUENCY)?;
        let found = terms.iter().map(|term| {
            let count = term.pairs.len();
            // A term that is translated in two ways in one pair has counted that pair twice.
            let frequencies = term.totals.map(|total| total.min(parallel.len()));
            let cases = parallel
                .len()
                .max(frequencies[SOURCE] + frequencies[TARGET] - count);
            Found {
                keywords: term.texts.each_ref().map(String::as_str),
                score: log_likelihood(count, frequencies, cases),
                count: count as u32,
                frequencies,
            }
        });
        let mut links = self.cap(found.filter(|it| it.score > self.min_score).collect());
        keep_larger_counts(&mut links);
        Ok(links)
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

    /// Takes links in order of frequency and score while both ends have room.
    fn cap(&self, mut found: Vec<Found>) -> Vec<KeywordLink> {
        // Scores are positive, so their bits are in the same order as they are.
        found.sort_by_key(|it| Reverse((it.count, it.score.to_bits())));
        let mut taken: [HashMap<&str, usize>; 2] = Default::default();
        let mut kept = Vec::new();
        for Found {
            keywords,
            frequencies,
            count,
            ..
        } in found
        {
            let has_room = |side: usize| {
                taken[side].get(keywords[side]).unwrap_or(&0) < &self.room(frequencies[side])
            };
            if has_room(SOURCE) && has_room(TARGET) {
                for side in [SOURCE, TARGET] {
                    *taken[side].entry(keywords[side]).or_default() += 1;
                }
                kept.push(KeywordLink::new(keywords[SOURCE], keywords[TARGET], count));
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

/// A link before the macro filter, with the frequencies of its keywords.
struct Found<'a> {
    keywords: [&'a str; 2],
    frequencies: [usize; 2],
    count: u32,
    score: f64,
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

    /// The micro filter: the links that win in each pair, counted once a pair. `tie_break` decides
    /// between equal scores.
    fn link(&self, tie_break: impl Fn(usize, [Span; 2]) -> f64 + Sync) -> Vec<Found<'a>> {
        let pairs = (0..self.units[SOURCE].rows.len()).into_par_iter();
        let winners = pairs.flat_map_iter(|pair| {
            let rows = self.units.map(|units| &units.rows[pair]);
            let at = |places: [usize; 2]| [SOURCE, TARGET].map(|side| rows[side][places[side]]);
            let weigh = |(places, score)| {
                (
                    places,
                    (score, tie_break(pair, at(places).map(|it| it.span))),
                )
            };
            let candidates = self.scores.in_pair(rows).into_iter().map(weigh).collect();
            let winners = compete_among(rows.map(<[_]>::len), candidates).into_iter();
            let mut winners: Vec<_> = winners.map(|places| at(places).map(|it| it.id)).collect();
            winners.sort_unstable();
            winners.dedup();
            winners
        });
        let mut winners: Vec<[u32; 2]> = winners.collect();
        winners.par_sort_unstable();
        let frequencies = self.units.map(Units::frequencies);
        let found = |same: &[[u32; 2]]| Found {
            keywords: [SOURCE, TARGET].map(|side| self.units[side].text(same[0][side])),
            frequencies: [SOURCE, TARGET].map(|side| frequencies[side][same[0][side] as usize]),
            count: same.len() as u32,
            score: self.scores.get(same[0]).unwrap_or_default(),
        };
        winners.chunk_by(PartialEq::eq).map(found).collect()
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
