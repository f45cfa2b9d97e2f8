//! Learning a segmenter from raw text.

use foldhash::{HashMap, HashSet};
use lexometry_association::Branching;
use lexometry_corpus_index::{Case, Monitor, Span, View, is_han};
use rayon::prelude::*;

use super::{
    Segmenter, han_corpus,
    lattice::{Lattice, MAX_LEN, best_path},
    segmenter::Model,
};
use crate::Result;

/// Particles, prepositions and the like, which are nearly always words by themselves, however often
/// they stand beside the same character.
const FUNCTION_CHARACTERS: &str =
    "的了在是和与與也又都就把被将將对對从從向为為而或及等不这這有他她我你们們之于於以";
const NUMERALS: &str = "〇零一二三四五六七八九十百千万萬亿億两兩";

/// What each character of a listed word adds to its score.
const LISTED: f32 = 2.5;
/// The weight of the logarithm of how often the last cut made a string a word.
const RECURRENCE: f32 = 0.3;
const ROUNDS: usize = 3;

/// Learns a [`Segmenter`] from raw text, and from a word list if there is one.
///
/// The first cut follows branching entropy and mutual information. Later rounds learn from the last
/// cut how readily each character begins, continues, ends or is a word, and how often each string
/// is one.
#[derive(Clone, Debug, Default)]
pub struct SegmenterTrainer {
    words: HashSet<String>,
    progress: Monitor,
}

/// What training ends with.
pub(super) struct Learned {
    pub view: View,
    pub lattice: Lattice,
    /// How often each string of the lattice was cut as a word.
    pub counts: Vec<u32>,
    model: Model,
}

impl SegmenterTrainer {
    /// A trainer with no word list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds known words, of which those in Han characters are used.
    pub fn words(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let usable = |word: &String| {
            (2..=Model::LONGEST_WORD).contains(&word.chars().count()) && word.chars().all(is_han)
        };
        self.words.extend(
            words
                .into_iter()
                .map(|word| word.as_ref().trim().to_owned())
                .filter(usable),
        );
        self
    }

    /// Reports progress, and may cancel the work.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        Self {
            progress: progress.into(),
            ..self
        }
    }

    /// Learns from the Han characters of a corpus or view, however that is tokenised.
    pub fn train(&self, view: impl Into<View>) -> Result<Segmenter> {
        Ok(Segmenter::from_model(self.learn(&view.into())?.model))
    }

    pub(super) fn learn(&self, view: &View) -> Result<Learned> {
        self.progress.report("learning words", 0, ROUNDS + 1)?;
        let view = han_corpus(view)?.view().case(Case::Written);
        let lattice = Lattice::new(&view);
        let (stream, priors) = (view.stream(), self.priors(&view, &lattice));
        let (mut counts, mut scores) = (cut(&view, &lattice, &priors), Vec::new());
        for round in 1..=ROUNDS {
            self.progress.report("learning words", round, ROUNDS + 1)?;
            let places = place_scores(&view, &lattice, &counts);
            let rescore = |((string, &count), prior): ((&Branching, &u32), &f32)| {
                let (len, characters) =
                    (string.example.len(), stream.ids(string.example).enumerate());
                let spelling: f32 = characters
                    .map(|(index, id)| places[id.index()][place(index, len)])
                    .sum();
                prior
                    + spelling
                    + if len > 1 && count > 1 {
                        RECURRENCE * (count as f32).ln()
                    } else {
                        0.0
                    }
            };
            let strings = lattice.strings.par_iter().zip(&counts).zip(&priors);
            strings
                .with_min_len(1 << 12)
                .map(rescore)
                .collect_into_vec(&mut scores);
            counts = cut(&view, &lattice, &scores);
        }

        let chosen = lattice
            .strings
            .iter()
            .zip(&counts)
            .zip(&scores)
            .filter(|((string, count), _)| **count > 0 || string.example.len() == 1);
        let mut words: HashMap<String, f32> = chosen
            .map(|((string, _), &score)| (view.corpus().text(string.example), score))
            .collect();
        // A listed word that the text did not confirm must still beat its characters.
        for word in &self.words {
            let alone: f32 = word
                .chars()
                .map(|c| words.get(&*c.to_string()).copied().unwrap_or(0.0))
                .sum();
            let bonus = LISTED * (word.chars().count() - 1) as f32;
            words.entry(word.clone()).or_insert(alone + bonus);
        }
        let mut words: Vec<_> = words.into_iter().collect();
        words.sort_unstable_by(|a, b| a.0.cmp(&b.0));

        Ok(Learned {
            view,
            lattice,
            counts,
            model: Model { words },
        })
    }

    /// The lattice's scores, with what is known beforehand.
    fn priors(&self, view: &View, lattice: &Lattice) -> Vec<f32> {
        let stream = view.stream();
        let among = |set: &str| {
            view.vocabulary()
                .iter()
                .map(|(_, character)| set.contains(character))
                .collect::<Vec<_>>()
        };
        let (is_function, is_numeral) = (among(FUNCTION_CHARACTERS), among(NUMERALS));
        let mut priors = lattice.scores.clone();

        priors
            .par_iter_mut()
            .zip(&lattice.strings)
            .with_min_len(1 << 12)
            .for_each(|(prior, string)| {
                let (len, ids) = (string.example.len(), stream.ids(string.example));
                if len > 1 {
                    *prior -= ids.clone().filter(|id| is_function[id.index()]).count() as f32;
                    *prior += (len - 1) as f32
                        * f32::from(ids.into_iter().all(|id| is_numeral[id.index()]));
                }
            });
        for word in self
            .words
            .iter()
            .filter(|word| word.chars().count() <= MAX_LEN)
        {
            let found = view.index().phrase(word.chars().map(String::from));
            if found.frequency() > 0 {
                priors[lattice.number(found.example().start, found.phrase_len())] +=
                    LISTED * found.phrase_len() as f32;
            }
        }
        priors
    }
}

/// How often each string is a word on the best paths.
fn cut(view: &View, lattice: &Lattice, scores: &[f32]) -> Vec<u32> {
    let cut_part = |part: Span| {
        let (mut chosen, mut best) = (Vec::new(), Vec::new());
        for run in view.corpus().sentences_in(part) {
            let number = |start: usize, len| lattice.number(run.start + start as u32, len);
            let words = |start, offer: &mut dyn FnMut(usize, f32)| {
                (1..=MAX_LEN.min(run.len() - start))
                    .for_each(|len| offer(len, scores[number(start, len)]))
            };
            best_path(run.len(), &mut best, words, |start, len| {
                chosen.push(number(start, len) as u32)
            });
        }
        chosen
    };
    let mut counts = vec![0; scores.len()];
    view.parts()
        .into_par_iter()
        .map(cut_part)
        .collect::<Vec<_>>()
        .iter()
        .flatten()
        .for_each(|&string| counts[string as usize] += 1);
    counts
}

/// A character is a word alone, or begins, continues or ends one.
fn place(index: usize, len: usize) -> usize {
    match index {
        _ if len == 1 => 0,
        0 => 1,
        _ if index + 1 < len => 2,
        _ => 3,
    }
}

/// For each character, the log-probability of each place.
///
/// Counts are damped, so what matters is in how many words a character has a place, and a frequent
/// mistake does not confirm itself. A character is only one word alone however long the text, so
/// those counts are scaled to a fixed share of the longer words'.
fn place_scores(view: &View, lattice: &Lattice, counts: &[u32]) -> Vec<[f32; 4]> {
    const DAMPING: [f32; 4] = [0.5, 0.2, 0.2, 0.2];
    const ALONE: f32 = 0.15;
    let (mut places, mut totals) = (vec![[0f32; 4]; view.vocabulary().len()], [1f32; 4]);
    for (string, &count) in lattice
        .strings
        .iter()
        .zip(counts)
        .filter(|(_, count)| **count > 0)
    {
        for (index, id) in view.ids(string.example).enumerate() {
            let place = place(index, string.example.len());
            let weight = (count as f32).powf(DAMPING[place]);
            places[id.index()][place] += weight;
            totals[place] += weight;
        }
    }
    let scale = ALONE * totals[1] / totals[0];
    totals[0] *= scale;
    let usual = totals.map(|total| total / totals.iter().sum::<f32>());
    let smoothed = |mut own: [f32; 4]| {
        own[0] *= scale;
        std::array::from_fn(|place| {
            ((own[place] + usual[place]) / (own.iter().sum::<f32>() + 1.0)).ln()
        })
    };
    places.into_iter().map(smoothed).collect()
}
