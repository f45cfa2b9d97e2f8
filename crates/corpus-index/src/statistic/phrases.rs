//! What all statistics ask about words and phrases: their frequencies, spellings and documents.

use std::ops::Range;

use foldhash::HashMap;

use super::{Counts, Phrase, Request, Totals};
use crate::{
    Collection, DocumentCounter, DocumentId, Error, Occurrences, Result, Span, View, WordId,
    spelling::{Form, Style, Vote},
};

const WORDS: &str = "words";
const FREQUENCIES: &str = "frequencies";
const SPELLINGS: &str = "spellings";
const DOCUMENTS: &str = "documents";

impl Totals<'_> {
    /// Every word that occurs, with its frequency. The total is the number of tokens.
    pub fn words(&mut self) -> Result<Counts> {
        self.ask(WORDS, &Counts::default(), 1)
    }

    /// The frequency of each of some sorted words.
    pub fn frequencies(&mut self, words: &Counts) -> Result<Vec<u64>> {
        Ok(self.ask_each::<1>(FREQUENCIES, words)?.into_flattened())
    }

    /// In how many documents each of some sorted phrases occurs.
    pub fn documents(&mut self, phrases: &Counts) -> Result<Vec<u64>> {
        let total = self.ask(DOCUMENTS, phrases, 1)?;
        // A split document has a row of its own, which several shards may have added to.
        let documents = |row| total.note(row).map_or(total.row(row)[0], |_| 1);
        Ok(total
            .along(phrases)
            .map(|rows| rows.map(documents).sum())
            .collect())
    }

    /// The usual spelling of each of some sorted [words](View::spelling) or
    /// [phrases](View::ngram_spelling).
    pub fn spellings(&mut self, phrases: &Counts) -> Result<Vec<String>> {
        if let Some(known) = self.spellings_without_votes(phrases) {
            return Ok(known);
        }
        let total = self.ask(SPELLINGS, phrases, 2)?;
        let usual = |(row, own): (usize, Range<usize>)| {
            let unknown = || Form::new(phrases.phrase(row).word(), "", Vote::default());
            own.filter_map(|row| form_in(&total, row))
                .max()
                .unwrap_or_else(unknown)
        };
        let forms: Vec<_> = total.along(phrases).enumerate().map(usual).collect();
        let is_folded = self.text.is_folded();
        let is_unsure = |&row: &usize| is_folded && forms[row].is_unsure();
        let unsure: Vec<_> = (0..forms.len()).filter(is_unsure).collect();
        let mut texts: Vec<String> = forms.iter().map(|form| form.text.to_string()).collect();
        if unsure.is_empty() {
            return Ok(texts);
        }
        let first_words: Vec<_> = unsure
            .iter()
            .map(|&row| phrases.phrase(row).word())
            .collect();
        for (row, word) in unsure.into_iter().zip(self.word_spellings(&first_words)?) {
            texts[row] = forms[row].beginning_with(&word);
        }
        Ok(texts)
    }

    /// A written word is its own spelling, and an only shard knows the winner of each folded one.
    fn spellings_without_votes(&self, phrases: &Counts) -> Option<Vec<String>> {
        let words = phrases
            .iter()
            .map(|(phrase, _)| (phrase.word_count() == 1).then(|| phrase.word()));
        match self.text.shards() {
            _ if !self.text.is_folded() => words.map(|word| word.map(String::from)).collect(),
            [only] => {
                let mut find = only.vocabulary().finder(phrases.len());
                words
                    .map(|word| Some(only.spelling(find(word?)?).into()))
                    .collect()
            }
            _ => None,
        }
    }

    /// Like [`spellings`](Self::spellings), for words in any order.
    pub fn word_spellings(&mut self, words: &[&str]) -> Result<Vec<String>> {
        let mut order: Vec<usize> = (0..words.len()).collect();
        order.sort_unstable_by_key(|&at| words[at]);
        let groups = || order.chunk_by(|&a, &b| words[a] == words[b]);
        let mut distinct = Counts::new(0);
        groups().for_each(|same| distinct.push([words[same[0]]], &[]));
        let mut texts = vec![String::new(); words.len()];
        for (same, text) in groups().zip(self.spellings(&distinct)?) {
            same[1..].iter().for_each(|&at| texts[at].clone_from(&text));
            texts[same[0]] = text;
        }
        Ok(texts)
    }
}

/// The spelling that a row counts. Only that of several words names its first.
fn form_in(counts: &Counts, row: usize) -> Option<Form<'_>> {
    let mut note = counts.note(row)?.words();
    let vote = Vote::new(counts.row(row)[0], counts.row(row)[1]);
    Some(Form::new(
        note.next()?,
        note.next().unwrap_or_default(),
        vote,
    ))
}

impl Request {
    /// One shard's answer to what [`Totals`] asks by its own methods. A statistic passes on the
    /// requests that it did not make itself.
    pub fn answer(&self, text: &Collection, shard: usize) -> Result<Counts> {
        let view = text.shard(shard)?;
        match self.step() {
            WORDS => Ok(words(view)),
            FREQUENCIES => Ok(view.count_words_in(self.phrases(), view.frequencies())),
            SPELLINGS => Ok(spellings(view, self.phrases())),
            DOCUMENTS => Ok(documents(text, shard, self.phrases())),
            step => Err(Error::parameter(format!(
                "this statistic does not count `{step}`"
            ))),
        }
    }
}

impl View {
    /// Those of some sorted words that the vocabulary has, each with its id.
    pub fn ids_of<'a>(&'a self, words: &'a Counts) -> impl Iterator<Item = (Phrase<'a>, WordId)> {
        let mut find = self.vocabulary().finder(words.len());
        words
            .iter()
            .filter_map(move |(phrase, _)| Some((phrase, find(phrase.word())?)))
    }

    /// The count of each of some sorted words, from `counts` by id.
    pub fn count_words_in(&self, words: &Counts, counts: &[u32]) -> Counts {
        let mut found = Counts::new(1);
        for (word, id) in self.ids_of(words) {
            found.push_phrase(word, &[counts[id.index()].into()]);
        }
        found
    }

    /// Those of some sorted phrases that occur, each with its occurrences.
    pub fn occurrences_of<'a>(
        &'a self,
        phrases: impl IntoIterator<Item = Phrase<'a>>,
    ) -> impl Iterator<Item = (Phrase<'a>, Occurrences<'a>)> {
        // A phrase mostly begins like the one before it, whose ids are kept.
        let (mut words, mut ids) = (Vec::<Phrase>::new(), Vec::new());
        let (mut find, mut unchanged) = (None, 0);
        // The same few words come again and again, and the transducer is slower than a table.
        let mut known = HashMap::default();
        phrases.into_iter().filter_map(move |phrase| {
            let pairs = phrase.parts().zip(&words);
            let shared = pairs.take_while(|(a, b)| a == *b).count();
            words.truncate(shared);
            ids.truncate(shared);
            unchanged = shared.min(unchanged);
            for word in phrase.parts().skip(shared) {
                let id = known
                    .entry(word)
                    .or_insert_with(|| self.vocabulary().id(word.word()));
                ids.push((*id)?);
                words.push(word);
            }
            let find = find.get_or_insert_with(|| self.index().finder());
            let found = find(&ids, std::mem::replace(&mut unchanged, ids.len()));
            (found.frequency() > 0).then_some((phrase, found))
        })
    }
}

fn words(view: &View) -> Counts {
    let mut counts = Counts::new(1).with_totals([view.len() as u64]);
    for (word, frequency) in view.word_counts().filter(|&(_, frequency)| frequency > 0) {
        counts.push([word], &[frequency.into()]);
    }
    counts
}

fn spellings(view: &View, phrases: &Counts) -> Counts {
    let (mut counts, mut find) = (Counts::new(2), view.vocabulary().finder(phrases.len()));
    let all = || phrases.iter().map(|(phrase, _)| phrase);
    for word in all().filter(|phrase| phrase.word_count() == 1) {
        for (text, vote) in find(word.word()).into_iter().flat_map(|id| view.votes(id)) {
            counts.push_note(word, [text], &vote.counts());
        }
    }
    for (phrase, found) in view.occurrences_of(all().filter(|phrase| phrase.word_count() > 1)) {
        let spans = found
            .positions()
            .iter()
            .map(|&start| Span::at(start, found.phrase_len()));
        for form in view.forms(spans, Style::Tokens) {
            counts.push_note(phrase, [&*form.text, form.first_word], &form.vote.counts());
        }
    }
    counts
}

/// Whole documents are counted. A piece of a split one is noted by its number instead.
fn documents(text: &Collection, shard: usize, phrases: &Counts) -> Counts {
    let (view, mut counts) = (&text.shards()[shard], Counts::new(1));
    let split = text.split_documents(shard);
    let numbers: Vec<_> = split
        .iter()
        .map(|&id| text.document_number(shard, id).to_string())
        .collect();
    let mut add = |phrase, documents: usize, is_in: &dyn Fn(usize) -> bool| {
        let pieces = || (0..split.len()).filter(|&piece| is_in(piece));
        counts.push_phrase(phrase, &[(documents - pieces().count()) as u64]);
        pieces().for_each(|piece| counts.push_note(phrase, [&*numbers[piece]], &[1]));
    };
    if phrases.iter().all(|(phrase, _)| phrase.word_count() == 1) {
        // One reading of the text spares a subcorpus its suffix array.
        let pieces: Vec<_> = split
            .iter()
            .map(|&id| view.within([view.corpus().document(id)]))
            .collect();
        let frequencies = document_frequencies(view);
        for (word, id) in view.ids_of(phrases) {
            let is_in = |piece: usize| pieces[piece].frequencies()[id.index()] > 0;
            add(word, frequencies[id.index()] as usize, &is_in);
        }
    } else {
        let mut counter = DocumentCounter::new(view.corpus());
        for (phrase, found) in view.occurrences_of(phrases.iter().map(|(phrase, _)| phrase)) {
            let documents = counter.count(found.positions());
            add(phrase, documents, &|piece| counter.has_met(split[piece]));
        }
    }
    counts
}

/// For each id, the number of documents in which the view has it.
fn document_frequencies(view: &View) -> Vec<u32> {
    let (corpus, stream) = (view.corpus(), view.stream());
    // Each word's count, beside the last document that raised it.
    let mut counts = vec![(0, DocumentId(u32::MAX)); view.vocabulary().len()];
    for (segment, span) in view.pieces().filter(|(_, span)| !span.is_empty()) {
        let document = corpus.document_of(segment);
        for id in stream.ids(span) {
            let (count, latest) = &mut counts[id.index()];
            *count += u32::from(std::mem::replace(latest, document) != document);
        }
    }
    counts.into_iter().map(|(count, _)| count).collect()
}
