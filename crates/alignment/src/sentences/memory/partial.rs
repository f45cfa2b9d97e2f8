//! Sentences that were left untranslated but for a few words. Publishing tools make them, by
//! putting a translated cross-reference into an untranslated paragraph.

use foldhash::{HashMap, HashSet};
use lexometry_corpus_index::{Position, Span, View};

use crate::sentences::{SentenceAlignment, regroup::Unit};

/// A word marks the source language if it occurs so often, is one in so many words, and is so many
/// times rarer in the translations.
const MIN_FREQUENCY: usize = 5;
const ONE_IN: usize = 1000;
const RARER: usize = 4;
/// A copy keeps two thirds of such words, and at least so many.
const MIN_KEPT: usize = 3;
/// Longer sentences are not compared word by word.
const MAX_WORDS: usize = 300;
/// How many words away the quotation marks of a title are looked for.
const TITLE_REACH: usize = 5;
const OPENERS: [&str; 4] = ["“", "«", "「", "『"];
const CLOSERS: [&str; 4] = ["”", "»", "」", "』"];

/// Knows the words that a translation would not keep. Between languages that share their common
/// words there are few, so nothing is taken for a copy.
pub(super) struct Untranslated<'a> {
    views: &'a [View; 2],
    source_words: HashSet<&'a str>,
}

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    position: Position,
}

/// Some words of the source and of the target.
type Words<'a> = [&'a [Word<'a>]; 2];

impl<'a> Untranslated<'a> {
    pub(super) fn learn(aligned: &'a SentenceAlignment) -> Self {
        let mut counts = HashMap::<&str, [usize; 2]>::default();
        for bead in aligned.iter().filter(|bead| bead.confidence > 0.0) {
            for side in [0, 1] {
                for word in words(
                    &aligned.views[side],
                    &aligned.sentences[side][bead.side(side)],
                ) {
                    counts.entry(word.text).or_default()[side] += 1;
                }
            }
        }
        let total: usize = counts.values().map(|count| count[0]).sum();
        let least = MIN_FREQUENCY.max(total / ONE_IN);
        counts.retain(|_, &mut [source, target]| source >= least && source >= RARER * target);
        Self {
            views: &aligned.views,
            source_words: counts.into_keys().collect(),
        }
    }

    /// Whether the translation of these units keeps most of their words of the source language. A
    /// real one keeps a few at most, in titles and messages.
    pub(super) fn is_copied(&self, units: &[Unit]) -> bool {
        let (mut all, mut kept) = (0, 0);
        for unit in units {
            let targets =
                HashSet::from_iter(words(&self.views[1], &unit.sides[1]).map(|it| it.text));
            for word in words(&self.views[0], &unit.sides[0]).filter(|it| self.is_of_source(it)) {
                all += 1;
                kept += usize::from(targets.contains(word.text));
            }
        }
        kept >= MIN_KEPT && 3 * kept >= 2 * all
    }

    /// The stretches of a copy that are translated. `None` if no run of it is copied after all.
    pub(super) fn translated_parts(&self, unit: &Unit) -> Option<Vec<Unit>> {
        let all = [0, 1].map(|side| Vec::from_iter(words(&self.views[side], &unit.sides[side])));
        let all = [&all[0][..], &all[1][..]];
        let mut parts = Vec::new();
        if all.iter().all(|words| words.len() <= MAX_WORDS) {
            if shared_ends(all).0 == 0 && self.copied_run(all).is_none() {
                return None;
            }
            self.split(all, &mut parts);
        }
        let unit_of = |words: Words| Unit {
            sides: [0, 1].map(|side| vec![span(&self.views[side], words[side])]),
            confidence: unit.confidence,
        };
        Some(parts.into_iter().map(unit_of).collect())
    }

    fn is_of_source(&self, word: &Word) -> bool {
        self.source_words.contains(word.text)
    }

    /// Adds the stretches between the runs that both sides share.
    fn split<'w>(&self, words: Words<'w>, parts: &mut Vec<Words<'w>>) {
        let (opening, ending) = shared_ends(words);
        if words.iter().any(|side| opening + ending == side.len()) {
            return;
        }
        let rest = words.map(|side| &side[opening..side.len() - ending]);
        if let Some((starts, len)) = self.copied_run(rest) {
            let ends = [0, 1].map(|side| opening + starts[side]);
            self.split([0, 1].map(|side| &words[side][..ends[side]]), parts);
            self.split([0, 1].map(|side| &words[side][ends[side] + len..]), parts);
        } else if rest
            .iter()
            .all(|side| side.iter().any(|it| it.text.contains(char::is_alphabetic)))
        {
            // A title is whole, though some of its words are the same, as in “Configuring PAM”.
            let (source, end) = (words[0], words[0].len() - ending);
            let before = self.words_to_mark(source[..=opening].iter().rev(), OPENERS, -1);
            let after = self.words_to_mark(source[end - 1..].iter(), CLOSERS, 1);
            let part = words.map(|side| &side[opening - before..side.len() - ending + after]);
            parts.extend(self.stands_alone(part[0]).then_some(part));
        }
    }

    /// Whether a stretch of the source is more than a scrap: it ends at punctuation, or is several
    /// words of which the last is no common one.
    fn stands_alone(&self, words: &[Word]) -> bool {
        let (view, last) = (&self.views[0], &words[words.len() - 1]);
        view.stream().ends_segment(last.position)
            || !view
                .word_at(last.position + 1)
                .contains(char::is_alphanumeric)
            || words.len() > 1 && !self.is_of_source(last)
    }

    /// How many further words of the source there are, going by `step`, up to one that has one of
    /// these quotation marks beyond it. Zero if there is none nearby.
    fn words_to_mark<'w>(
        &self,
        words: impl Iterator<Item = &'w Word<'w>>,
        marks: [&str; 4],
        step: i32,
    ) -> usize {
        let view = &self.views[0];
        let is_marked = |word: &Word| {
            let beyond = word.position.0.checked_add_signed(step).map(Position);
            beyond.is_some_and(|at| {
                at.index() < view.corpus().len() && marks.contains(&view.word_at(at))
            })
        };
        words.take(TITLE_REACH).position(is_marked).unwrap_or(0)
    }

    /// The longest shared run that has a word of the source language: where it starts on each side,
    /// and its length.
    fn copied_run(&self, [source, target]: Words) -> Option<([usize; 2], usize)> {
        let starts = (0..source.len()).flat_map(|i| (0..target.len()).map(move |j| [i, j]));
        let run = |[i, j]: [usize; 2]| {
            let pairs = source[i..].iter().zip(&target[j..]);
            ([i, j], pairs.take_while(|(a, b)| a.text == b.text).count())
        };
        let is_copied = |&([i, _], len): &([usize; 2], usize)| {
            source[i..i + len].iter().any(|it| self.is_of_source(it))
        };
        starts
            .map(run)
            .filter(is_copied)
            .max_by_key(|&(_, len)| len)
    }
}

fn words<'a>(view: &'a View, sentences: &[Span]) -> impl Iterator<Item = Word<'a>> {
    let positions = sentences.iter().flat_map(|span| span.positions());
    let tokens = positions.map(|position| Word {
        text: view.word_at(position),
        position,
    });
    tokens.filter(|word| word.text.contains(char::is_alphanumeric))
}

/// How many words both sides begin with, and how many others they end with.
fn shared_ends([source, target]: Words) -> (usize, usize) {
    let is_same = |(a, b): &(&Word, &Word)| a.text == b.text;
    let opening = source.iter().zip(target).take_while(is_same).count();
    let backwards = source[opening..]
        .iter()
        .rev()
        .zip(target[opening..].iter().rev());
    (opening, backwards.take_while(is_same).count())
}

/// The tokens from the first word to the last, and a mark that closes a quotation among them.
fn span(view: &View, words: &[Word]) -> Span {
    let span = Span::new(words[0].position, words[words.len() - 1].position + 1);
    let count = |marks: [&str; 4]| {
        span.positions()
            .filter(|&at| marks.contains(&view.word_at(at)))
            .count()
    };
    let is_closed_next =
        !view.stream().ends_segment(span.end - 1) && CLOSERS.contains(&view.word_at(span.end));
    Span::at(
        span.start,
        span.len() + usize::from(is_closed_next && count(OPENERS) > count(CLOSERS)),
    )
}
