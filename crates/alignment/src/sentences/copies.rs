//! Text that the translator left as it was. It must be matched with its original, and must teach
//! nothing about how the languages differ.

use std::ops::Range;

use foldhash::HashMap;
use lexometry_base::Rows;

use super::Bead;
use super::band::Cell;
use super::document::{Document, Start};
use super::search::Scorer;

/// Fewer bytes of letters may be alike by chance, unless they are a whole paragraph.
const TELLING: usize = 24;
/// The least score of a bead whose sides are the same.
const COPY_SCORE: f32 = 8.0;
/// The least score of two sentences that begin or end alike.
const PARTIAL_SCORE: f32 = 4.0;

pub(super) struct Copies {
    /// For each side and sentence.
    likeness: [Vec<Likeness>; 2],
    /// The sentences that are copies, where that is unambiguous. They are in the source's order.
    pub(super) twins: Vec<Cell>,
}

/// How much of a sentence the document opposite has too.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Likeness {
    None,
    /// Its opening or its ending.
    Partial,
    Whole,
}

/// What is compared: for each span of sentences, some of its letters.
type Keyed<'a> = Vec<(&'a [u8], Range<usize>)>;

impl Copies {
    /// Looks within each pair of documents.
    pub(super) fn find(documents: &[Document; 2], borders: &[Cell]) -> Self {
        let mut copies = Self {
            likeness: documents
                .each_ref()
                .map(|it| vec![Likeness::None; it.len()]),
            twins: Vec::new(),
        };
        for &[first, end] in borders.array_windows() {
            let keyed = |keys: fn(&Document, Range<usize>) -> Keyed| {
                [0, 1].map(|side| keys(&documents[side], first[side]..end[side]))
            };
            copies.mark(keyed(ends), Likeness::Partial);
            copies.mark(keyed(wholes), Likeness::Whole);
        }
        copies.twins.sort_unstable();
        copies.twins.dedup_by_key(|twin| twin[0]);
        copies
    }

    fn mark(&mut self, keyed: [Keyed; 2], likeness: Likeness) {
        let mut counts = HashMap::<&[u8], ([usize; 2], Cell)>::default();
        let shorter = usize::from(keyed[1].len() < keyed[0].len());
        counts.extend(
            keyed[shorter]
                .iter()
                .map(|(key, _)| (*key, Default::default())),
        );
        for side in [0, 1] {
            for (key, sentences) in &keyed[side] {
                if let Some((count, place)) = counts.get_mut(key) {
                    count[side] += 1;
                    place[side] = sentences.start;
                }
            }
        }
        counts.retain(|_, (count, _)| !count.contains(&0));
        for side in [0, 1] {
            for (_, sentences) in keyed[side].iter().filter(|it| counts.contains_key(it.0)) {
                self.likeness[side][sentences.clone()].fill(likeness);
            }
        }
        let is_twin = |(key, (count, _)): &(&[u8], ([usize; 2], Cell))| {
            likeness == Likeness::Whole && *count == [1, 1] && key.len() >= TELLING
        };
        self.twins.extend(
            counts
                .into_iter()
                .filter(is_twin)
                .map(|(_, (_, place))| place),
        );
    }

    /// Takes the cues out of long copies, and gives them the lengths that translations would have.
    pub(super) fn disguise(&self, documents: &mut [Document; 2]) {
        /// How many sentences a ratio of one counts as.
        const GUESS_WEIGHT: f32 = 2.0;
        let is_copy = |side: usize, document: &Document, at: usize| {
            self.likeness[side][at] == Likeness::Whole && document.letters[at].len() >= TELLING
        };
        let guess = GUESS_WEIGHT * documents[0].mean_characters();
        let means = [0, 1].map(|side| {
            let document = &documents[side];
            let rest = (0..document.len()).filter(|&at| !is_copy(side, document, at));
            let characters: f32 = rest.clone().map(|at| document.length(at)).sum();
            (characters + guess) / (rest.count() as f32 + GUESS_WEIGHT)
        });
        for (side, document) in documents.iter_mut().enumerate() {
            let (mut lengths, mut cues) = (Document::new(), Rows::new());
            for at in 0..document.len() {
                let is_copy = is_copy(side, document, at);
                let scale = if is_copy { means[side] / means[0] } else { 1.0 };
                lengths.push_length(scale * document.length(at));
                cues.push(document.cues[at].iter().copied().filter(|_| !is_copy));
            }
            (document.offsets, document.cues) = (lengths.offsets, cues);
        }
    }

    /// Whether a bead's sides are wholly or partly the same.
    pub(super) fn holds(&self, documents: &[Document; 2], bead: &Bead) -> bool {
        self.least_score(documents, bead.end(), bead.shape())
            .is_some()
    }

    #[inline(always)]
    fn least_score(&self, documents: &[Document; 2], end: Cell, shape: [usize; 2]) -> Option<f32> {
        let may_be_alike =
            |side: usize| shape[side] > 0 && self.likeness[side][end[side] - 1] > Likeness::None;
        if !(may_be_alike(0) && may_be_alike(1)) {
            return None;
        }
        let [source, target] =
            [0, 1].map(|side| documents[side].letters_of(end[side] - shape[side]..end[side]));
        if source == target {
            return Some(COPY_SCORE);
        }
        let [source, target] = [edges(source)?, edges(target)?];
        (shape == [1, 1] && (source[0] == target[0] || source[1] == target[1]))
            .then_some(PARTIAL_SCORE)
    }

    /// Another scorer, with its verdict on copies overruled.
    pub(super) fn over<'a, S: Scorer>(
        &'a self,
        documents: &'a [Document; 2],
        scorer: S,
    ) -> impl Scorer {
        Overruled {
            copies: self,
            documents,
            scorer,
        }
    }
}

struct Overruled<'a, S> {
    copies: &'a Copies,
    documents: &'a [Document; 2],
    scorer: S,
}

impl<S: Scorer> Scorer for Overruled<'_, S> {
    #[inline(always)]
    fn score(&self, end: Cell, shape: [usize; 2]) -> f32 {
        let score = self.scorer.score(end, shape);
        self.copies
            .least_score(self.documents, end, shape)
            .map_or(score, |least| score.max(least))
    }
}

/// The opening and the ending of a long enough text.
fn edges(letters: &[u8]) -> Option<[&[u8]; 2]> {
    Some([letters.get(..TELLING)?, &letters[letters.len() - TELLING..]])
}

fn ends(document: &Document, sentences: Range<usize>) -> Keyed<'_> {
    let keys = |at: usize| {
        edges(&document.letters[at])
            .into_iter()
            .flatten()
            .map(move |key| (key, at..at + 1))
    };
    sentences.flat_map(keys).collect()
}

/// Paragraphs, since two languages may split the same text differently, and long sentences.
fn wholes(document: &Document, sentences: Range<usize>) -> Keyed<'_> {
    let mut keyed = Keyed::new();
    let mut start = sentences.start;
    for paragraph in document.starts[sentences].chunk_by(|_, &next| next == Start::Sentence) {
        let paragraph = start..start + paragraph.len();
        start = paragraph.end;
        let long = |&at: &usize| paragraph.len() > 1 && document.letters[at].len() >= TELLING;
        keyed.extend(
            paragraph
                .clone()
                .filter(long)
                .map(|at| (&document.letters[at], at..at + 1)),
        );
        keyed.push((document.letters_of(paragraph.clone()), paragraph));
    }
    keyed.retain(|(letters, _)| !letters.is_empty());
    keyed
}
