//! The terms of a bitext with their translations, in their base forms.

use std::cmp::Reverse;

use foldhash::HashMap;
use lexometry_alignment::sides::{SOURCE, TARGET};
use lexometry_corpus_index::{Position, Span};
use lexometry_language::fold;
use lexometry_termextract::TermKey;
use rayon::prelude::*;

use super::{Links, MAX_LEN, Match, Parallel, Side, mismatches::without_mismatches, spot};
use crate::Result;

/// The shares that a translation must have: of the count of the term's commonest one, of the
/// occurrences of the rarer of the two, and of all the term's matches.
const MIN_SHARE_OF_BEST: f64 = 0.25;
const MIN_SHARE_OF_RARER: f64 = 0.2;
const MIN_SHARE_OF_MATCHES: f64 = 0.1;
/// What is left of the score of an entry that the text has only in the plural or an oblique case;
/// of one like *rsync command*; of an everyday word like *page*; of a free combination like
/// *available space*; and of a word that may be a mere copy.
const INFLECTED: f64 = 0.4;
const IDENTIFIER: f64 = 0.3;
const EVERYDAY: f64 = 0.3;
const COMBINATION: f64 = 0.4;
const ALIKE: f64 = 0.6;
/// The score grows with this power of the number of pairs.
const COUNT_POWER: f64 = 0.25;
/// The lowest score in a bitext of so many pairs. The more text, the more phrases recur by chance,
/// so it rises with the cube root of the size.
const MIN_SCORE: (f64, f64) = (0.8, 20_000.0);

/// A term and one of its translations.
pub(crate) struct TermPair {
    pub texts: [String; 2],
    /// The pairs in which the two translate each other, in order.
    pub pairs: Vec<usize>,
    /// In how many pairs each of the two translates anything.
    pub totals: [usize; 2],
    pub score: f64,
}

/// The matches of a source phrase with one target phrase.
struct Rendering {
    key: TermKey,
    matches: Vec<Match>,
    pairs: Vec<usize>,
}

/// The noun phrases that translate each other in `min_frequency` pairs, in no particular order.
pub(crate) fn term_pairs(
    parallel: &Parallel,
    links: &Links,
    min_frequency: usize,
) -> Result<Vec<TermPair>> {
    let source = &parallel.sides[SOURCE];
    let phrases = source_phrases(source, min_frequency)?;
    let matches = spot(parallel, links, &phrases).into_par_iter();
    let renderings: Vec<_> = matches
        .map(|matches| renderings(parallel, matches))
        .collect();
    let judge = Judge {
        sides: &parallel.sides,
        targets: targets(&parallel.sides[TARGET], &renderings),
        has_own_script: parallel.sides.each_ref().map(has_own_script),
        min_frequency,
        min_score: MIN_SCORE.0 * (parallel.len() as f64 / MIN_SCORE.1).cbrt(),
    };
    let all = phrases.par_iter().zip(&renderings);
    let found = all.flat_map_iter(|(spans, renderings)| judge.term_pairs(spans, renderings));
    Ok(without_mismatches(found.collect()))
}

/// The occurrences of each noun phrase, in the order of their pairs. A single word counts where it
/// is a noun by itself: in *to display* it is none, and in *network card* its link is unsure.
fn source_phrases(source: &Side, min_frequency: usize) -> Result<Vec<Vec<Span>>> {
    let mut phrases = source.phrases.list(min_frequency)?;
    let mut is_inside = vec![false; source.corpus().len()];
    for span in phrases.iter().flatten().filter(|span| span.len() > 1) {
        is_inside[span.range()].fill(true);
    }
    let is_alone = |at: Position| !is_inside[at.index()] && !source.phrases.is_predicate(at);
    phrases.par_iter_mut().for_each(|spans| {
        spans.retain(|span| span.len() > 1 || is_alone(span.start));
        spans.sort_by_cached_key(|&span| (source.pair_at(span.start), span));
    });
    phrases.retain(|spans| spans.len() >= min_frequency);
    Ok(phrases)
}

/// A phrase's matches by their targets, the commonest first.
fn renderings(parallel: &Parallel, mut matches: Vec<Match>) -> Vec<Rendering> {
    let [source, target] = &parallel.sides;
    let key = |spans: &Match| target.phrases.key(spans[TARGET]);
    let pair = |spans: &Match| source.pair_at(spans[SOURCE].start);
    matches.sort_by_cached_key(|spans| (key(spans), pair(spans)));
    let rendering = |same: &[Match]| {
        let mut pairs: Vec<_> = same.iter().map(pair).collect();
        pairs.dedup();
        Rendering {
            key: key(&same[0]),
            matches: same.to_vec(),
            pairs,
        }
    };
    let mut all: Vec<_> = matches
        .chunk_by(|a, b| key(a) == key(b))
        .map(rendering)
        .collect();
    all.sort_by_key(|it| Reverse(it.pairs.len()));
    all
}

/// A target phrase, over all the sources that it translates.
#[derive(Default)]
struct Target {
    /// Where it is matched, and all its occurrences.
    matched: Vec<Span>,
    spans: Vec<Span>,
    pair_count: usize,
    /// Nothing if it is no noun phrase.
    termhood: Option<f64>,
}

fn targets(side: &Side, renderings: &[Vec<Rendering>]) -> HashMap<TermKey, Target> {
    let mut targets = HashMap::<TermKey, Target>::default();
    for it in renderings.iter().flatten() {
        let matched = it.matches.iter().map(|spans| spans[TARGET]);
        targets.entry(it.key).or_default().matched.extend(matched);
    }
    for (key, span) in side.phrases.find(targets.keys().copied(), MAX_LEN) {
        targets.entry(key).or_default().spans.push(span);
    }
    let pair = |span: &Span| side.pair_at(span.start);
    Vec::from_iter(targets.values_mut())
        .into_par_iter()
        .for_each(|it| {
            it.spans.extend(&it.matched);
            for spans in [&mut it.matched, &mut it.spans] {
                spans.sort_by_cached_key(|span| (pair(span), *span));
                spans.dedup();
            }
            it.pair_count = it.matched.chunk_by(|a, b| pair(a) == pair(b)).count();
            it.termhood = side.phrases.score(&it.matched);
        });
    targets
}

struct Judge<'a> {
    sides: &'a [Side; 2],
    targets: HashMap<TermKey, Target>,
    has_own_script: [bool; 2],
    min_frequency: usize,
    min_score: f64,
}

impl Judge<'_> {
    /// The entries of the source phrase that occurs at `spans`.
    fn term_pairs(&self, spans: &[Span], renderings: &[Rendering]) -> Vec<TermPair> {
        let source = &self.sides[SOURCE];
        let total: usize = renderings.iter().map(|it| it.pairs.len()).sum();
        let target_of = |it: &Rendering| &self.targets[&it.key];
        let is_usual = |it: &&Rendering| {
            let (count, rarer) = (it.pairs.len(), spans.len().min(target_of(it).pair_count));
            count >= self.min_frequency
                && count as f64 >= MIN_SHARE_OF_RARER * rarer as f64
                && count as f64 >= MIN_SHARE_OF_MATCHES * total as f64
                && target_of(it).termhood.is_some()
        };
        let usual: Vec<_> = renderings.iter().filter(is_usual).collect();
        let Some((best, best_score)) = usual
            .first()
            .and_then(|&it| Some((it, self.score(spans, it)?)))
        else {
            return Vec::new();
        };
        let text = source.phrases.base_form(spans);
        let entry = |it: &Rendering| {
            let share = it.pairs.len() as f64 / best.pairs.len() as f64;
            let score = best_score * share;
            (share >= MIN_SHARE_OF_BEST && score >= self.min_score).then(|| TermPair {
                texts: [text.clone(), self.target_text(it)],
                pairs: it.pairs.clone(),
                totals: [total, target_of(it).pair_count],
                score,
            })
        };
        let entries = usual.iter().copied().filter_map(entry);
        entries.filter(|it| self.is_translated(&it.texts)).collect()
    }

    /// A translation's base form; or its one form, if the source has one too and they are often
    /// seen together, as *data* and *données* are.
    fn target_text(&self, it: &Rendering) -> String {
        const OFTEN: usize = 5;
        const MIN_PERCENTAGE: usize = 90;
        let is_like_first = |spans: &Match, side: usize| {
            let view = &self.sides[side].view;
            view.ids(spans[side]).eq(view.ids(it.matches[0][side]))
        };
        let alike = it
            .matches
            .iter()
            .filter(|spans| is_like_first(spans, SOURCE) && is_like_first(spans, TARGET));
        let alike: Vec<_> = alike.map(|spans| spans[TARGET]).collect();
        let [source, target] = self.sides.each_ref().map(|side| &side.phrases);
        let is_fixed = alike.len() >= OFTEN
            && 100 * alike.len() >= MIN_PERCENTAGE * it.matches.len()
            && source.has_dictionary_form(&[it.matches[0][SOURCE]])
            && !target.view().language().capitalises_nouns();
        target.base_form(if is_fixed {
            &alike
        } else {
            &self.targets[&it.key].spans
        })
    }

    /// How much a source phrase and its commonest translation are like terms, times how firmly they
    /// go together. Nothing if the source is no term at all.
    fn score(&self, spans: &[Span], best: &Rendering) -> Option<f64> {
        let ([source, target], translation) = (self.sides, &self.targets[&best.key]);
        let termhood = (source.phrases.score(spans)? + translation.termhood?) / 2.0;
        let count = best.pairs.len() as f64;
        let dice = 2.0 * count / (spans.len() + translation.pair_count) as f64;
        let mut score = (termhood / 2.0).exp() * dice.min(1.0) * (count / 2.0).powf(COUNT_POWER);
        if spans[0].len() == 1 && source.phrases.is_everyday(spans[0].start) {
            // With one form only, it is like *particular* in *in particular*.
            let form = |span: &Span| source.view.id_at(span.start);
            spans.iter().find(|span| form(span) != form(&spans[0]))?;
            score *= EVERYDAY;
        }
        if !source.phrases.has_dictionary_form(spans)
            || !target.phrases.has_dictionary_form(&translation.spans)
        {
            score *= INFLECTED;
        }
        let [phrase, rendering] = best.matches[0];
        if source.phrases.is_free_combination(phrase) {
            score *= COMBINATION;
        }
        if source.view.phrase(phrase) == target.view.phrase(rendering) {
            score *= ALIKE;
        }
        if self.has_identifier(best.matches[0]) {
            score *= IDENTIFIER;
        }
        Some(score)
    }

    /// Whether a phrase only says what kind of thing an identifier is, as *rsync command* does: a
    /// word in lower case is copied, and is no word of the other language.
    fn has_identifier(&self, [phrase, translation]: Match) -> bool {
        let [source, target] = self.sides;
        let is_copied = |at| {
            let word = source.view.spelling(source.view.id_at(at));
            let mut copies = translation
                .positions()
                .filter(|&at| target.view.word_at(at) == word);
            copies.any(|copy| {
                self.has_own_script[TARGET]
                    || !target.phrases.is_noun(copy) && !source.phrases.is_noun(at)
            })
        };
        phrase.len() > 1 && phrase.positions().any(is_copied)
    }

    /// Names and identifiers are copied into a translation. A plain word that both languages use as
    /// a noun, like French *partition*, is no copy, unless one of them has a script of its own.
    fn is_translated(&self, texts: &[String; 2]) -> bool {
        let [source, target] = texts.each_ref().map(|text| fold(text));
        let is_foreign =
            |side: usize| self.has_own_script[side] && !texts[side].contains(is_beyond_latin);
        let is_plain_word = |text: &String| text.chars().all(char::is_lowercase);
        !is_foreign(SOURCE)
            && !is_foreign(TARGET)
            && (source != target || texts.iter().any(is_plain_word))
    }
}

/// Whether most of a side's words are not in Latin letters.
fn has_own_script(side: &Side) -> bool {
    let (mut own, mut all) = (0, 0);
    for (word, count) in side
        .view
        .word_counts()
        .filter(|it| it.0.contains(char::is_alphabetic))
    {
        own += if word.contains(is_beyond_latin) {
            u64::from(count)
        } else {
            0
        };
        all += u64::from(count);
    }
    2 * own > all
}

fn is_beyond_latin(c: char) -> bool {
    c.is_alphabetic() && !matches!(c, 'A'..='\u{24f}' | '\u{1e00}'..='\u{1eff}')
}
