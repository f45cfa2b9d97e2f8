//! How a word or phrase is usually written.
//!
//! The usual spelling is the commonest one away from the start of a sentence, where a capital says
//! nothing. Ties go to the spelling that sorts last, which is the one in lower case.

use std::borrow::Cow;

use lexometry_base::{Rows, array::Array};
use lexometry_language::is_cjk;

use crate::{Case, Collection, Span, View, WordId, once};

/// The occurrences of one spelling. A greater vote wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Vote {
    inside_sentences: u64,
    at_their_starts: u64,
}

impl Vote {
    pub fn new(inside_sentences: u64, at_their_starts: u64) -> Self {
        Self {
            inside_sentences,
            at_their_starts,
        }
    }

    pub fn counts(self) -> [u64; 2] {
        [self.inside_sentences, self.at_their_starts]
    }

    #[inline]
    fn add(&mut self, other: Self) {
        self.inside_sentences += other.inside_sentences;
        self.at_their_starts += other.at_their_starts;
    }
}

/// One way of writing a phrase. The greatest is the usual one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Form<'a> {
    pub vote: Vote,
    pub text: Cow<'a, str>,
    /// As it is written here.
    pub first_word: &'a str,
}

impl<'a> Form<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>, first_word: &'a str, vote: Vote) -> Self {
        Self {
            vote,
            text: text.into(),
            first_word,
        }
    }

    /// A phrase that only ever begins a sentence takes the spelling of its first word from
    /// elsewhere, unless it has further capitals, as a name does.
    pub fn is_unsure(&self) -> bool {
        self.vote.inside_sentences == 0
            && !self.first_word.is_empty()
            && self.text.starts_with(self.first_word)
            && !self.text.chars().skip(1).any(char::is_uppercase)
    }

    /// An [unsure](Self::is_unsure) text with another spelling of its first word.
    pub fn beginning_with(&self, word: &str) -> String {
        format!("{word}{}", &self.text[self.first_word.len()..])
    }
}

/// How a phrase is written out.
#[derive(Clone, Copy)]
pub(crate) enum Style {
    /// As [`View::phrase`] does it.
    Tokens,
    /// As running text, if it is on the layer of the words.
    Text,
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
        match spans {
            [first, ..] if first.len() == 1 && !self.is_on_words() => self.spelling_at(*first),
            _ => usual(
                self.forms(spans.iter().copied(), Style::Text),
                std::slice::from_ref(self),
            ),
        }
    }

    /// The usual spelling of a phrase that has `count` occurrences, of which `span` gives each,
    /// with its tokens parted as [`phrase`](Self::phrase) parts them.
    pub fn ngram_spelling(&self, count: usize, span: impl Fn(usize) -> Span) -> String {
        if count > 0 && span(0).len() == 1 {
            return self.spelling_at(span(0));
        }
        usual(
            self.forms((0..count).map(&span), Style::Tokens),
            std::slice::from_ref(self),
        )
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

    fn spelling_at(&self, token: Span) -> String {
        self.spelling(self.id_at(token.start)).into()
    }

    /// The ways in which some occurrences of one phrase are written. One may be listed twice.
    pub(crate) fn forms(
        &self,
        spans: impl Iterator<Item = Span> + Clone,
        style: Style,
    ) -> Vec<Form<'_>> {
        /// Looking through more than these for each occurrence would take quadratic time.
        const REMEMBERED: usize = 16;
        const AHEAD: usize = 16;
        let layer = self.own_layer();
        let (stream, mut ahead) = (layer.stream(Case::Written), spans.clone().skip(AHEAD));
        let mut examples: Vec<(Span, Vote)> = Vec::new();
        for span in spans.filter(|span| !span.is_empty()) {
            if let Some(upcoming) = ahead.next() {
                stream.prefetch(upcoming.start);
            }
            let starts = u64::from(stream.starts_sentence(span.start));
            let (vote, mut known) = (
                Vote::new(1 - starts, starts),
                examples.iter_mut().take(REMEMBERED),
            );
            match known.find(|(example, _)| stream.are_written_alike(*example, span)) {
                Some((_, sum)) => sum.add(vote),
                None => examples.push((span, vote)),
            }
        }
        let form = |(span, vote): (Span, Vote)| {
            let text = match style {
                Style::Text if self.is_on_words() => without_inner_spaces(self.corpus().text(span)),
                _ => self.phrase_in(Case::Written, span),
            };
            Form::new(text, layer.written.word(stream.id(span.start)), vote)
        };
        examples.into_iter().map(form).collect()
    }

    /// Each spelling of a word, with its occurrences in the view.
    pub(crate) fn votes(&self, id: WordId) -> impl Iterator<Item = (&str, Vote)> {
        let layer = self.own_layer();
        let group = || Rows::grouped(layer.folded.len(), layer.folds.iter().copied().zip(0..));
        let of_key = self
            .is_folded()
            .then(|| &layer.shortcuts.spellings.get_or_init(group)[id.index()]);
        let written = of_key
            .into_iter()
            .flatten()
            .copied()
            .chain(of_key.is_none().then_some(id.0));
        let vote = self.voter();
        written.map(move |id| (layer.written.word(WordId(id)), vote(id as usize)))
    }

    /// Gives the vote of a written id.
    fn voter(&self) -> impl Fn(usize) -> Vote {
        let (frequencies, openings) = (self.written_frequencies(), self.openings());
        move |id| {
            Vote::new(
                frequencies[id].saturating_sub(openings[id]).into(),
                openings[id].into(),
            )
        }
    }

    /// How many of the view's sentences begin with each written id.
    pub(crate) fn openings(&self) -> &[u32] {
        once::racing::<Array<u32>>(&self.counts_in(Case::Written).openings, || {
            let stream = self.own_layer().stream(Case::Written);
            let mut openings = vec![0; self.own_layer().written.len()];
            for span in self.spans() {
                for start in span.positions().filter(|&at| stream.starts_sentence(at)) {
                    openings[stream.id(start).index()] += 1;
                }
            }
            openings.into()
        })
    }

    fn choose_spellings(&self) -> Vec<u32> {
        let (vote, mut best) = (
            self.voter(),
            vec![(Vote::default(), 0); self.vocabulary().len()],
        );
        for (&key, id) in self.own_layer().folds.iter().zip(0..) {
            let best = &mut best[key as usize];
            *best = (vote(id as usize), id).max(*best);
        }
        best.into_iter().map(|(_, id)| id).collect()
    }
}

impl Collection {
    /// The [usual spelling](View::spelling) of a word in the form that this collection sees, if
    /// its vocabulary has it.
    pub fn spelling(&self, word: &str) -> Option<&str> {
        spelling_in(self.shards(), word)
    }

    /// Like [`View::phrase_spelling`], for spans that each come with the number of their shard.
    pub fn phrase_spelling(&self, places: &[(usize, Span)]) -> String {
        self.spell(places, Style::Text)
    }

    /// Like [`View::ngram_spelling`], for spans that each come with the number of their shard.
    pub fn ngram_spelling(&self, places: &[(usize, Span)]) -> String {
        self.spell(places, Style::Tokens)
    }

    fn spell(&self, places: &[(usize, Span)], style: Style) -> String {
        let shards = self.shards();
        if let Some(&(shard, span)) = places.first()
            && span.len() == 1
            && (matches!(style, Style::Tokens) || !shards[shard].is_on_words())
        {
            return self
                .spelling(shards[shard].word_at(span.start))
                .unwrap_or_default()
                .into();
        }
        let by_shard = places.chunk_by(|a, b| a.0 == b.0);
        let forms =
            by_shard.flat_map(|own| shards[own[0].0].forms(own.iter().map(|it| it.1), style));
        usual(forms.collect(), shards)
    }
}

fn spelling_in<'a>(shards: &'a [View], word: &str) -> Option<&'a str> {
    if let [only] = shards {
        return only.vocabulary().id(word).map(|id| only.spelling(id));
    }
    let own = shards
        .iter()
        .filter_map(|view| Some(view.votes(view.vocabulary().id(word)?)));
    let forms = own
        .flatten()
        .map(|(text, vote)| Form::new(text, text, vote));
    greatest(forms.collect()).map(|form| form.first_word)
}

/// The text of the usual form of a phrase in these shards.
fn usual(forms: Vec<Form>, shards: &[View]) -> String {
    let Some(form) = greatest(forms) else {
        return String::new();
    };
    if shards[0].is_folded()
        && form.is_unsure()
        && let Some(word) = spelling_in(shards, &shards[0].form(form.first_word))
    {
        return form.beginning_with(word);
    }
    form.text.into_owned()
}

/// The winner, once equal forms have pooled their votes.
fn greatest(mut forms: Vec<Form>) -> Option<Form> {
    forms.sort_unstable_by(|a, b| (&a.text, a.first_word).cmp(&(&b.text, b.first_word)));
    forms.dedup_by(|later, kept| {
        let is_same = (&later.text, later.first_word) == (&kept.text, kept.first_word);
        if is_same {
            kept.vote.add(later.vote);
        }
        is_same
    });
    forms.into_iter().max()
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
