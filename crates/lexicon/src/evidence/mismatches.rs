//! Entries between a whole and a part, which other entries show to be wrong.

use foldhash::HashMap;
use lexometry_alignment::sides::{SOURCE, TARGET, both};
use lexometry_language::{fold, is_cjk, is_han};

use super::TermPair;

/// A part of a term is also matched wherever the whole is. It is a translation by itself only if
/// the whole has less than this share of its count.
const MAX_NESTED: f64 = 0.6;

/// Where a term is paired with a phrase and with a part of it, keeps only one: *hard disk*–*disque*
/// gives way to *disk*–*disque*, and *card*–ネットワークカード to *network card*.
pub(super) fn without_mismatches(mut pairs: Vec<TermPair>) -> Vec<TermPair> {
    let folded: Vec<_> = pairs
        .iter()
        .map(|it| it.texts.each_ref().map(|text| fold(text).into_owned()))
        .collect();
    let by_text = both(|side| {
        let mut by_text: HashMap<&str, Vec<usize>> = HashMap::default();
        for (place, texts) in folded.iter().enumerate() {
            by_text.entry(&texts[side]).or_default().push(place);
        }
        by_text
    });
    let count = |place: usize| pairs[place].pairs.len() as f64;
    let gives_way = |place: usize, side: usize| {
        let own = &folded[place][1 - side];
        by_text[side][&*folded[place][side]].iter().any(|&rival| {
            let other = &folded[rival][1 - side];
            let share = if side == TARGET { MAX_NESTED } else { 1.0 };
            has_part(other, own) && count(rival) >= share * count(place)
                || has_part(own, other) && count(place) < share * count(rival)
        })
    };
    let is_sound = |place| !gives_way(place, SOURCE) && !gives_way(place, TARGET);
    let mut verdicts = Vec::from_iter((0..pairs.len()).map(is_sound)).into_iter();
    pairs.retain(|_| verdicts.next() == Some(true));
    pairs
}

/// Whether `whole` is `part` and a further word, and not just `part` with an ending.
fn has_part(whole: &str, part: &str) -> bool {
    /// With no space to go by, so many kana are taken for a word, and so is one Chinese character.
    const MIN_WORD: usize = 2;
    let is_unspaced_word = |rest: &str| {
        rest.contains(is_han) || rest.chars().filter(|&c| is_cjk(c)).count() >= MIN_WORD
    };
    let (after, before) = (whole.strip_prefix(part), whole.strip_suffix(part));
    after.is_some_and(|rest| rest.starts_with([' ', '-']) || is_unspaced_word(rest))
        || before.is_some_and(|rest| rest.ends_with([' ', '-', '\'']) || is_unspaced_word(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_and_its_part_do_not_share_a_translation() {
        let pair = |(source, target, count): (&str, &str, usize)| TermPair {
            texts: [source.into(), target.into()],
            pairs: (0..count).collect(),
            totals: [count; 2],
            score: 1.0,
        };
        let sound = [
            ("wizard", "ウィザード", 90),
            ("network card", "carte réseau", 7),
        ];
        let noise = [
            ("wizard", "テーブルウィザード", 2),
            ("form wizard", "ウィザード", 3),
            ("card", "carte réseau", 8),
        ];
        let kept = without_mismatches(sound.into_iter().chain(noise).map(pair).collect());
        let texts = |it: TermPair| it.texts;
        assert!(kept.into_iter().map(texts).eq(sound.map(pair).map(texts)));
    }
}
