//! Every repeated phrase of a corpus.

mod list;
mod merged;

use lexometry_base::{Monitor, check};
use lexometry_corpus_index::{
    Collection, MAX_DEPTH, Occurrences, Position, Repeats, Span, Statistic, Stream, View, WordId,
};
use list::Row;
pub use list::{Ngram, NgramList};
use rayon::prelude::*;

use crate::{
    Measure, Result,
    cohesion::{self, Cohesion},
    options::{Options, Verdict, shared_options},
    ranking::{Best, Rank},
    tasks::for_each_task,
};

/// The default bounds of length. Either gives way if only the other is set, and beyond it.
const MIN_LEN: usize = 2;
const MAX_LEN: usize = 5;
/// A list with a row for each so many tokens is too long for its cutoff to spare much scoring.
const LONG_LIST: usize = 64;
/// How many n-grams ahead the text is fetched.
const LOOKAHEAD: usize = 16;

/// Finds all n-grams within bounds of length and frequency, in one pass over the suffix array.
///
/// An n-gram's score is its cohesion: the measure at its weakest split into two parts. A single
/// word has no split, and scores 0 unless the measure is its frequency.
///
/// ```
/// # use lexometry_association::Ngrams;
/// # use lexometry_corpus_index::Corpus;
/// let corpus = Corpus::from_segments(["open the dialog box", "close the dialog box now"])?;
/// let maximal = Ngrams::new().maximal(true).find(&corpus)?;
/// assert_eq!(maximal.iter().map(|ngram| ngram.text).collect::<Vec<_>>(), ["the dialog box"]);
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ngrams {
    options: Options,
    min_len: Option<usize>,
    max_len: Option<usize>,
    maximal: bool,
    progress: Monitor,
}

impl Default for Ngrams {
    fn default() -> Self {
        Self::new()
    }
}

impl Ngrams {
    /// A finder of n-grams of two to five tokens.
    pub fn new() -> Self {
        Self {
            options: Options::default(),
            min_len: None,
            max_len: None,
            maximal: false,
            progress: Monitor::default(),
        }
    }

    shared_options!();

    /// The fewest tokens in an n-gram.
    pub fn min_len(self, min_len: usize) -> Self {
        Self {
            min_len: Some(min_len),
            ..self
        }
    }

    /// The most tokens in an n-gram, up to [`MAX_DEPTH`].
    pub fn max_len(self, max_len: usize) -> Self {
        Self {
            max_len: Some(max_len),
            ..self
        }
    }

    /// Leaves out each n-gram that only ever occurs inside one longer n-gram of the list.
    pub fn maximal(self, maximal: bool) -> Self {
        Self { maximal, ..self }
    }

    /// Reports progress, and may cancel the work.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        Self {
            progress: progress.into(),
            ..self
        }
    }

    /// The n-grams of a corpus, view or collection, best first.
    pub fn find(&self, text: impl Into<Collection>) -> Result<NgramList> {
        let text = text.into();
        match text.as_view() {
            Some(view) => self.find_in_index(view.clone()),
            None => self.run(&text),
        }
    }

    /// The number of n-grams that [`find`](Self::find) would list without `top`.
    pub fn count(&self, text: impl Into<Collection>) -> Result<usize> {
        let text = text.into();
        match text.as_view() {
            Some(view) => Ok(self.occurrences(view)?.count()),
            None => Ok(self
                .clone()
                .measure(Measure::Frequency)
                .top(0)
                .run(&text)?
                .total()),
        }
    }

    /// The fewest tokens and the most.
    fn lens(&self) -> Result<(usize, usize)> {
        let max_len = self
            .max_len
            .unwrap_or(self.min_len.unwrap_or(0).max(MAX_LEN));
        let min_len = self.min_len.unwrap_or(max_len.min(MIN_LEN));
        check::range("max_len", max_len, 1..=MAX_DEPTH)?;
        check::range("min_len", min_len, 1..=max_len)?;
        Ok((min_len, max_len))
    }

    /// One suffix array has every count at hand, so each n-gram is scored as it is found.
    fn find_in_index(&self, view: View) -> Result<NgramList> {
        let pass = Pass::new(self, &view)?;
        let mut cohesion =
            (!self.options.by_frequency()).then(|| Cohesion::new(&view, pass.max_len));
        if let Some(cohesion) = &mut cohesion
            && self.options.top > view.len() / LONG_LIST
        {
            cohesion.prepare(&view, pass.max_len, self.options.min_frequency);
        }
        let tasks = pass.tasks();
        let task_count = tasks.len();
        let rank = |best: &mut Best<Row>, task, repeats| {
            pass.rank(repeats, cohesion.as_ref(), best);
            self.progress.report("counting n-grams", task, task_count)
        };
        let rows = Best::merge(for_each_task(
            tasks,
            || Best::new(self.options.top, &view),
            rank,
        )?);
        Ok(NgramList::in_index(&view, rows, pass.max_len == 1))
    }

    /// The same n-grams with their positions, in alphabetical order and without scores. Nothing is
    /// held, so this is the way to count them or to gather your own statistics.
    pub fn occurrences<'a>(
        &'a self,
        view: &'a View,
    ) -> Result<impl ParallelIterator<Item = Occurrences<'a>>> {
        let pass = std::sync::Arc::new(Pass::new(self, view)?);
        Ok(pass.tasks().into_par_iter().flat_map_iter(move |repeats| {
            let pass = pass.clone();
            pass.prefetched(repeats, false)
                .filter(move |ngram| pass.keeps(ngram))
        }))
    }
}

/// The finder's options, checked and bound to a view.
struct Pass<'a> {
    finder: &'a Ngrams,
    view: &'a View,
    stream: Stream<'a>,
    min_len: usize,
    max_len: usize,
    /// Empty if no word is filtered.
    verdicts: Vec<Verdict>,
}

impl<'a> Pass<'a> {
    fn new(finder: &'a Ngrams, view: &'a View) -> Result<Self> {
        let (min_len, max_len) = finder.lens()?;
        let verdicts = if finder.options.filters_words() {
            finder.options.verdicts(view)
        } else {
            Vec::new()
        };
        Ok(Self {
            finder,
            view,
            stream: view.stream(),
            min_len,
            max_len,
            verdicts,
        })
    }

    fn tasks(&self) -> Vec<Repeats<'a>> {
        self.view
            .index()
            .repeats(1..=self.max_len, self.finder.options.min_frequency)
            .split()
    }

    /// Scores the n-grams of one task: by their cohesion or, without that, by their frequency.
    fn rank(&self, repeats: Repeats<'a>, cohesion: Option<&Cohesion>, best: &mut Best<Row>) {
        // N-grams come alphabetically, so the latest of each length are the prefixes of the present
        // one.
        let mut followed = [0; MAX_DEPTH];
        let mut ids = Vec::new();
        for ngram in self.prefetched(repeats, cohesion.is_some()) {
            let len = ngram.phrase_len();
            let frequency = ngram.frequency();
            if cohesion.is_some() && len < self.max_len {
                followed[len - 1] = cohesion::followed(self.stream, &ngram);
            }
            if !self.keeps(&ngram) {
                continue;
            }
            let rank = match cohesion {
                None => Rank::new(frequency as f64, false),
                Some(cohesion) => {
                    ids.clear();
                    ids.extend(self.stream.ids(ngram.example()));
                    let cutoff = best.cutoff.map(|row| row.rank);
                    cohesion.weakest(&self.finder.options, &ids, frequency, &followed, cutoff)
                }
            };
            best.push(Row {
                rank,
                first_suffix: ngram.rank() as u32,
                len: len as u8,
                frequency: frequency as u32,
            });
        }
    }

    /// If the text is going to be read, a second cursor runs ahead and fetches it.
    fn prefetched(
        &self,
        repeats: Repeats<'a>,
        reads_text: bool,
    ) -> impl Iterator<Item = Occurrences<'a>> + use<'a> {
        let reads_text = reads_text || self.finder.maximal || !self.verdicts.is_empty();
        let stream = self.stream;
        let mut ahead = reads_text.then(|| repeats.clone().skip(LOOKAHEAD));
        repeats.inspect(move |_| {
            if let Some(upcoming) = ahead.as_mut().and_then(Iterator::next) {
                stream.prefetch(upcoming.example().start);
            }
        })
    }

    fn verdict(&self, id: WordId) -> Verdict {
        self.verdicts
            .get(id.index())
            .copied()
            .unwrap_or(Verdict::Wanted)
    }

    #[inline]
    fn keeps(&self, ngram: &Occurrences) -> bool {
        ngram.phrase_len() >= self.min_len
            && (self.verdicts.is_empty() || self.passes_filters(ngram.example()))
            && !(self.finder.maximal && self.is_subsumed(ngram))
    }

    #[inline]
    fn passes_filters(&self, span: Span) -> bool {
        passes_filters(self.stream.ids(span).map(|id| self.verdict(id)))
    }

    fn is_subsumed(&self, ngram: &Occurrences) -> bool {
        let last = ngram.phrase_len() as u32 - 1;
        self.always_extends(ngram, |start| self.stream.after(start + last))
            || self.always_extends(ngram, |start| self.stream.before(start))
    }

    /// Whether all occurrences go on alike on one side, as far as a word that may be the edge of an
    /// n-gram.
    fn always_extends<I: Iterator<Item = WordId>>(
        &self,
        ngram: &Occurrences,
        side: impl Fn(Position) -> I,
    ) -> bool {
        let beside = side(ngram.example().start).take(self.max_len - ngram.phrase_len());
        let edge = beside
            .map(|id| self.verdict(id))
            .enumerate()
            .find(|&(_, verdict)| verdict != Verdict::StopWord);
        let Some((skipped, Verdict::Wanted)) = edge else {
            return false;
        };
        let extension = |start| side(start).take(skipped + 1);
        // Occurrences are sorted by what follows, so the last is the likeliest to differ.
        let mut starts = ngram.positions().iter().rev();
        starts.all(|&start| extension(start).eq(extension(ngram.example().start)))
    }
}

/// Stop words may stand inside an n-gram, and punctuation nowhere.
#[inline]
fn passes_filters(mut verdicts: impl DoubleEndedIterator<Item = Verdict> + Clone) -> bool {
    verdicts.clone().next() == Some(Verdict::Wanted)
        && verdicts.next_back() == Some(Verdict::Wanted)
        && verdicts.all(|verdict| verdict != Verdict::Punctuation)
}
