//! Many saved corpora that are searched and counted as one.

mod folder;
mod manifest;
mod open;
mod order;
mod vocabulary;
mod write;

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use lexometry_language::StopWords;
use order::Run;
pub use order::Seam;
use rayon::prelude::*;
pub use vocabulary::JointVocabulary;
pub use write::{Batch, Changes, DEFAULT_MEMORY, Indexer, SourceFile, Update};

use crate::{
    Case, Corpus, CorpusBuilder, Error, Folding, Language, PathPattern, Result, Span, View,
};

/// A corpus of any size that is kept as shards, with a choice of tokens, layer and case.
///
/// An [`Indexer`] writes it, and [`open`](Self::open) maps it. Queries and statistics give what one
/// corpus of the same documents would. A [`Corpus`] or [`View`] converts to a collection of one
/// shard, so the same calls take all three. It is cheap to clone, and keeps the state that it was
/// opened in, whatever is written later.
///
/// ```
/// # use lexometry_corpus_index::{Collection, Indexer, Source};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("notes.lxc");
/// let indexer = Indexer::new(&path);
/// indexer.add([Source::reader("monday.txt", "Rain all day.".as_bytes())])?;
/// indexer.add([Source::reader("tuesday.txt", "More rain.".as_bytes())])?;
/// let notes = Collection::open(&path)?;
/// assert_eq!((notes.shards().len(), notes.len(), notes.frequency("rain")), (2, 7, 2));
/// assert_eq!(notes.subcorpus(["file=tuesday.txt"])?.len(), 3);
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone)]
pub struct Collection {
    /// There is at least one, and all have the same layers and attributes.
    shards: Vec<View>,
    layout: Arc<Layout>,
}

/// What all the subcorpora and layers of a collection share.
struct Layout {
    /// Each shard without its removed documents.
    live: Vec<View>,
    /// In the order of the documents.
    runs: Vec<Run>,
    /// The numbers of each shard's runs, in the order in which it holds them.
    runs_of: Vec<Vec<usize>>,
    path: Option<PathBuf>,
    generation: u64,
    memory: usize,
    /// By layer and case.
    vocabularies: Mutex<Vec<(String, Case, JointVocabulary)>>,
}

impl<V: Into<View>> From<V> for Collection {
    fn from(view: V) -> Self {
        let view = view.into();
        let everything = Run::new(view.corpus(), 0, 0..view.corpus().document_count() as u32);
        let layout = Layout::new(vec![view.whole()], vec![everything]);
        Self {
            shards: vec![view],
            layout: layout.into(),
        }
    }
}

impl From<&Collection> for Collection {
    fn from(collection: &Collection) -> Self {
        collection.clone()
    }
}

impl Collection {
    /// The chosen tokens of each shard. Positions and ids belong to their own shard.
    #[inline]
    pub fn shards(&self) -> &[View] {
        &self.shards
    }

    /// The chosen tokens of one shard.
    ///
    /// # Errors
    /// If there is no shard with this number.
    pub fn shard(&self, number: usize) -> Result<&View> {
        lexometry_base::check::index("shard", number, self.shards.len())?;
        Ok(&self.shards[number])
    }

    /// The only shard, if it is an ordinary corpus: none of its documents is removed or split, and
    /// they are in order.
    pub fn as_view(&self) -> Option<&View> {
        let ([view], [run]) = (&self.shards[..], &self.layout.runs[..]) else {
            return None;
        };
        (run.documents.len() == view.corpus().document_count()).then_some(view)
    }

    /// The folder, unless this was converted from a corpus.
    pub fn path(&self) -> Option<&Path> {
        self.layout.path.as_deref()
    }

    /// The number of commits up to the one that was opened.
    pub fn generation(&self) -> u64 {
        self.layout.generation
    }

    /// The bytes of memory that it was last written with. Counting keeps within them too.
    pub fn memory(&self) -> usize {
        self.layout.memory
    }

    /// The number of chosen tokens.
    pub fn len(&self) -> usize {
        self.shards.iter().map(View::len).sum()
    }

    /// Whether no tokens are chosen.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of segments in the whole collection, empty ones included.
    pub fn segment_count(&self) -> usize {
        let runs = self
            .layout
            .live
            .iter()
            .flat_map(|it| &it.selection.segments);
        runs.map(|run| run.len()).sum()
    }

    /// The names of the layers, beginning with `word`.
    pub fn layers(&self) -> impl ExactSizeIterator<Item = &str> {
        self.shards[0].corpus().layers()
    }

    /// The names of the attributes.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = &str> {
        let attributes = self.shards[0].corpus().attributes();
        attributes.iter().map(|it| it.name())
    }

    /// The language, if the collection records one.
    pub fn language(&self) -> Option<&Language> {
        self.shards[0].corpus().language()
    }

    /// The name of the chosen layer.
    pub fn layer_name(&self) -> &str {
        self.shards[0].layer_name()
    }

    /// Whether folded forms are seen.
    pub fn is_folded(&self) -> bool {
        self.shards[0].is_folded()
    }

    /// How the words of this layer are folded.
    pub fn folding(&self) -> Folding {
        self.shards[0].folding()
    }

    /// A string in the form that is seen: folded, or left as it is.
    pub fn form<'a>(&self, word: &'a str) -> std::borrow::Cow<'a, str> {
        self.shards[0].form(word)
    }

    /// How often a word occurs.
    pub fn frequency(&self, word: &str) -> usize {
        self.shards.iter().map(|view| view.frequency(word)).sum()
    }

    /// For each shard, the occurrences of a sequence of words in its chosen tokens, in order.
    pub fn phrase_spans(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Vec<Span>> {
        let words: Vec<String> = words.into_iter().map(|word| word.as_ref().into()).collect();
        let in_shard = |view: &View| {
            // A shard has the index of all its tokens at hand.
            let indexed = if self.path().is_some() {
                view.whole()
            } else {
                view.clone()
            };
            let mut spans = indexed.index().phrase(&words).spans();
            if indexed.len() > view.len() {
                spans.retain(|&span| view.tokens_in(span) == span.len());
            }
            spans
        };
        self.shards.iter().map(in_shard).collect()
    }

    /// The [stop words](View::stop_words) of its language, or else of its largest shard.
    pub fn stop_words(&self) -> StopWords {
        self.largest_shard().stop_words()
    }

    /// The shard with the most chosen tokens, from which to judge the language.
    #[doc(hidden)]
    pub fn largest_shard(&self) -> &View {
        let largest = self.shards.iter().max_by_key(|view| view.len());
        largest.unwrap_or(&self.shards[0])
    }

    /// The same tokens and layer, folded or as written.
    pub fn case(&self, case: Case) -> Self {
        self.with_shards(self.shards.iter().map(|view| view.case(case)).collect())
    }

    /// The same tokens and case on another layer. The error lists the known layers.
    pub fn layer(&self, name: &str) -> Result<Self> {
        let shards = self.shards.iter().map(|view| view.layer(name));
        Ok(self.with_shards(shards.collect::<Result<_>>()?))
    }

    /// The same tokens and case on the layer of the words.
    pub fn words(&self) -> Self {
        self.with_shards(self.shards.iter().map(View::words).collect())
    }

    /// All the documents, on the same layer and in the same case.
    pub fn whole(&self) -> Self {
        let shards = self.shards.iter().zip(&self.layout.live);
        self.with_shards(shards.map(|(view, live)| view.on_tokens_of(live)).collect())
    }

    /// The tokens that are not chosen, on the same layer and in the same case.
    pub fn complement(&self) -> Self {
        let whole = self.whole();
        let rest = whole.shards.par_iter().zip(&self.shards);
        self.with_shards(rest.map(|(all, chosen)| all.without(chosen)).collect())
    }

    /// Whether both are parts of one corpus or collection.
    #[doc(hidden)]
    pub fn is_from_same_text(&self, other: &Self) -> bool {
        let is_same =
            |(a, b): (&View, &View)| Arc::ptr_eq(&a.corpus.layers[0], &b.corpus.layers[0]);
        self.shards.len() == other.shards.len()
            && self.shards.iter().zip(&other.shards).all(is_same)
    }

    /// The same tokens [with another language](Corpus::with_language).
    pub fn with_language(&self, language: Language) -> Self {
        self.with_views(|view| view.with_language(language.clone()))
    }

    /// The same tokens with [attributes from the paths](Corpus::with_path_attributes) of their
    /// files.
    ///
    /// # Errors
    /// If no file fits.
    pub fn with_path_attributes(&self, pattern: &PathPattern) -> Result<Self> {
        pattern.check(self.files())?;
        Ok(self.with_views(|view| view.in_corpus(view.corpus().with_fitting_attributes(pattern))))
    }

    /// The names of the files that gave the shards any text. One that is split is named for each.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        let live = self.layout.live.iter();
        live.flat_map(|view| view.corpus().files().map(|files| view.values_of(files)))
            .flatten()
    }

    /// The chosen tokens as one corpus in memory.
    pub fn to_corpus(&self) -> Result<Corpus> {
        if let Some(view) = self.as_view() {
            return view.to_corpus();
        }
        let is_whole = self.len() == self.whole().len();
        let mut builder = CorpusBuilder::new();
        builder.record_tokenizer(self.shards[0].corpus().tokenizer());
        for run in &self.layout.runs {
            builder.push_run(&self.shards[run.shard], run.documents.clone(), is_whole);
        }
        builder.finish()
    }

    /// Like [`to_corpus`](Self::to_corpus), for work that only one corpus allows. An ordinary
    /// corpus stays the view that it is.
    ///
    /// # Errors
    /// If that would not fit in the collection's [`memory`](Self::memory).
    pub fn to_view(&self) -> Result<View> {
        if let Some(view) = self.as_view() {
            return Ok(view.clone());
        }
        self.check_fits()?;
        let view = self.to_corpus()?.view().case(self.shards[0].own_case());
        view.layer(self.layer_name())
    }

    /// Checks that the chosen tokens would fit in memory as one corpus.
    pub fn check_fits(&self) -> Result<()> {
        let needed = self.len() * crate::build::bytes_per_token(self.layers().len());
        if needed <= self.memory().max(DEFAULT_MEMORY) {
            return Ok(());
        }
        let (name, tokens) = (self.path().unwrap_or(Path::new("")).display(), self.len());
        let problem = format!(
            "this work needs one corpus in memory, and the collection has {tokens} tokens; take a \
             subcorpus, or save it as one corpus with `index {name} -o FILE.lxm`"
        );
        Err(Error::new(crate::ErrorKind::Limit, problem))
    }

    pub(crate) fn with_shards(&self, shards: Vec<View>) -> Self {
        Self {
            shards,
            layout: self.layout.clone(),
        }
    }

    /// The same layout of other corpora, which have the same tokens.
    fn with_views(&self, change: impl Fn(&View) -> View) -> Self {
        let shards: Vec<_> = self.shards.iter().map(change).collect();
        let live = shards
            .iter()
            .zip(&self.layout.live)
            .map(|(view, live)| view.selecting(live.selection.without_counts()));
        let layout = Layout {
            path: self.layout.path.clone(),
            generation: self.layout.generation,
            memory: self.layout.memory,
            ..Layout::new(live.collect(), self.layout.runs.clone())
        };
        Self {
            shards,
            layout: layout.into(),
        }
    }
}

impl fmt::Debug for Collection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Collection")
            .field("shards", &self.shards.len())
            .field("layer", &self.layer_name())
            .field("tokens", &self.len())
            .finish()
    }
}
