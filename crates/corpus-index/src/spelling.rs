//! How a word or phrase is usually written.
//!
//! The usual spelling is the commonest one away from the start of a sentence, where a capital says
//! nothing. Ties go to the spelling that sorts last, which is the one in lower case.

use lexometry_base::array::Array;
use lexometry_language::is_cjk;

use crate::{Case, Span, Stream, View, WordId, once};

/// How many occurrences of a phrase are looked at.
const SAMPLE: usize = 64;

/// The occurrences of one spelling. A greater vote wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Vote {
    inside_sentences: u32,
    at_their_starts: u32,
}

impl Vote {
    #[inline]
    fn add(&mut self, starts_sentence: bool) {
        self.inside_sentences += u32::from(!starts_sentence);
        self.at_their_starts += u32::from(starts_sentence);
    }
}

impl View {
    /// The usual spelling of a word: the commonest one in the view, away from the start of a
    /// sentence.
    ///
    /// ```
    /// # use lexometry_corpus_index::Corpus;
    /// let view = Corpus::from_segments(["Das Buch ist alt. Das ist das Buch."])?.view();
    /// let usual = |word| view.id(word).map(|id| view.spelling(id));
    /// assert_eq!((usual("buch"), usual("DAS")), (Some("Buch"), Some("das")));
    /// # Ok::<(), lexometry_corpus_index::Error>(())
    /// ```
    pub fn spelling(&self, id: WordId) -> &str {
        if !self.is_folded() {
            return self.word(id);
        }
        self.own_layer()
            .written
            .word(WordId(self.spellings()[id.index()]))
    }

    /// The written id that stands for each id of a folded view.
    pub(crate) fn spellings(&self) -> &[u32] {
        once::racing::<Array<u32>>(&self.counts().spellings, || self.choose_spellings().into())
    }

    /// The usual spelling of the phrase that stands at each of `spans`, as running text; nothing if
    /// there are none.
    pub fn phrase_spelling(&self, spans: &[Span]) -> String {
        match self.layer_name() {
            "word" => self.spell(
                spans.len(),
                |index| spans[index],
                |span| without_inner_spaces(self.corpus().text(span)),
            ),
            _ => self.ngram_spelling(spans.len(), |index| spans[index]),
        }
    }

    /// The usual spelling of a phrase that has `count` occurrences, of which `span` gives each,
    /// with its tokens parted as [`phrase`](Self::phrase) parts them.
    pub fn ngram_spelling(&self, count: usize, span: impl Fn(usize) -> Span) -> String {
        if count > 0 && span(0).len() == 1 {
            return self.spelling(self.id_at(span(0).start)).into();
        }
        self.spell(count, span, |span| self.phrase_in(Case::Written, span))
    }

    /// The usual spelling of the phrase that stands at `span`, among all its occurrences.
    pub fn usual_phrase(&self, span: Span) -> String {
        let written = self.case(Case::Written);
        let is_usual = |at| written.word_at(at) == self.spelling(self.id_at(at));
        if span.positions().all(is_usual) {
            return written.phrase(span);
        }
        let found = self.index().phrase(self.ids(span).map(|id| self.word(id)));
        match found.positions() {
            [] => written.phrase(span),
            starts => self.ngram_spelling(starts.len(), |nth| Span::at(starts[nth], span.len())),
        }
    }

    fn spell(
        &self,
        count: usize,
        span: impl Fn(usize) -> Span,
        write: impl Fn(Span) -> String,
    ) -> String {
        let sample = (0..count).step_by(count.div_ceil(SAMPLE).max(1)).map(span);
        let Some((vote, usual)) =
            usual_occurrence(self.own_layer().stream(Case::Written), sample.collect())
        else {
            return String::new();
        };
        let text = write(usual);
        // A phrase that only ever begins a sentence takes the spelling of its first word from
        // elsewhere, unless it has further capitals, as a name does.
        let has_more_capitals = || text.chars().skip(1).any(char::is_uppercase);
        if vote.inside_sentences == 0
            && self.is_folded()
            && !usual.is_empty()
            && !has_more_capitals()
            && let Some(rest) = text.strip_prefix(self.case(Case::Written).word_at(usual.start))
        {
            return format!("{}{rest}", self.spelling(self.id_at(usual.start)));
        }
        text
    }

    fn choose_spellings(&self) -> Vec<u32> {
        let written = self.case(Case::Written);
        let stream = self.own_layer().stream(Case::Written);
        let mut at_starts = vec![0; written.vocabulary().len()];
        for span in self.spans() {
            for start in span.positions().filter(|&at| stream.starts_sentence(at)) {
                at_starts[stream.id(start).index()] += 1;
            }
        }
        let votes =
            written
                .frequencies()
                .iter()
                .zip(at_starts)
                .map(|(frequency, at_their_starts)| Vote {
                    inside_sentences: frequency - at_their_starts,
                    at_their_starts,
                });
        let mut best = vec![(Vote::default(), 0); self.vocabulary().len()];
        for (vote, id) in votes.zip(0..) {
            let best = &mut best[written.folded_id(WordId(id)).index()];
            *best = (vote, id).max(*best);
        }
        best.into_iter().map(|(_, id)| id).collect()
    }
}

/// An occurrence of the spelling that wins in a sample.
fn usual_occurrence(stream: Stream, mut sample: Vec<Span>) -> Option<(Vote, Span)> {
    sample.sort_by(|&a, &b| stream.ids(a).cmp(stream.ids(b)));
    let count = |same: &[Span]| {
        let mut vote = Vote::default();
        same.iter()
            .for_each(|span| vote.add(stream.starts_sentence(span.start)));
        (vote, same[0])
    };
    let spellings = sample.chunk_by(|&a, &b| stream.ids(a).eq(stream.ids(b)));
    spellings.map(count).max_by_key(|&(vote, _)| vote)
}

/// Some texts have a space after an elided word, or between Chinese words. A phrase has none.
fn without_inner_spaces(text: String) -> String {
    if !text.contains(' ') || text.is_ascii() && !text.contains("' ") {
        return text;
    }
    let mut joined = String::with_capacity(text.len());
    for word in text.split(' ') {
        // After an `s`, the apostrophe is an English possessive.
        let is_elided = joined
            .strip_suffix(['\'', '’'])
            .is_some_and(|before| !before.ends_with('s'));
        let is_unspaced = joined.ends_with(is_cjk) && word.starts_with(is_cjk);
        if !(joined.is_empty() || is_elided || is_unspaced) {
            joined.push(' ');
        }
        joined.push_str(word);
    }
    joined
}
