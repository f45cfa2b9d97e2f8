//! Putting a corpus's words into classes.

use lexometry_base::{Monitor, check};
use lexometry_corpus_index::View;

use crate::{
    Contexts, Hierarchy, KMeans, Linkage, Result, Start, WordClasses,
    brown::{Brown, MAX_CLASSES},
    labels::{check_clusters, renumber},
    text::RankedText,
};

/// The most occurrences that spelling may count as.
const MAX_SPELLING: usize = 100;

/// How word classes are found. See [`WordClusterer`] for an example.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Maximises the mutual information of adjacent classes, by merging (Brown et al. 1992) and
    /// then exchanging words (Kneser and Ney 1993). It gives a tree, and allows 4,096 classes.
    #[default]
    Brown,
    /// [`KMeans`] on context vectors.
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

    /// For Brown classes: counts a word's shape and its ending as this many occurrences each,
    /// which helps to place rare words; 1 by default. At 0, only neighbours count.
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

    /// Seeds k-means and LBG; 0 by default. The other methods draw nothing at random.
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

    /// The classes of the words of a corpus or view.
    ///
    /// # Errors
    /// An option is out of range, there are fewer words than classes, there are too many words
    /// for a hierarchy, or the work is cancelled.
    pub fn cluster(&self, view: impl Into<View>) -> Result<WordClasses> {
        let max_classes = match self.method {
            Method::Brown => MAX_CLASSES,
            _ => u32::MAX as usize,
        };
        check::range("classes", self.classes, 1..=max_classes)?;
        check::range("spelling", self.spelling as usize, 0..=MAX_SPELLING)?;
        let view = view.into();
        let text = RankedText::new(&view)?;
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

    fn k_means(&self, text: &RankedText, words: usize, start: Start) -> Result<WordClasses> {
        let k_means = KMeans::new(self.classes)
            .start(start)
            .seed(self.seed)
            .progress(self.monitor.clone());
        let mut labels = k_means.cluster(&self.contexts.points(text, words)?)?.labels;
        renumber(&mut labels, self.classes);
        Ok(WordClasses::new(text, &labels, None))
    }

    fn hierarchy(&self, text: &RankedText, words: usize, linkage: Linkage) -> Result<WordClasses> {
        let hierarchy = Hierarchy::new()
            .linkage(linkage)
            .progress(self.monitor.clone());
        let whole = hierarchy.cluster(&self.contexts.points(text, words)?)?;
        let (labels, tree) = whole.top(self.classes)?;
        Ok(WordClasses::new(text, &labels, Some(tree)))
    }
}
