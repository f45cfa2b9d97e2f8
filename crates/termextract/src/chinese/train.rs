//! Learning a segmenter from raw text.

use foldhash::{HashMap, HashSet};
use lexometry_association::Branching;
use lexometry_base::Monitor;
use lexometry_corpus_index::{Case, Span, View};
use lexometry_language::{BestPath, is_han};
use rayon::prelude::*;

use super::{
    NUMERALS, Segmenter, han_corpus,
    lattice::{Lattice, MAX_LEN, MIN_JOB},
    places::Places,
    segmenter::LONGEST_WORD,
};
use crate::Result;

/// Particles, prepositions and the like, which are nearly always words by themselves, however often
/// they stand beside the same character.
const FUNCTION_CHARACTERS: &str =
    "的了在是和与與也又都就把被将將对對从從向为為而或及等不这這有他她我你们們之于於以";

/// What each character of a listed word adds to its score.
const LISTED: f32 = 2.5;
/// The weight of the logarithm of how often the last cut made a string a word.
const RECURRENCE: f32 = 0.3;
/// How often the text is cut again after the first time.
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
    /// The score of each string in that cut.
    scores: Vec<f32>,
}

impl SegmenterTrainer {
    /// A trainer with no word list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds known words, of which those in Han characters are used.
    pub fn words(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let usable = |word: &String| {
            (2..=LONGEST_WORD).contains(&word.chars().count()) && word.chars().all(is_han)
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
        let learned = self.learn(&view.into())?;
        Ok(Segmenter::from_words(self.vocabulary(&learned)))
    }

    pub(super) fn learn(&self, view: &View) -> Result<Learned> {
        self.progress.report("learning words", 0, ROUNDS + 1)?;
        let view = han_corpus(view)?.view().case(Case::Written);
        let lattice = Lattice::new(&view);
        let priors = self.priors(&view, &lattice);
        let mut counts = cut(&view, &lattice, &priors);
        let mut scores = Vec::new();
        for round in 1..=ROUNDS {
            self.progress.report("learning words", round, ROUNDS + 1)?;
            rescore(&view, &lattice.strings, &priors, &counts, &mut scores);
            counts = cut(&view, &lattice, &scores);
        }
        Ok(Learned {
            view,
            lattice,
            counts,
            scores,
        })
    }

    /// The words of the last cut, all single characters and the listed words, with their scores, in
    /// order.
    fn vocabulary(&self, learned: &Learned) -> Vec<(String, f32)> {
        let mut words = HashMap::<String, f32>::default();
        for (number, string) in learned.lattice.strings.iter().enumerate() {
            if learned.counts[number] > 0 || string.example.len() == 1 {
                words.insert(
                    learned.view.corpus().text(string.example),
                    learned.scores[number],
                );
            }
        }
        // A listed word that the text did not confirm must still beat its characters.
        for word in &self.words {
            let score = |c: char| words.get(&*c.to_string()).copied().unwrap_or(0.0);
            let alone: f32 = word.chars().map(score).sum();
            let bonus = LISTED * (word.chars().count() - 1) as f32;
            words.entry(word.clone()).or_insert(alone + bonus);
        }
        let mut words: Vec<_> = words.into_iter().collect();
        words.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        words
    }

    /// The lattice's scores, with what is known beforehand.
    fn priors(&self, view: &View, lattice: &Lattice) -> Vec<f32> {
        let stream = view.stream();
        let among = |set: &str| -> Vec<bool> {
            let characters = view.vocabulary().iter();
            characters
                .map(|(_, character)| set.contains(character))
                .collect()
        };
        let is_function = among(FUNCTION_CHARACTERS);
        let is_numeral = among(NUMERALS);

        // A function character costs a longer string 1, and a number gains 1 for each character
        // after its first.
        let mut priors = lattice.scores();
        let jobs = priors.par_iter_mut().zip(&lattice.strings);
        jobs.with_min_len(MIN_JOB).for_each(|(prior, string)| {
            let len = string.example.len();
            let mut ids = stream.ids(string.example);
            if len > 1 {
                *prior -= ids.clone().filter(|id| is_function[id.index()]).count() as f32;
                if ids.all(|id| is_numeral[id.index()]) {
                    *prior += (len - 1) as f32;
                }
            }
        });

        for word in &self.words {
            let len = word.chars().count();
            if len > MAX_LEN {
                continue;
            }
            let found = view.index().phrase(word.chars().map(String::from));
            if found.frequency() > 0 {
                priors[lattice.number(found.example().start, len)] += LISTED * len as f32;
            }
        }
        priors
    }
}

/// Fills `scores` from the priors, and from how often the last cut made each string a word.
fn rescore(
    view: &View,
    strings: &[Branching],
    priors: &[f32],
    counts: &[u32],
    scores: &mut Vec<f32>,
) {
    let stream = view.stream();
    let places = Places::new(view, strings, counts);
    let score = |(string, &prior, &count): (&Branching, &f32, &u32)| {
        let len = string.example.len();
        let recurrence = if len > 1 && count > 1 {
            RECURRENCE * (count as f32).ln()
        } else {
            0.0
        };
        prior + places.score(stream.ids(string.example), len) + recurrence
    };
    let jobs = (strings, priors, counts).into_par_iter();
    jobs.with_min_len(MIN_JOB)
        .map(score)
        .collect_into_vec(scores);
}

/// How often each string is a word on the best paths.
pub(super) fn cut(view: &View, lattice: &Lattice, scores: &[f32]) -> Vec<u32> {
    let cut_part = |part: Span| {
        let mut chosen = Vec::new();
        let mut path = BestPath::new(0.0);
        for run in view.corpus().sentences_in(part) {
            let number = |start: usize, len| lattice.number(run.start + start as u32, len);
            let offer_words = |start: usize, offer: &mut dyn FnMut(usize, f32)| {
                let longest = MAX_LEN.min(run.len() - start);
                for len in 1..longest + 1 {
                    offer(len, scores[number(start, len)]);
                }
            };
            path.cut(run.len(), offer_words, |word| {
                chosen.push(number(word.start, word.len()) as u32)
            });
        }
        chosen
    };
    let parts: Vec<Vec<u32>> = view.parts().into_par_iter().map(cut_part).collect();
    let mut counts = vec![0; scores.len()];
    for &string in parts.iter().flatten() {
        counts[string as usize] += 1;
    }
    counts
}
