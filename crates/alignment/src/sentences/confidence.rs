//! How far to believe each bead of the path that a search has found.
//!
//! The search must put every sentence somewhere, so between unrelated texts it finds beads that
//! beat their rivals and still mean nothing. A bead's confidence is therefore its posterior among
//! its rivals, times the probability that it lies in related text at all.

use super::Bead;
use super::layout::Layout;
use super::length::{LengthRatio, Proportion};
use super::lexical::Evidence;
use super::meaning::TO_BE_BELIEVED;
use super::passes::{Passes, path};
use super::priors::Priors;
use super::search::Search;
use crate::sides::both;

/// The halves of a path take turns in runs of so many beads, since neighbours share their topic.
const RUN: usize = 16;
/// The probability that two documents begin related.
const AT_FIRST: f64 = 0.95;
/// The probability that related text gives way to unrelated text after a bead, or the reverse.
const SWITCH: f64 = 0.002;
/// The evidence of a bead that speaks for neither. Unrelated text has about −0.5 a bead.
const NEUTRAL: f64 = -0.1;
/// More evidence than this settles the matter, and would overflow.
const MAX_EVIDENCE: f64 = 20.0;

/// Sets each bead's confidence to its posterior among its rivals, and returns its evidence: the log
/// of how much likelier it is as a translation than by chance.
///
/// Cue pairs that were learned from a bead would vouch for it even in unrelated text. So if the
/// method `learns`, each half of the beads is judged by what the other half teaches.
pub(super) fn weigh(passes: &Passes, beads: &mut [Bead], learns: bool) -> Vec<f32> {
    let documents = &passes.documents;
    let sure = passes.sure(beads);
    let proportion = Proportion::new(passes.overall_ratio()).estimate(&sure, documents);
    let lengths = LengthRatio::fitted(proportion, documents);
    let layout = Layout::new(documents, &passes.borders, &sure);
    let priors = Priors::estimate(passes.without_copies(beads));
    let band = passes.near(&path(beads));
    let meaning = passes
        .meaning
        .as_ref()
        .map(|it| it.within(&band, TO_BE_BELIEVED));
    let taught_by = |teachers: &[&Bead]| {
        let of_text = (&lengths, Evidence::new(&passes.seekers(teachers), &band));
        let scorer = ((&layout, &meaning), passes.copies.over(documents, of_text));
        let (search, mut weighed) = (Search::new(&band, &priors, &scorer), beads.to_vec());
        search.weigh(&mut weighed);
        Vec::from_iter(
            weighed
                .iter()
                .map(|it| it.confidence)
                .zip(search.scores(beads)),
        )
    };
    let verdicts = match learns {
        true => both(|half| taught_by(&teachers_of(half, passes, beads))).into(),
        false => vec![taught_by(&[])],
    };
    let mut evidence = Vec::with_capacity(beads.len());
    for (number, bead) in beads.iter_mut().enumerate() {
        let (posterior, score) = verdicts[number / RUN % verdicts.len()][number];
        bead.confidence = posterior;
        evidence.push(score);
    }
    evidence
}

/// The beads that one half of a path is judged by: the sure ones of the other half.
fn teachers_of<'a>(half: usize, passes: &Passes, beads: &'a [Bead]) -> Vec<&'a Bead> {
    let other_half = beads.chunks(RUN).skip(1 - half).step_by(2);
    other_half.flat_map(|run| passes.sure(run)).collect()
}

/// For each bead of a pair of documents, the probability that it lies in related text: the
/// posterior of a hidden Markov model whose two states are related and unrelated.
pub(super) fn relatedness(evidence: &[f32]) -> Vec<f32> {
    let odds: Vec<f64> = evidence.iter().map(|&it| odds(it)).collect();
    let after_switch = |related: f64| related + SWITCH * (1.0 - 2.0 * related);
    let update = |related: f64, odds: f64| related * odds / (related * odds + 1.0 - related);

    // What each bead and those before it suggest.
    let mut prior = AT_FIRST;
    let mut related = Vec::with_capacity(odds.len());
    for &odds in &odds {
        prior = after_switch(*related.push_mut(update(prior, odds)));
    }
    // What the beads after each one add to that.
    let mut later = 0.5;
    for (related, &odds) in related.iter_mut().zip(&odds).rev() {
        *related = update(*related, later / (1.0 - later));
        later = after_switch(update(later, odds));
    }
    related.into_iter().map(|it| it as f32).collect()
}

/// How far to believe a bead of two documents of which only a small `share` is matched. Pages of
/// one site have their menus in common, and between those any two headings fit by place and length.
pub(super) fn in_context(evidence: f32, share: f32) -> f32 {
    /// The evidence that place and length can give.
    const OF_FORM: f32 = 4.0;
    let prior = (2.0 * share).min(1.0);
    let weight = prior * (evidence - OF_FORM).clamp(0.0, MAX_EVIDENCE as f32).exp();
    weight / (weight + (1.0 - prior))
}

fn odds(evidence: f32) -> f64 {
    (f64::from(evidence).clamp(-MAX_EVIDENCE, MAX_EVIDENCE) - NEUTRAL).exp()
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    /// The weight of one choice of states, in which bit `n` says that bead `n` is related.
    fn weight(states: usize, evidence: &[f32]) -> f64 {
        let is_related = |bead: usize| states >> bead & 1 == 1;
        let of_bead = |(bead, &evidence): (usize, &f32)| {
            let transition = match bead.checked_sub(1).map(is_related) {
                None if is_related(0) => AT_FIRST,
                None => 1.0 - AT_FIRST,
                Some(before) if before == is_related(bead) => 1.0 - SWITCH,
                Some(_) => SWITCH,
            };
            transition
                * if is_related(bead) {
                    odds(evidence)
                } else {
                    1.0
                }
        };
        evidence.iter().enumerate().map(of_bead).product()
    }

    proptest! {
        #![proptest_config(crate::testing::config())]

        #[test]
        fn relatedness_equals_listing_every_choice_of_states(evidence in vec(-25.0..25f32, 0..8)) {
            let choices = || (0..1 << evidence.len()).map(|it| (it, weight(it, &evidence)));
            let total: f64 = choices().map(|(_, weight)| weight).sum();
            for (bead, found) in relatedness(&evidence).into_iter().enumerate() {
                let with_bead = choices().filter(|(states, _)| states >> bead & 1 == 1);
                let expected = with_bead.map(|(_, weight)| weight).sum::<f64>() / total;
                prop_assert!((f64::from(found) - expected).abs() < 1e-4);
            }
        }
    }
}
