//! Links that a more frequent one shows to be wrong.

use foldhash::HashMap;
use lexometry_alignment::sides::both;
use lexometry_language::{fold, is_cjk};

use super::KeywordLink;

/// Drops two kinds of link where one twice as frequent shows the real translation: copies, such as
/// *file*–*file*, and rare links between a part and a whole, such as *wizard*–テーブルウィザード.
pub(super) fn without_mismatches(links: &[KeywordLink]) -> Vec<KeywordLink> {
    const RARE: u32 = 3;
    let by_keyword = both(|side| {
        let mut by_keyword: HashMap<&str, Vec<&KeywordLink>> = HashMap::default();
        for link in links {
            by_keyword
                .entry(link.keywords()[side])
                .or_default()
                .push(link);
        }
        by_keyword
    });
    let is_mismatch = |link: &KeywordLink, side: usize| {
        let (keyword, own) = (link.keywords()[side], link.keywords()[1 - side]);
        let mut rivals = by_keyword[side][keyword]
            .iter()
            .filter(|rival| rival.frequency / 2 >= link.frequency);
        rivals.any(|rival| {
            let other = rival.keywords()[1 - side];
            let is_partial =
                link.frequency <= RARE && (has_part(own, other) || has_part(other, own));
            is_partial || fold(own) == fold(keyword)
        })
    };
    let is_sound = |link: &&KeywordLink| !is_mismatch(link, 0) && !is_mismatch(link, 1);
    links.iter().filter(is_sound).cloned().collect()
}

/// Whether `whole` is `part` and a further word, and not just `part` with an ending.
fn has_part(whole: &str, part: &str) -> bool {
    /// With no space to go by, so many Chinese or Japanese characters are taken for a word.
    const MIN_WORD: usize = 2;
    let is_unspaced_word = |rest: &str| rest.chars().filter(|&c| is_cjk(c)).count() >= MIN_WORD;
    let (after, before) = (whole.strip_prefix(part), whole.strip_suffix(part));
    after.is_some_and(|rest| rest.starts_with(' ') || is_unspaced_word(rest))
        || before.is_some_and(|rest| rest.ends_with(' ') || is_unspaced_word(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_and_rare_parts_give_way_to_the_usual_translation() {
        let link = |(source, target, frequency)| KeywordLink::new(source, target, frequency);
        let sound = [
            ("wizard", "ウィザード", 90),
            ("wizards", "ウィザード", 2),
            ("PDF", "PDF", 9),
        ]
        .map(link);
        let noise = [
            ("wizard", "Wizard", 9),
            ("wizard", "テーブルウィザード", 2),
            ("form wizard", "ウィザード", 1),
        ]
        .map(link);
        assert_eq!(without_mismatches(&[sound.clone(), noise].concat()), sound);
    }
}
