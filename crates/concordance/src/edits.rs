//! Weighted edit distance, after Wagner and Fischer.

use lexometry_base::check;
use serde::{Deserialize, Serialize};

use crate::{MAX_DISTANCE, Result};

/// How far a hit may be from a fuzzy query, and what each edit costs.
///
/// By default the distance counts characters: edits inside words, plus a token's length for
/// inserting or deleting the whole of it. An insertion is something that the corpus has and the
/// query lacks.
///
/// ```
/// # use lexometry_concordance::{Fuzzy, Query};
/// # use lexometry_corpus_index::Corpus;
/// let corpus = Corpus::from_segments(["It is neccessary."])?;
/// let hits = Query::fuzzy("necessary", Fuzzy::new(2).replacement(2))?.find(&corpus)?;
/// assert_eq!(hits.hits()[0].distance, 1);
/// # Ok::<(), lexometry_concordance::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fuzzy {
    pub(crate) distance: usize,
    pub(crate) by_tokens: bool,
    insertion: usize,
    deletion: usize,
    pub(crate) replacement: usize,
}

/// One step from a fuzzy query to a hit, on characters or whole tokens.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edit {
    /// Both have this.
    Keep(String),
    /// Only the hit has this.
    Insert(String),
    /// Only the query has this.
    Delete(String),
    /// The query has the first, and the hit the second.
    Replace(String, String),
}

impl Fuzzy {
    /// At most this distance, with every edit costing 1.
    pub fn new(distance: u16) -> Self {
        Self {
            distance: distance.into(),
            by_tokens: false,
            insertion: 1,
            deletion: 1,
            replacement: 1,
        }
    }

    /// Counts whole tokens instead of characters.
    pub fn by_tokens(self, by_tokens: bool) -> Self {
        Self { by_tokens, ..self }
    }

    /// The cost of an insertion.
    pub fn insertion(self, weight: u16) -> Self {
        Self {
            insertion: weight.into(),
            ..self
        }
    }

    /// The cost of a deletion.
    pub fn deletion(self, weight: u16) -> Self {
        Self {
            deletion: weight.into(),
            ..self
        }
    }

    /// The cost of a replacement.
    pub fn replacement(self, weight: u16) -> Self {
        Self {
            replacement: weight.into(),
            ..self
        }
    }

    pub(crate) fn check(self) -> Result<()> {
        let cheapest = self.insertion.min(self.deletion).min(self.replacement);
        check::that(cheapest > 0, "a fuzzy weight", cheapest, "1 or more")?;
        check::limit("edits in a fuzzy query", self.edits(), MAX_DISTANCE)
    }

    /// The most edits that a hit can have.
    pub(crate) fn edits(self) -> usize {
        self.distance / self.insertion.min(self.deletion).min(self.replacement)
    }

    /// A token's length in the unit of the distance.
    pub(crate) fn len(self, word: &str) -> usize {
        if self.by_tokens {
            1
        } else {
            word.chars().count().max(1)
        }
    }

    pub(crate) fn cost_of_deleting(self, word: &str) -> usize {
        self.deletion * self.len(word)
    }

    pub(crate) fn cost_of_inserting(self, word: &str) -> usize {
        self.insertion * self.len(word)
    }

    /// The distance from one word to another, if it is within reach. `row` is scratch space.
    pub(crate) fn word_distance(
        self,
        query: &[char],
        word: &str,
        row: &mut Vec<usize>,
    ) -> Option<usize> {
        if word.chars().count().abs_diff(query.len()) > self.edits() {
            return None;
        }
        let deletion = |_| self.deletion;
        first_row(row, query.len(), deletion);
        let in_reach = |c: char| {
            next_row(row, self.insertion, deletion, |i| {
                self.replacing(&query[i], &c)
            }) <= self.distance
        };
        word.chars()
            .all(in_reach)
            .then(|| row[query.len()])
            .filter(|&distance| distance <= self.distance)
    }

    fn replacing<T: PartialEq>(self, old: &T, new: &T) -> usize {
        if old == new { 0 } else { self.replacement }
    }

    /// Puts a hit's written forms in place of its keys. `tokens` has both for each token.
    pub(crate) fn respell<'a>(
        self,
        edits: &mut [Edit],
        tokens: impl Iterator<Item = (&'a str, &'a str)>,
    ) {
        let mut parts = tokens.flat_map(|(key, written)| {
            if self.by_tokens {
                return vec![written.to_owned()];
            }
            let same_letters = key.chars().count() == written.chars().count();
            (if same_letters { written } else { key })
                .chars()
                .map(String::from)
                .collect()
        });
        for edit in edits {
            if let Edit::Keep(text) | Edit::Insert(text) | Edit::Replace(_, text) = edit {
                // A whole token may be inserted where the other edits are of characters.
                let count = if self.by_tokens {
                    1
                } else {
                    text.chars().count()
                };
                *text = parts.by_ref().take(count).collect();
            }
        }
    }

    /// The cheapest edits from the tokens of a query to those of a hit.
    pub(crate) fn edit_path(self, query: &[&str], hit: &[&str]) -> Vec<Edit> {
        let letters = |word: &str| word.chars().map(String::from).collect::<Vec<_>>();
        let inside = |old: &str, new: &str| {
            let (old, new) = (letters(old), letters(new));
            cheapest_path(
                &old,
                &new,
                |_| self.insertion,
                |_| self.deletion,
                |a, b| self.replacing(a, b),
            )
        };
        let replacing = |old: &&str, new: &&str| {
            if self.by_tokens {
                self.replacing(old, new)
            } else {
                inside(old, new).0
            }
        };
        let (_, path) = cheapest_path(
            query,
            hit,
            |it| self.cost_of_inserting(it),
            |it| self.cost_of_deleting(it),
            replacing,
        );
        let refine = |edit| match edit {
            Edit::Replace(old, new) if !self.by_tokens => inside(&old, &new).1,
            whole => vec![whole],
        };
        path.into_iter().flat_map(refine).collect()
    }
}

/// The distances from each prefix of a query of `len` items to nothing.
pub(crate) fn first_row(row: &mut Vec<usize>, len: usize, deletion: impl Fn(usize) -> usize) {
    row.clear();
    row.push(0);
    (0..len).for_each(|item| row.push(row[item] + deletion(item)));
}

/// Moves the distances on by one item of the text, and returns the smallest.
#[inline]
pub(crate) fn next_row(
    row: &mut [usize],
    insertion: usize,
    deletion: impl Fn(usize) -> usize,
    replacement: impl Fn(usize) -> usize,
) -> usize {
    let mut diagonal = row[0];
    row[0] += insertion;
    let mut smallest = row[0];
    for item in 0..row.len() - 1 {
        let best = (diagonal + replacement(item))
            .min(row[item + 1] + insertion)
            .min(row[item] + deletion(item));
        diagonal = std::mem::replace(&mut row[item + 1], best);
        smallest = smallest.min(best);
    }
    smallest
}

/// For each prefix of `new`, its distances from each prefix of `old`.
fn distances<T>(
    old: &[T],
    new: &[T],
    insertion: impl Fn(&T) -> usize,
    deletion: impl Fn(&T) -> usize,
    replacement: impl Fn(&T, &T) -> usize,
) -> Vec<Vec<usize>> {
    let (mut row, deleting) = (Vec::new(), |i| deletion(&old[i]));
    first_row(&mut row, old.len(), deleting);
    let mut rows = vec![row.clone()];
    for item in new {
        let replacing = |i| replacement(&old[i], item);
        next_row(&mut row, insertion(item), deleting, replacing);
        rows.push(row.clone());
    }
    rows
}

fn cheapest_path<T: AsRef<str>>(
    old: &[T],
    new: &[T],
    insertion: impl Fn(&T) -> usize,
    deletion: impl Fn(&T) -> usize,
    replacement: impl Fn(&T, &T) -> usize,
) -> (usize, Vec<Edit>) {
    let rows = distances(old, new, &insertion, deletion, &replacement);
    let text = |item: &T| item.as_ref().to_owned();
    let (mut i, mut j, mut path) = (old.len(), new.len(), Vec::new());
    while i + j > 0 {
        if i > 0
            && j > 0
            && rows[j][i] == rows[j - 1][i - 1] + replacement(&old[i - 1], &new[j - 1])
        {
            (i, j) = (i - 1, j - 1);
            let (old, new) = (text(&old[i]), text(&new[j]));
            path.push(if old == new {
                Edit::Keep(old)
            } else {
                Edit::Replace(old, new)
            });
        } else if j > 0 && rows[j][i] == rows[j - 1][i] + insertion(&new[j - 1]) {
            j -= 1;
            path.push(Edit::Insert(text(&new[j])));
        } else {
            i -= 1;
            path.push(Edit::Delete(text(&old[i])));
        }
    }
    path.reverse();
    (rows[new.len()][old.len()], path)
}
