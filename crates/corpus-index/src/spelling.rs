//! How a word or phrase is usually written.
//!
//! The usual spelling is the commonest one away from the start of a sentence, where a capital says
//! nothing. Ties go to the spelling that sorts last, which is the one in lower case.

use lexometry_language::is_cjk;

use crate::{Case, Span, View, WordId, once};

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
        let spellings = once::racing(&self.counts().spellings, || self.choose_spellings());
        self.own_layer().written.word(WordId(spellings[id.index()]))
    }

    /// The usual spelling of the phrase that stands at each of `spans`; nothing if there are none.
    pub fn phrase_spelling(&self, spans: &[Span]) -> String {
        let written = self.case(Case::Written);
        let Some((vote, usual)) = usual_occurrence(&written, spans) else {
            return String::new();
        };
        if self.layer_name() != "word" {
            return written.phrase(usual);
        }
        let text = without_inner_spaces(self.corpus().text(usual));
        // A phrase that only ever begins a sentence takes the spelling of its first word from
        // elsewhere, unless it has further capitals, as a name does.
        let has_more_capitals = || text.chars().skip(1).any(char::is_uppercase);
        if vote.inside_sentences == 0
            && !has_more_capitals()
            && let Some(rest) = text.strip_prefix(written.word_at(usual.start))
        {
            return format!("{}{rest}", self.spelling(self.id_at(usual.start)));
        }
        text
    }

    /// The written id that stands for each folded one.
    fn choose_spellings(&self) -> Vec<u32> {
        let written = self.case(Case::Written);
        let stream = written.stream();
        let mut votes = vec![Vote::default(); written.vocabulary().len()];
        for at in self.spans().iter().flat_map(|span| span.positions()) {
            votes[stream.id(at).index()].add(stream.starts_sentence(at));
        }
        let mut best = vec![(Vote::default(), 0); self.vocabulary().len()];
        for (vote, id) in votes.into_iter().zip(0..) {
            let best = &mut best[written.folded_id(WordId(id)).index()];
            *best = (vote, id).max(*best);
        }
        best.into_iter().map(|(_, id)| id).collect()
    }
}

/// An occurrence of the spelling that wins among an even sample of `spans`.
fn usual_occurrence(written: &View, spans: &[Span]) -> Option<(Vote, Span)> {
    let stream = written.stream();
    let step = spans.len().div_ceil(SAMPLE).max(1);
    let mut sample: Vec<Span> = spans.iter().copied().step_by(step).collect();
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
