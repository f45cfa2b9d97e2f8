//! Putting a corpus's words into classes.

use lexometry_base::{Monitor, check};
use lexometry_corpus_index::Collection;

use crate::{
    Contexts, Hierarchy, KMeans, Linkage, Points, Result, Start, WordClasses,
    brown::{Brown, MAX_CLASSES},
    labels::{check_clusters, renumber},
    spelling::Cues,
    text::{EDGE, RankedText},
};

/// The most occurrences that spelling may count as.
const MAX_SPELLING: usize = 100;
/// The lengths that a word's shape and its ending have beside a context vector of length 1.
const CUE_LENGTHS: [f32; 2] = [0.3, 0.15];
/// The iterations of k-means that make the draft.
const DRAFT_ITERATIONS: usize = 5;
/// And those that make the classes. Later ones move only rare words between like classes.
const ITERATIONS: usize = 25;

/// After the drafted classes come the edge of a segment, and the words that are too rare.
const FURTHER_CLASSES: usize = 2;

/// How word classes are found. See [`WordClusterer`] for an example.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Maximises the mutual information of adjacent classes, by merging (Brown et al. 1992) and
    /// then exchanging words (Kneser and Ney 1993). It gives a tree, and allows 4,096 classes.
    #[default]
    Brown,
    /// [`KMeans`] on context vectors, each weighing as much as its word is frequent.
    KMeans,
    /// The same, started by [`Start::Splitting`].
    Lbg,
    /// A [`Hierarchy`] of context vectors, cut at the number of classes. It gives a tree.
    Hierarchy(Linkage),
}

/// Groups words that occur in like contexts.
///
/// ```
/// use lexometry_clustering::{Method, WordClusterer};
/// use lexometry_corpus_index::Corpus;
///
/// let corpus = Corpus::from_segments(["on monday at ten", "on friday at six"])?;
/// let classes = WordClusterer::new(4).method(Method::Lbg).cluster(&corpus)?;
/// assert_eq!(classes.class_of("monday"), classes.class_of("friday"));
/// # Ok::<(), lexometry_clustering::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct WordClusterer {
    classes: usize,
    method: Method,
    min_frequency: usize,
    spelling: u32,
    passes: usize,
    contexts: Contexts,
    draft: bool,
    seed: u64,
    monitor: Monitor,
}

impl WordClusterer {
    /// Looks for this many classes.
    pub fn new(classes: usize) -> Self {
        let (method, contexts, monitor) = Default::default();
        Self {
            classes,
            method,
            min_frequency: 1,
            spelling: 1,
            passes: 10,
            contexts,
            draft: true,
            seed: 0,
            monitor,
        }
    }

    /// Sets the method; Brown's by default.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Gives classes only to words that occur this often; 1 by default. Rarer words remain
    /// contexts, so their neighbours never become adjacent.
    pub fn min_frequency(self, min_frequency: usize) -> Self {
        Self {
            min_frequency,
            ..self
        }
    }

    /// How much a word's shape and its ending count, which helps to place rare words; 1 by default.
    /// For Brown classes they are so many occurrences each. For the other methods they are further
    /// coordinates, of 0.3 and 0.15 times this. At 0, only neighbours count.
    pub fn spelling(self, spelling: u32) -> Self {
        Self { spelling, ..self }
    }

    /// For Brown classes: the most exchange passes after merging; 10 by default.
    pub fn passes(self, passes: usize) -> Self {
        Self { passes, ..self }
    }

    /// For the other methods: how vectors are made. Which words get one is decided here, not there.
    pub fn contexts(self, contexts: Contexts) -> Self {
        Self { contexts, ..self }
    }

    /// For the other methods: whether a short run of k-means first drafts the classes, so that the
    /// vectors can count each neighbour by its class (Schütze 1995). That is the default, since
    /// rare words then have contexts in common.
    pub fn draft(self, draft: bool) -> Self {
        Self { draft, ..self }
    }

    /// Seeds k-means, LBG and the draft; 0 by default. Brown's method draws nothing at random.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Reports progress to a monitor, which can also cancel the work.
    pub fn progress(self, monitor: impl Into<Monitor>) -> Self {
        Self {
            monitor: monitor.into(),
            ..self
        }
    }

    /// The classes of the words of a corpus, view or collection.
    ///
    /// # Errors
    /// An option is out of range, there are fewer words than classes, there are too many words
    /// for a hierarchy, or the work is cancelled.
    pub fn cluster(&self, text: impl Into<Collection>) -> Result<WordClasses> {
        let max_classes = match self.method {
            Method::Brown => MAX_CLASSES,
            _ => u32::MAX as usize,
        };
        check::range("classes", self.classes, 1..=max_classes)?;
        check::range("spelling", self.spelling as usize, 0..=MAX_SPELLING)?;
        let text = text.into();
        let text = RankedText::new(&text)?;
        let words = text.frequent(self.min_frequency);
        check_clusters(self.classes, words)?;

        match self.method {
            Method::Brown => self.brown(&text, words),
            Method::KMeans => self.k_means(&text, words, Start::PlusPlus),
            Method::Lbg => self.k_means(&text, words, Start::Splitting),
            Method::Hierarchy(linkage) => self.hierarchy(&text, words, linkage),
        }
    }

    fn brown(&self, text: &RankedText, words: usize) -> Result<WordClasses> {
        let brown = Brown {
            classes: self.classes,
            spelling: self.spelling,
            passes: self.passes,
            monitor: &self.monitor,
        };
        let (labels, tree) = brown.cluster(text, words)?;
        Ok(WordClasses::new(text, &labels, Some(tree)))
    }

    /// The vectors of the first `words` words.
    fn points(&self, text: &RankedText, words: usize) -> Result<Points> {
        let cues = Cues::new(&text.words[..words]);
        let by_words = self.with_cues(self.contexts.points(text, words)?, &cues);
        if !self.draft {
            return Ok(by_words);
        }
        let k_means = KMeans::new(self.classes)
            .max_iterations(DRAFT_ITERATIONS)
            .seed(self.seed)
            .progress(self.monitor.clone());
        let draft = k_means.cluster(&by_words)?.labels;
        let [edge, rare]: [u32; FURTHER_CLASSES] =
            std::array::from_fn(|offset| (self.classes + offset) as u32);
        let class_of = |word: u32| match word {
            EDGE => Some(edge),
            _ => Some(draft.get(word as usize).copied().unwrap_or(rare)),
        };
        let by_classes = self.contexts.points_by(text, words, rare + 1, class_of)?;
        Ok(self.with_cues(by_classes, &cues))
    }

    fn with_cues(&self, points: Points, cues: &Cues) -> Points {
        if self.spelling == 0 {
            return points;
        }
        let [shape_length, ending_length] = CUE_LENGTHS.map(|it| it * self.spelling as f32);
        let cells = cues.of_words.iter().map(|&[shape, ending]| {
            [
                (shape, shape_length),
                (cues.count as u32 + ending, ending_length),
            ]
        });
        self.contexts.scaled(points.widened(2 * cues.count, cells))
    }

    fn k_means(&self, text: &RankedText, words: usize, start: Start) -> Result<WordClasses> {
        let k_means = KMeans::new(self.classes)
            .start(start)
            .max_iterations(ITERATIONS)
            .seed(self.seed)
            .progress(self.monitor.clone());
        if self.draft {
            // The draft takes long, so what would be refused after it is refused now.
            k_means.check_size(self.contexts.dimensions(self.classes + FURTHER_CLASSES))?;
        }
        let mut labels = k_means.cluster(&self.points(text, words)?)?.labels;
        renumber(&mut labels, self.classes);
        Ok(WordClasses::new(text, &labels, None))
    }

    fn hierarchy(&self, text: &RankedText, words: usize, linkage: Linkage) -> Result<WordClasses> {
        let hierarchy = Hierarchy::new()
            .linkage(linkage)
            .progress(self.monitor.clone());
        hierarchy.check_size(words)?;
        let whole = hierarchy.cluster(&self.points(text, words)?)?;
        let (labels, tree) = whole.top(self.classes)?;
        Ok(WordClasses::new(text, &labels, Some(tree)))
    }
}
