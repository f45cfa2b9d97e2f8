//! Finding the translation of a noun phrase in each pair that has it.
//!
//! In one pair, the links leave it open where a translation begins and ends. So every stretch near
//! them gets a fit, the fits of a phrase's pairs are added up, and each pair takes the stretch that
//! suits both itself and the others.

use lexometry_alignment::sides::{SOURCE, TARGET, both};
use lexometry_base::Rows;
use lexometry_corpus_index::{Position, Span};
use lexometry_language::{Role, WordKind, is_hiragana};
use lexometry_termextract::TermKey;
use rayon::prelude::*;

use super::{Links, Match, Parallel, Side};

/// The most tokens on one side of an entry.
pub(crate) const MAX_LEN: usize = 8;
/// How many tokens a translation may reach beyond its linked ones.
const REACH: u32 = 2;

// A stretch's fit is 1, times one of these for each flaw.
/// A word of the phrase has no link to a content word, or has one only outside the stretch.
const UNLINKED_SOURCE: f32 = 0.6;
const LINKED_ELSEWHERE: f32 = 0.15;
/// A token of the stretch has no link to a content word, or translates one outside the phrase.
const LOOSE_TARGET: f32 = 0.9;
const FOREIGN_TARGET: f32 = 0.2;
/// A content word beside the stretch is left without a match.
const LEFT_BEHIND: f32 = 0.6;
/// In all its pairs together, the stretch is no noun phrase.
const NO_NOUN: f32 = 0.3;
/// A worse fit is no match.
const MIN_FIT: f32 = 0.25;

/// Function words that never begin or end a translation.
const GRAMMATICAL: Role = Role::INTRODUCER
    .with(Role::LINKING)
    .with(Role::PROHIBITED)
    .with(Role::IGNORED)
    .with(Role::DETERMINER);

/// The matches of each of these phrases, which are given by their occurrences in the source.
pub(crate) fn spot(parallel: &Parallel, links: &Links, phrases: &[Vec<Span>]) -> Vec<Vec<Match>> {
    let spotter = Spotter {
        sides: &parallel.sides,
        partners: both(|side| links.partners(parallel, side)),
    };
    phrases
        .par_iter()
        .map(|spans| spotter.matches(spans))
        .collect()
}

/// A stretch of the target that may translate one occurrence of a phrase.
#[derive(Clone, Copy)]
struct Stretch {
    key: TermKey,
    spans: Match,
    fit: f32,
}

/// What a target token is to the phrase at hand.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    /// Linked to one of its words.
    Own,
    /// Linked only to content words outside it.
    Foreign,
    Loose,
}

struct Spotter<'a> {
    sides: &'a [Side; 2],
    partners: [Rows<Position>; 2],
}

impl Spotter<'_> {
    fn matches(&self, phrase: &[Span]) -> Vec<Match> {
        let mut stretches = Vec::new();
        for &span in phrase {
            self.add_stretches(span, &mut stretches);
        }
        stretches.retain(|it| it.fit >= MIN_FIT);
        // The pairs' order decides the sums' last digits, and is the same for any input order.
        let place = |it: &Stretch| {
            let pair = self.sides[SOURCE].pair_at(it.spans[SOURCE].start);
            (pair, it.spans)
        };
        stretches.sort_by_cached_key(|it| (it.key, place(it)));
        for same in stretches.chunk_by_mut(|a, b| a.key == b.key) {
            let support = self.support(same);
            same.iter_mut().for_each(|it| it.fit *= support);
        }
        // Among equals, the stable sort keeps the order of the keys.
        stretches.sort_by(|a, b| {
            a.spans[SOURCE]
                .cmp(&b.spans[SOURCE])
                .then(b.fit.total_cmp(&a.fit))
        });
        stretches.dedup_by_key(|it| it.spans[SOURCE]);
        stretches.iter().map(|it| it.spans).collect()
    }

    /// How well all pairs together bear out one translation.
    fn support(&self, same: &[Stretch]) -> f32 {
        let spans: Vec<_> = same.iter().map(|it| it.spans[TARGET]).collect();
        let is_nominal = self.sides[TARGET].phrases.is_nominal(&spans);
        let sum: f32 = same.iter().map(|it| it.fit).sum();
        if is_nominal { sum } else { sum * NO_NOUN }
    }

    /// Adds the stretches that begin at or shortly before a linked token, and end at or after one.
    fn add_stretches(&self, phrase: Span, stretches: &mut Vec<Stretch>) {
        let [source, target] = self.sides;
        let segment = target.segments[source.pair_at(phrase.start)];
        let linked = self
            .meaningful(phrase)
            .flat_map(|at| &self.partners[SOURCE][at.index()]);
        let near = |reach: fn(Position) -> std::ops::Range<u32>| {
            let mut places: Vec<_> = linked
                .clone()
                .flat_map(|&at| reach(at))
                .map(Position)
                .collect();
            places.retain(|at| segment.range().contains(&at.index()));
            places.sort_unstable();
            places.dedup();
            places
        };
        let mut firsts = near(|at| at.0.saturating_sub(REACH)..at.0 + 1);
        firsts.retain(|&at| self.may_begin(phrase, at));
        let mut lasts = near(|at| at.0..at.0 + REACH + 1);
        lasts.retain(|&at| self.may_end(phrase, at, segment));
        for first in firsts {
            let ends = lasts.iter().filter(|&&last| last >= first);
            let spans = ends.map(|&last| Span::new(first, last + 1));
            for span in spans.take_while(|span| span.len() <= MAX_LEN) {
                stretches.push(Stretch {
                    key: target.phrases.key(span),
                    spans: [phrase, span],
                    fit: self.coverage(phrase, span)
                        * self.purity(phrase, span)
                        * self.wholeness(phrase, span, segment),
                });
            }
        }
    }

    /// The words of a source phrase, without those that only link them.
    fn meaningful(&self, phrase: Span) -> impl Iterator<Item = Position> + Clone {
        phrase
            .positions()
            .filter(|&at| !self.sides[SOURCE].role(at).is(Role::LINKING))
    }

    fn tie(&self, phrase: Span, at: Position) -> Tie {
        let (source, partners) = (&self.sides[SOURCE], &self.partners[TARGET][at.index()]);
        if self.meaningful(phrase).any(|word| partners.contains(&word)) {
            Tie::Own
        } else if partners
            .iter()
            .any(|&word| source.kind(word) == WordKind::Content)
        {
            Tie::Foreign
        } else {
            Tie::Loose
        }
    }

    /// A function word at an edge must translate a word of the phrase, as 次 does in 次のページ.
    fn may_begin(&self, phrase: Span, at: Position) -> bool {
        let target = &self.sides[TARGET];
        match target.kind(at) {
            WordKind::Content => !target.view.word_at(at).starts_with(is_hiragana),
            WordKind::Function => {
                self.tie(phrase, at) == Tie::Own
                    && !target.role(at).is(GRAMMATICAL)
                    && !self.is_kana(at)
            }
            WordKind::Number | WordKind::Mark => false,
        }
    }

    /// Kana end a translation only where they make a noun of a stem, as in 高さ.
    fn may_end(&self, phrase: Span, at: Position, segment: Span) -> bool {
        let target = &self.sides[TARGET];
        if target.ends_in_particle(at) {
            return false;
        }
        let follows_stem = || {
            at > segment.start
                && target.kind(at - 1) == WordKind::Content
                && !target.phrases.is_noun(at - 1)
        };
        match target.kind(at) {
            WordKind::Content => true,
            _ if self.is_kana(at) => follows_stem(),
            _ => self.may_begin(phrase, at),
        }
    }

    fn is_kana(&self, at: Position) -> bool {
        self.sides[TARGET].view.word_at(at).chars().all(is_hiragana)
    }

    /// How far the stretch accounts for the phrase's words; 0 if it holds none of their links.
    fn coverage(&self, phrase: Span, stretch: Span) -> f32 {
        let (mut coverage, mut is_linked) = (1.0, false);
        for word in self.meaningful(phrase) {
            let partners = &self.partners[SOURCE][word.index()];
            if partners
                .iter()
                .any(|at| stretch.range().contains(&at.index()))
            {
                is_linked = true;
            } else if partners
                .iter()
                .any(|&at| self.sides[TARGET].kind(at) == WordKind::Content)
            {
                coverage *= LINKED_ELSEWHERE;
            } else {
                coverage *= UNLINKED_SOURCE;
            }
        }
        if is_linked { coverage } else { 0.0 }
    }

    /// How far the stretch is free of what belongs to other words.
    fn purity(&self, phrase: Span, stretch: Span) -> f32 {
        let target = &self.sides[TARGET];
        let factor = |at| match (target.kind(at), self.tie(phrase, at)) {
            (WordKind::Number | WordKind::Mark, _) => 0.0,
            _ if target.role(at).is(Role::PROHIBITED) => 0.0,
            (_, Tie::Own) => 1.0,
            (_, Tie::Foreign) => FOREIGN_TARGET,
            (_, Tie::Loose) => LOOSE_TARGET,
        };
        stretch.positions().map(factor).product()
    }

    /// How far the stretch leaves nothing behind: no content word beside it that nothing else
    /// explains, as クリップ is beside ボード, and *fichiers* beside *système (de)*.
    fn wholeness(&self, phrase: Span, stretch: Span, segment: Span) -> f32 {
        let target = &self.sides[TARGET];
        let is_no_link = |&at: &Position| !target.role(at).is(Role::LINKING);
        let before = Span::new(segment.start, stretch.start).positions().rev();
        let after = Span::new(stretch.end, segment.end).positions();
        let neighbours = [
            before.take(2).find(is_no_link),
            after.take(2).find(is_no_link),
        ];
        let is_left_behind = |&at: &Position| {
            // In 10進数, the number is part of the word.
            let is_prefix = at + 1 == stretch.start
                && target.is_attached(stretch.start)
                && target.view.word_at(at).ends_with(char::is_numeric);
            is_prefix
                || target.kind(at) == WordKind::Content && self.tie(phrase, at) != Tie::Foreign
        };
        let left_behind = neighbours.into_iter().flatten().filter(is_left_behind);
        left_behind.map(|_| LEFT_BEHIND).product()
    }
}
