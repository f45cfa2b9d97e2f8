//! From a bitext to links between its keywords (Kageura, Tsuji and Aizawa, §2.1 and §2.2).

use std::cmp::Reverse;

use foldhash::HashMap;
use lexometry_corpus_index::{Bitext, Case, Monitor, Span, fold, is_cjk};
use lexometry_termextract::LanguageFilter;
use rayon::prelude::*;

use super::KeywordLink;
use crate::{
    Error, Lexicon, Result,
    bilingual::{
        cooccurrence::{Cooccurrence, Scores, compete},
        parallel::{Parallel, Reading, both},
        side::{Unit, Units},
    },
};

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
/// let links = KeywordLinker::new().min_score(1.0).verify(false).link(&Bitext::from_pairs(pairs)?)?;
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
    monitor: Monitor,
}

impl Default for KeywordLinker {
    fn default() -> Self {
        let (reading, monitor) = Default::default();
        Self {
            min_score: 10.0,
            max_translations: 10,
            translations_per_token: 0.5,
            verify: true,
            reading,
            monitor,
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

    /// Whether identical pairs count each time. By default they count once.
    pub fn keep_repeats(mut self, keep_repeats: bool) -> Self {
        self.reading.keep_repeats = keep_repeats;
        self
    }

    /// Whether words that differ in letter case are one keyword, as they are by default.
    pub fn case(mut self, case: Case) -> Self {
        self.reading.case = case;
        self
    }

    /// The function words of the source and the target, instead of their languages' own.
    pub fn filters(mut self, source: LanguageFilter, target: LanguageFilter) -> Self {
        self.reading.filters = [Some(source), Some(target)];
        self
    }

    /// Where to report progress.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        Self {
            monitor: progress.into(),
            ..self
        }
    }

    /// The links, in the order of their keywords.
    ///
    /// # Errors
    /// If an option is out of range, a pair has over 5,000 keywords on a side, or the work is
    /// cancelled.
    pub fn link(&self, bitext: &Bitext) -> Result<Vec<KeywordLink>> {
        self.check()?;
        self.monitor.report("finding keywords", 0, 1)?;
        let parallel = Parallel::new(bitext, &self.reading)?;
        let [source, target] = both(|side| parallel.sides[side].keywords());
        let keywords = [source?, target?];
        let [minimum, maximum] = [0, 1].map(|kind| keywords.each_ref().map(|units| &units[kind]));
        let (minimum, maximum) = (self.weigh(minimum)?, self.weigh(maximum)?);
        let lexicon = Lexicon::builder().progress(self.monitor.clone());
        let matches = self
            .verify
            .then(|| lexicon.matches(&parallel, maximum.units))
            .transpose()?;
        let is_verified = |pair: usize, spans: [Span; 2]| {
            matches
                .as_ref()
                .is_none_or(|(matches, _)| matches[pair].contains(&spans))
        };

        self.monitor.report("linking keywords", 0, 1)?;
        let mut links = self.cap(
            &minimum,
            minimum.link(|pair, spans| is_verified(pair, spans).then_some(0.0)),
        );
        let mean_of_parts =
            |pair, spans| is_verified(pair, spans).then(|| minimum.mean_inside(pair, spans));
        links.extend(self.cap(&maximum, maximum.link(mean_of_parts)));
        links.par_sort_unstable_by(|a, b| {
            a.keywords()
                .cmp(&b.keywords())
                .then(b.frequency.cmp(&a.frequency))
        });
        links.dedup_by(|smaller, larger| smaller.keywords() == larger.keywords());
        Ok(if self.verify {
            without_mismatches(&links)
        } else {
            links
        })
    }

    fn check(&self) -> Result<()> {
        let checks = [
            (
                "min_score",
                self.min_score,
                self.min_score >= 0.0,
                "0 or more",
            ),
            (
                "max_translations",
                self.max_translations as f64,
                self.max_translations > 0,
                "1 or more",
            ),
            (
                "translations_per_token",
                self.translations_per_token,
                self.translations_per_token > 0.0,
                "above 0",
            ),
        ];
        let failed = checks.into_iter().find(|&(_, _, holds, _)| !holds);
        failed.map_or(Ok(()), |(name, found, _, expected)| {
            Err(Error::Parameter {
                name,
                found,
                expected,
            })
        })
    }

    fn weigh<'a>(&self, units: [&'a Units; 2]) -> Result<Weighed<'a>> {
        let counts = Cooccurrence::new(units)?;
        Ok(Weighed {
            scores: counts.scores(self.min_score),
            counts,
            units,
        })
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
        let mut room = both(|side| {
            let ids = 0..weighed.units[side].texts.len() as u32;
            ids.map(|id| self.room(weighed.counts.frequency(side, id)))
                .collect::<Vec<_>>()
        });
        let kept = links.into_iter().filter_map(|(ids, count)| {
            let [source, target] = ids.map(|id| id as usize);
            (room[0][source], room[1][target]) = (
                room[0][source].checked_sub(1)?,
                room[1][target].checked_sub(1)?,
            );
            Some(KeywordLink::new(
                &weighed.units[0].texts[source],
                &weighed.units[1].texts[target],
                count,
            ))
        });
        kept.collect()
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

/// Drops two kinds of link where one twice as frequent shows the real translation: copies, such as
/// *file*–*file*, and rare links between a part and a whole, such as *wizard*–テーブルウィザード.
fn without_mismatches(links: &[KeywordLink]) -> Vec<KeywordLink> {
    const RARE: u32 = 3;
    let by_keyword = both(|side| {
        let mut by_keyword: HashMap<&str, Vec<&KeywordLink>> = HashMap::default();
        links.iter().for_each(|link| {
            by_keyword
                .entry(link.keywords()[side])
                .or_default()
                .push(link)
        });
        by_keyword
    });
    let is_mismatch = |link: &KeywordLink, side: usize| {
        let (keyword, own) = (link.keywords()[side], link.keywords()[1 - side]);
        let mut rivals = by_keyword[side][keyword]
            .iter()
            .filter(|rival| rival.frequency / 2 >= link.frequency);
        rivals.any(|rival| {
            let other = rival.keywords()[1 - side];
            let is_partial =
                link.frequency <= RARE && (has_part(own, other) || has_part(other, own));
            is_partial || fold(own) == fold(keyword)
        })
    };
    let is_sound = |link: &&KeywordLink| !is_mismatch(link, 0) && !is_mismatch(link, 1);
    links.iter().filter(is_sound).cloned().collect()
}

/// Whether `whole` is `part` and a further word, and not just `part` with an ending.
fn has_part(whole: &str, part: &str) -> bool {
    let rests = [
        whole
            .strip_prefix(part)
            .map(|rest| (rest, rest.starts_with(' '))),
        whole
            .strip_suffix(part)
            .map(|rest| (rest, rest.ends_with(' '))),
    ];
    rests
        .into_iter()
        .flatten()
        .any(|(rest, is_spaced)| is_spaced || rest.chars().filter(|&c| is_cjk(c)).count() >= 2)
}

/// One kind of unit, with the scores that pass the threshold.
struct Weighed<'a> {
    units: [&'a Units; 2],
    counts: Cooccurrence<'a>,
    scores: Scores,
}

impl Weighed<'_> {
    /// The micro filter: the links that win in each pair, once a pair. `tie_break` decides between
    /// equal scores, and rules out the spans that it gives nothing.
    fn link(&self, tie_break: impl Fn(usize, [Span; 2]) -> Option<f64> + Sync) -> Vec<[u32; 2]> {
        let pairs = self.units[0]
            .rows
            .par_iter()
            .zip(&self.units[1].rows)
            .enumerate();
        let winners = pairs.flat_map_iter(|(pair, (source, target))| {
            let ids = |[i, j]: [usize; 2]| [source[i].id, target[j].id];
            let winners = compete([source.len(), target.len()], |at @ [i, j]| {
                Some((
                    self.scores.get(ids(at))?,
                    tie_break(pair, [source[i].span, target[j].span])?,
                ))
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
        let [sources, targets]: [&[Unit]; 2] = [0, 1].map(|side| {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_and_rare_parts_give_way_to_the_usual_translation() {
        let link = |(source, target, frequency)| KeywordLink::new(source, target, frequency);
        let sound = [
            ("wizard", "ウィザード", 90),
            ("wizards", "ウィザード", 2),
            ("PDF", "PDF", 9),
        ]
        .map(link);
        let noise = [
            ("wizard", "Wizard", 9),
            ("wizard", "テーブルウィザード", 2),
            ("form wizard", "ウィザード", 1),
        ]
        .map(link);
        assert_eq!(without_mismatches(&[sound.clone(), noise].concat()), sound);
    }
}
