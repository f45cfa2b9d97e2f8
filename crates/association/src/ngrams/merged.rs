//! The n-grams of a collection, in two rounds, after Savasere, Omiecinski and Navathe's Partition.
//!
//! The least frequency is shared out among the shards by their size, so that a frequent n-gram
//! reaches its share in at least one. The first round lists those, and the second counts them in
//! the shards that did not list them. Both go through the alphabet a slice at a time, which bounds
//! the memory.

use lexometry_base::Ranked;
use lexometry_corpus_index::{Collection, Counts, Request, Statistic, Totals, View, WordId};
use rayon::prelude::*;

use super::{Ngram, NgramList, Ngrams, passes_filters};
use crate::{
    Contingency, Error, Result, cohesion,
    options::Verdict,
    ranking::{Rank, best_rows, for_rows},
    segment_starts::SegmentStarts,
};

/// The steps of counting.
const CANDIDATES: &str = "candidates";
const NGRAMS: &str = "n-grams";
const MARGINS: &str = "margins";

/// What a candidate takes in the tables that are being merged.
const BYTES_PER_CANDIDATE: usize = 128;
/// A frequent n-gram is in the table of every shard, and these come on top of all that was found.
const BYTES_PER_PART: usize = 2048;

impl Statistic for Ngrams {
    type Output = NgramList;

    fn count_shard(&self, text: &Collection, shard: usize, request: &Request) -> Result<Counts> {
        let (view, phrases) = (text.shard(shard)?, request.phrases());
        match request.step() {
            CANDIDATES => Ok(candidates(
                view,
                phrases,
                self.lens()?.1,
                self.slack(text, view),
            )),
            NGRAMS => Ok(frequencies(view, phrases)),
            MARGINS => Ok(margins(view, phrases)),
            _ => request.answer(text, shard),
        }
    }

    fn score(&self, totals: &mut Totals) -> Result<NgramList> {
        let (min_len, max_len) = self.lens()?;
        let frequent = Frequent::new(self.frequent(totals, max_len)?)?;
        let (kept, counts) = (frequent.kept(self, min_len), &frequent.counts);
        let best = best_rows(
            self.ranks(&frequent, kept, totals)?,
            self.options.top,
            counts,
            totals.text(),
        );
        let rows = || best.iter().map(|&(_, row)| row);
        self.progress.report("spelling n-grams", 0, 2)?;
        let texts = for_rows(counts, rows(), |some| totals.spellings(some))?;
        self.progress.report("spelling n-grams", 1, 2)?;
        let documents = for_rows(counts, rows(), |some| totals.documents(some))?;
        let ngrams =
            best.iter()
                .zip(texts)
                .zip(documents)
                .map(|((&(rank, row), text), documents)| Ngram {
                    text,
                    len: counts.phrase(row).word_count(),
                    frequency: counts.row(row)[0] as usize,
                    documents: documents as usize,
                    score: rank.score(),
                });
        let rows = Ranked {
            rows: ngrams.collect(),
            total: best.total,
        };
        Ok(NgramList::written_out(
            rows,
            (max_len == 1).then_some(counts.total(0)),
        ))
    }
}

impl Ngrams {
    /// How often an n-gram may occur in a shard without being listed by it. The slack of all shards
    /// is less than the least frequency.
    fn slack(&self, text: &Collection, view: &View) -> u64 {
        let below = (self.options.min_frequency - 1) as u128;
        (below * view.len() as u128 / text.len().max(1) as u128) as u64
    }

    /// Every n-gram that is frequent enough, whatever its words, with its frequency. The total is
    /// the number of tokens.
    fn frequent(&self, totals: &mut Totals, max_len: usize) -> Result<Counts> {
        let (text, least) = (totals.text(), self.options.min_frequency as u64);
        let words = totals.words()?;
        let words = words.rows((0..words.len()).filter(|&row| words.row(row)[0] >= least));
        if max_len == 1 {
            return Ok(words);
        }
        let slack: u64 = text
            .shards()
            .iter()
            .map(|view| self.slack(text, view))
            .sum();
        let listed_at = 1 + slack as usize / text.shards().len();
        let slices = slices(
            &words,
            text.memory() / BYTES_PER_CANDIDATE * listed_at / max_len,
        );
        let mut frequent = Counts::new(1).with_totals([words.total(0)]);
        for (done, slice) in slices.iter().enumerate() {
            self.progress
                .report("counting n-grams", done, slices.len())?;
            let listed = totals.ask(CANDIDATES, &words.phrases(slice.clone()), 2)?;
            let bounds = |row: usize| {
                let (known, covered) = (listed.row(row)[0], listed.row(row)[1]);
                (known, known + slack.saturating_sub(covered))
            };
            let possible = || (0..listed.len()).filter(|&row| bounds(row).1 >= least);
            let is_open = |row: usize| bounds(row).0 < bounds(row).1;
            let open = listed.phrases(possible().filter(|&row| is_open(row)));
            let mut counted = totals.ask_each::<1>(NGRAMS, &open)?.into_iter();
            for row in possible() {
                let recount = is_open(row).then(|| counted.next()).flatten();
                let frequency = recount.unwrap_or([bounds(row).0]);
                if frequency[0] >= least {
                    frequent.push_phrase(listed.phrase(row), &frequency);
                }
            }
        }
        Ok(frequent)
    }

    /// Scores some of the frequent n-grams.
    fn ranks(
        &self,
        frequent: &Frequent,
        rows: Vec<usize>,
        totals: &mut Totals,
    ) -> Result<Vec<(Rank, usize)>> {
        let (counts, rows) = (&frequent.counts, rows.into_par_iter());
        if self.options.by_frequency() {
            return Ok(rows
                .map(|row| (Rank::new(counts.row(row)[0] as f64, false), row))
                .collect());
        }
        let (margins, gaps) = self.margins(counts, totals)?;
        let rank = |row: usize| {
            let mut rights: Vec<_> = frequent.suffixes(row).skip(1).collect();
            // The longest left part goes with the shortest right one.
            let splits = frequent.prefixes(row).skip(1).zip(rights.drain(..).rev());
            let table = |(left, right): (usize, usize)| {
                Contingency::new(
                    counts.row(row)[0],
                    margins[left][0],
                    margins[right][1],
                    gaps,
                )
            };
            let tables: Vec<_> = splits.map(table).collect::<Result<_>>()?;
            Ok((
                cohesion::weakest(&self.options, tables.into_iter(), None),
                row,
            ))
        };
        rows.map(rank).collect()
    }

    /// How often each n-gram that may be part of another has a token after it and before it, and
    /// the number of gaps between tokens.
    fn margins(&self, frequent: &Counts, totals: &mut Totals) -> Result<(Vec<[u64; 2]>, u64)> {
        let (max_len, at_once) = (
            self.lens()?.1,
            (totals.text().memory() / BYTES_PER_PART).max(1 << 10),
        );
        let is_part = |&row: &usize| frequent.phrase(row).word_count() < max_len;
        let parts: Vec<_> = (0..frequent.len()).filter(is_part).collect();
        let (mut margins, mut gaps) = (vec![[0; 2]; frequent.len()], 0);
        for (done, some) in parts.chunks(at_once).enumerate() {
            self.progress
                .report("scoring n-grams", done * at_once, parts.len())?;
            let phrases = frequent.phrases(some.iter().copied());
            let total = totals.ask(MARGINS, &phrases, 2)?;
            for (&row, own) in some.iter().zip(total.along(&phrases)) {
                own.for_each(|own| margins[row].copy_from_slice(total.row(own)));
            }
            gaps = total.total(0);
        }
        Ok((margins, gaps))
    }
}

/// Runs of words that have about so many tokens, or one word each.
fn slices(words: &Counts, tokens: usize) -> Vec<std::ops::Range<usize>> {
    let (mut slices, mut start, mut taken) = (Vec::new(), 0, 0);
    for row in 0..words.len() {
        taken += words.row(row)[0];
        let next = (row + 1 < words.len()).then(|| words.row(row + 1)[0]);
        if next.is_none_or(|next| taken + next > tokens as u64) {
            slices.push(std::mem::replace(&mut start, row + 1)..row + 1);
            taken = 0;
        }
    }
    slices
}

/// The n-grams that begin with one of some words and occur more than `slack` times, each with its
/// frequency and that slack.
fn candidates(view: &View, words: &Counts, max_len: usize, slack: u64) -> Counts {
    const AHEAD: usize = 16;
    let (mut counts, index, stream) = (Counts::new(2), view.index(), view.stream());
    let ids: Vec<WordId> = view.ids_of(words).map(|(_, id)| id).collect();
    for run in ids.chunk_by(|a, b| a.0 + 1 == b.0) {
        let repeats = index
            .repeats(1..=max_len, slack as usize + 1)
            .beginning_with(run[0]..=run[run.len() - 1]);
        let mut ahead = repeats.clone().skip(AHEAD);
        for ngram in repeats {
            if let Some(upcoming) = ahead.next() {
                stream.prefetch(upcoming.example().start);
            }
            counts.push_span(view, ngram.example(), &[ngram.frequency() as u64, slack]);
        }
    }
    counts
}

fn frequencies(view: &View, phrases: &Counts) -> Counts {
    let mut counts = Counts::new(1);
    for (phrase, found) in view.occurrences_of(phrases.iter().map(|it| it.0)) {
        counts.push_phrase(phrase, &[found.frequency() as u64]);
    }
    counts
}

fn margins(view: &View, phrases: &Counts) -> Counts {
    let (starts, stream) = (SegmentStarts::new(view), view.stream());
    let gaps = view.len()
        - view
            .segments()
            .filter(|segment| !segment.is_empty())
            .count();
    let mut counts = Counts::new(2).with_totals([gaps as u64]);
    for (phrase, found) in view.occurrences_of(phrases.iter().map(|it| it.0)) {
        counts.push_phrase(
            phrase,
            &[cohesion::followed(stream, &found), starts.preceded(&found)],
        );
    }
    counts
}

/// The frequent n-grams. Every part of one is frequent too, so each leads to its parts.
struct Frequent {
    counts: Counts,
    /// For each row, those of the n-gram without its last word and without its first.
    parts: Vec<Option<[u32; 2]>>,
}

impl Frequent {
    fn new(counts: Counts) -> Result<Self> {
        lexometry_base::check::limit("frequent n-grams", counts.len(), u32::MAX as usize)?;
        let parts_of = |row: usize| -> Result<_> {
            let phrase = counts.phrase(row);
            let find = |part| {
                let found = counts.find(part).map(|row| row as u32);
                found.ok_or_else(|| Error::parameter("the counts are not those of all the shards"))
            };
            match phrase.word_count() {
                ..=1 => Ok(None),
                _ => Ok(Some([
                    find(phrase.without_last())?,
                    find(phrase.without_first())?,
                ])),
            }
        };
        let mut parts = vec![None; counts.len()];
        let rows = parts.par_iter_mut().enumerate();
        rows.try_for_each(|(row, parts)| parts_of(row).map(|found| *parts = found))?;
        Ok(Self { counts, parts })
    }

    /// A row, and those of its ever shorter beginnings.
    fn prefixes(&self, row: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(row), |&row| Some(self.parts[row]?[0] as usize))
    }

    /// A row, and those of its ever shorter ends.
    fn suffixes(&self, row: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(row), |&row| Some(self.parts[row]?[1] as usize))
    }

    /// The rows that pass a finder's filters.
    fn kept(&self, finder: &Ngrams, min_len: usize) -> Vec<usize> {
        let verdicts = self.verdicts(finder);
        let subsumed = finder.maximal.then(|| self.subsumed(&verdicts));
        let is_kept = |&row: &usize| {
            let own: Vec<_> = self.prefixes(row).map(|prefix| verdicts[prefix]).collect();
            own.len() >= min_len
                && passes_filters(own.into_iter())
                && subsumed.as_ref().is_none_or(|it| !it[row])
        };
        (0..self.counts.len())
            .into_par_iter()
            .filter(is_kept)
            .collect()
    }

    /// The verdict on the last word of each row.
    fn verdicts(&self, finder: &Ngrams) -> Vec<Verdict> {
        let last_word = |row| {
            self.counts
                .phrase(row)
                .words()
                .next_back()
                .unwrap_or_default()
        };
        let rows = (0..self.counts.len()).into_par_iter();
        rows.map(|row| finder.options.verdict(last_word(row)))
            .collect()
    }

    /// Whether each row only ever occurs with the same words beside it, up to one that may be the
    /// edge of an n-gram.
    fn subsumed(&self, last_verdicts: &[Verdict]) -> Vec<bool> {
        let mut subsumed = vec![false; self.counts.len()];
        let at_end = |row: usize| last_verdicts[row];
        let at_start = |row: usize| at_end(self.prefixes(row).last().unwrap_or(row));
        for row in 0..self.counts.len() {
            let mut mark = |parts: &mut dyn Iterator<Item = usize>,
                            edge: &dyn Fn(usize) -> Verdict| {
                if edge(row) == Verdict::Wanted
                    && let Some(part) = parts.skip(1).find(|&part| edge(part) != Verdict::StopWord)
                {
                    subsumed[part] |= self.counts.row(part) == self.counts.row(row);
                }
            };
            mark(&mut self.prefixes(row), &at_end);
            mark(&mut self.suffixes(row), &at_start);
        }
        subsumed
    }
}
