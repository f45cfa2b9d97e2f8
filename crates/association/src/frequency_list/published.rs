//! Frequency lists as they are published, with no header.

use std::collections::BTreeMap;

use lexometry_base::Text;

use super::{FrequencyList, read::count};
use crate::Result;

/// How many lines must have one layout for a file to be taken to have it.
const FIRST_LINES: usize = 20;
/// Shares are kept as counts in a corpus of this size.
const BILLION: f64 = 1e9;

/// From a line to its word and its count.
type Layout = for<'a> fn(&'a str) -> Option<(&'a str, &'a str)>;

const LAYOUTS: [(Layout, &str); 3] = [
    (
        leipzig,
        "a number, a word and its count, with tabs between them",
    ),
    (word_and_count, "a word, a space and its count"),
    (count_and_word, "a count, a space and a word"),
];

/// The Leipzig Corpora Collection's `-words.txt`. Its older files have the word twice.
fn leipzig(line: &str) -> Option<(&str, &str)> {
    let (number, rest) = line.split_once('\t')?;
    let (words, count) = rest.rsplit_once('\t')?;
    number.parse::<u64>().ok()?;
    Some((words.split('\t').next()?, count))
}

fn word_and_count(line: &str) -> Option<(&str, &str)> {
    let (word, count) = line.trim_matches(' ').rsplit_once(' ')?;
    let word = word.trim_end_matches(' ');
    (!word.contains([' ', '\t'])).then_some((word, count))
}

/// What `uniq -c` prints.
fn count_and_word(line: &str) -> Option<(&str, &str)> {
    word_and_count(line).map(|(count, word)| (word, count))
}

/// The list in a text that has one of these layouts, or is a JSON object of words and numbers.
pub(super) fn parse(text: &Text) -> Result<Option<FrequencyList>> {
    if let Ok(numbers) = serde_json::from_str::<BTreeMap<String, serde_json::Number>>(text.as_str())
    {
        let cells: Vec<_> = numbers
            .iter()
            .map(|(word, it)| (&**word, it.to_string()))
            .collect();
        return Ok(from_cells(
            cells.iter().map(|(word, cell)| (*word, &**cell)),
        ));
    }
    let lines = || text.lines().filter(|(_, line)| !line.trim().is_empty());
    let read = |layout: Layout, line| {
        layout(line).filter(|(_, cell)| cell.parse::<f64>().is_ok_and(f64::is_finite))
    };
    let fits = |&&(layout, _): &&(Layout, _)| {
        lines()
            .take(FIRST_LINES)
            .all(|(_, line)| read(layout, line).is_some())
    };
    let Some(&(layout, expected)) = LAYOUTS
        .iter()
        .find(fits)
        .filter(|_| lines().next().is_some())
    else {
        return Ok(None);
    };
    let problem = |number| {
        text.error(
            number,
            format!("expected {expected}, as in the lines above"),
        )
    };
    let cells = lines().map(|(number, line)| read(layout, line).ok_or_else(|| problem(number)));
    Ok(from_cells(cells.collect::<Result<Vec<_>>>()?.into_iter()))
}

fn from_cells<'a>(
    cells: impl Iterator<Item = (&'a str, &'a str)> + Clone,
) -> Option<FrequencyList> {
    from_shares(cells.clone()).or_else(|| {
        cells
            .map(|(word, cell)| Some((word, count(cell)?)))
            .collect()
    })
}

/// The list that these words make if their numbers are all shares of a corpus, as wordfreq's are.
pub(super) fn from_shares<'a>(
    cells: impl Iterator<Item = (&'a str, &'a str)>,
) -> Option<FrequencyList> {
    let entry = |(word, cell): (&'a str, &str)| {
        let share = cell
            .parse::<f64>()
            .ok()
            .filter(|share| *share > 0.0 && *share < 1.0)?;
        Some((word, (share * BILLION).round().max(1.0) as u64))
    };
    let mut list: FrequencyList = cells.map(entry).collect::<Option<_>>()?;
    list.total = list.total.max(BILLION as u64);
    (!list.is_empty()).then_some(list)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<FrequencyList> {
        FrequencyList::parse(&Text::new("list", text))
    }

    #[test]
    fn every_layout_gives_the_same_list() {
        let expected = FrequencyList::from_iter([("the", 70), ("\"", 9), ("1984", 2)]);
        for text in [
            "1\t\"\t9\n101\tthe\t70\n102\t1984\t2\n",
            "1\t\"\t\"\t9\r\n101\tthe\tthe\t70\r\n\r\n102\t1984\t1984\t2\r\n",
            "the 70\n\" 9\n1984 2\n",
            "     70 the\n      9 \"\n      2 1984\n",
            r#"{"the": 70, "\"": 9, "1984": 2}"#,
        ] {
            assert_eq!(read(text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn shares_are_counts_in_a_billion() {
        for text in [
            "word\tfrequency\nthe\t0.05\nnacelle\t2e-07\n",
            "the,0.05\nnacelle,2e-07\n",
            "the 0.05\nnacelle 2e-07\n",
            r#"{"the": 0.05, "nacelle": 2e-07}"#,
        ] {
            let list = read(text).unwrap();
            assert_eq!(
                (list.frequency("nacelle"), list.total()),
                (200, 1_000_000_000),
                "{text}"
            );
        }
    }

    #[test]
    fn a_line_that_breaks_the_layout_is_named() {
        let text = "word 1\n".repeat(FIRST_LINES) + "no count\n";
        let error = read(&text).unwrap_err().to_string();
        assert!(
            error.starts_with("list:21: expected a word, a space"),
            "{error}"
        );
    }
}
