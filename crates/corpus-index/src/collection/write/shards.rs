//! Streaming source files into shards.

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use foldhash::HashMap;
use lexometry_formats::{DocumentOptions, Sink, read_documents};

use super::{Batch, Indexer, SourceFile, outline::Outline};
use crate::{
    Corpus, CorpusBuilder, DocumentId, Error, ErrorKind, Format, Result, Source, Token, Tokenizer,
    collection::{
        folder::Folder,
        manifest::{Cut, Indexed, Run, Shard, Stamp},
    },
    read::Outcomes,
};

/// What reading takes beside the shard: the text in hand, and that which waits to be split.
const READING_BYTES: usize = 60_000_000;
/// Positions must fit in 32 bits whatever the budget.
const MAX_FOOTPRINT: u64 = 30_000_000_000;

impl Indexer {
    /// The footprint at which a shard ends, even inside a document.
    pub(super) fn full_shard(&self) -> usize {
        let budget = self.budget();
        (budget.saturating_sub(READING_BYTES).max(budget / 4) as u64).min(MAX_FOOTPRINT) as usize
    }

    /// The footprint from which a shard ends with its document.
    pub(super) fn usual_shard(&self) -> usize {
        self.full_shard() / 5 * 3
    }

    pub(super) fn save_shard(&self, corpus: &Corpus, id: u64, footprint: usize) -> Result<Shard> {
        let path = self.folder.shard(id);
        corpus.save(&path)?;
        Ok(Shard {
            id,
            stamp: Stamp::of(&path)?,
            tokens: corpus.len() as u64,
            documents: corpus.document_count() as u32,
            footprint: footprint as u64,
        })
    }
}

/// The sink of the readers, which ends a shard whenever one is large enough.
///
/// Each place where a shard could end is a *step*. After a shard, the journal says how many steps
/// of the open file are saved, so a later run passes over so many.
pub(super) struct ShardWriter<'a> {
    indexer: &'a Indexer,
    job: u64,
    /// All that is saved.
    batch: Batch,
    builder: CorpusBuilder,
    shard: u64,
    /// The files that have ended in the open shard.
    ended: Vec<Indexed>,
    /// The file being read, with its runs in saved shards.
    open: Option<(Indexed, Format)>,
    /// The first document of its run in the open shard, and what stood before.
    run_start: (u32, Cut),
    outline: Outline,
    latest: Event,
    steps: u64,
    saved_steps: u64,
    /// A sink cannot fail, so a failure waits here, and the flag stops the reader.
    failure: Option<Error>,
    has_failed: Arc<AtomicBool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Event {
    DocumentBegan,
    SegmentEnded,
    /// Something that belongs with the next segment.
    Other,
}

impl<'a> ShardWriter<'a> {
    pub fn new(indexer: &'a Indexer, job: u64) -> Self {
        let settings = indexer.settings();
        let earlier = Batch::of_job(&indexer.folder, job).filter(|it| it.settings == settings);
        Self {
            indexer,
            job,
            batch: earlier.unwrap_or(Batch {
                settings,
                ..Batch::default()
            }),
            builder: indexer.reader.bare_builder(),
            shard: Folder::new_id(),
            ended: Vec::new(),
            open: None,
            run_start: Default::default(),
            outline: Outline::default(),
            latest: Event::Other,
            steps: 0,
            saved_steps: 0,
            failure: None,
            has_failed: Arc::default(),
        }
    }

    /// Reads each file, or the stream that comes with it, unless an earlier run has.
    pub fn write<'s>(
        mut self,
        files: impl ExactSizeIterator<Item = (SourceFile, Option<Source<'s>>)>,
    ) -> Result<Batch> {
        let total = files.len();
        let files = self.without_finished(files);
        let (options, mut outcomes) = (self.options(), Outcomes::new(&self.indexer.reader));
        let (mut last_format, mut unfinished) = (None, self.batch.unfinished.take());
        for (done, (file, stream)) in (total - files.len()..).zip(files) {
            options.progress.report("reading", done, total)?;
            let source = stream.unwrap_or_else(|| file.source());
            let format = self.indexer.reader.format_of(&source);
            if last_format.replace(format) != Some(format) {
                self.indexer.reader.prepare(&mut self.builder, format)?;
            }
            let earlier =
                unfinished.take_if(|(it, _)| it.file.key == file.key && file.is_same_as(it));
            self.begin_file(&file, format, earlier);
            let attributes: Vec<_> = file
                .attributes
                .iter()
                .map(|(a, b)| (&**a, b.clone()))
                .collect();
            let outcome = match source.extension() == "lxm" {
                true => self.copy_saved(&file),
                false => read_documents(source, format, &attributes, &options, &mut self),
            };
            self.failure.take().map_or(Ok(()), Err)?;
            let is_read = outcomes.take(outcome, file.is_from_folder)?.is_some();
            self.end_file(is_read);
        }
        outcomes.finish()?;
        self.end_shard(false)?;
        Ok(self.batch)
    }

    /// Keeps in the batch only the finished files that are still wanted, and gives the others.
    fn without_finished<S>(
        &mut self,
        files: impl Iterator<Item = (SourceFile, S)>,
    ) -> Vec<(SourceFile, S)> {
        let finished = std::mem::take(&mut self.batch.sources).into_iter();
        let mut finished: HashMap<_, _> = finished.map(|it| (it.file.key.clone(), it)).collect();
        let is_to_do = |(file, _): &(SourceFile, S)| {
            let same = finished
                .remove(&file.key)
                .filter(|it| it.file == *file && file.is_same_as(it));
            same.map(|it| self.batch.sources.push(it)).is_none()
        };
        files.filter(is_to_do).collect()
    }

    fn options(&self) -> DocumentOptions {
        let mut options = self.indexer.reader.options.clone();
        let (progress, has_failed) = (options.progress.clone(), self.has_failed.clone());
        options.max_bytes_at_once = Some(self.indexer.budget().max(crate::DEFAULT_MEMORY / 2) / 8);
        options.progress = (move |stage: &str, done: usize, total: usize| match has_failed
            .load(Ordering::Relaxed)
            || progress.report(stage, done, total).is_err()
        {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        })
        .into();
        options
    }

    fn begin_file(&mut self, file: &SourceFile, format: Format, earlier: Option<(Indexed, u64)>) {
        let begun = || Indexed {
            file: file.clone(),
            checksum: file.checksum(),
            runs: Vec::new(),
        };
        let (mut indexed, saved_steps) = earlier.unwrap_or_else(|| (begun(), 0));
        // The last run of an unfinished file is empty, and only keeps the cut.
        let cut = indexed.runs.pop().map(|run| run.cut).unwrap_or_default();
        self.run_start = (self.builder.document_count(), cut);
        self.open = Some((indexed, format));
        (self.steps, self.saved_steps, self.latest) = (0, saved_steps, Event::DocumentBegan);
        self.outline.elements.clear();
    }

    fn end_file(&mut self, is_read: bool) {
        self.end_run();
        if let Some((mut indexed, _)) = self.open.take() {
            // A file that was passed over is tried again next time.
            indexed.checksum = indexed.checksum.filter(|_| is_read);
            self.ended.push(indexed);
        }
    }

    fn end_run(&mut self) {
        let (first, cut) = std::mem::take(&mut self.run_start);
        let documents = first..self.builder.document_count();
        if let Some((indexed, _)) = self.open.as_mut().filter(|_| !documents.is_empty()) {
            indexed.runs.push(Run {
                shard: self.shard,
                documents,
                cut,
            });
        }
    }

    /// Adds a saved corpus, some documents at a time.
    fn copy_saved(&mut self, file: &SourceFile) -> Result<()> {
        const TOKENS_AT_ONCE: usize = 1 << 20;
        // SAFETY: a save replaces a file and never changes it, and the map ends with this call.
        #[allow(unsafe_code)]
        let corpus = unsafe { Corpus::map_checked(&file.key.path(), true) }?;
        let mut settings = self.batch.settings.clone();
        settings.language = corpus
            .language()
            .map(ToString::to_string)
            .or(settings.language);
        if settings != self.batch.settings {
            let problem = "this index is in another language than the collection; name its own \
                           with the `language` option";
            return Err(Error::parameter(problem).in_file(file.name()));
        }
        let token_bytes = crate::build::bytes_per_token(corpus.layers().len());
        let (mut first, mut tokens, count) = (0, 0, corpus.document_count() as u32);
        for id in 0..count {
            let len = corpus.document(DocumentId(id)).len();
            if len * token_bytes > self.indexer.full_shard().max(TOKENS_AT_ONCE * token_bytes) {
                let problem = format!(
                    "a document of {len} tokens does not fit in one shard; add the files that this \
                     index was made from, or allow more memory"
                );
                return Err(Error::new(ErrorKind::Limit, problem).in_file(file.name()));
            }
            tokens += len;
            if tokens >= TOKENS_AT_ONCE || id + 1 == count {
                self.step(false);
                if self.is_taking() {
                    self.builder
                        .push_documents(&corpus, std::slice::from_ref(&(first..id + 1)));
                }
                (first, tokens) = (id + 1, 0);
            }
        }
        Ok(())
    }

    /// Whether what is read now goes to the builder.
    #[inline]
    fn is_taking(&self) -> bool {
        self.steps >= self.saved_steps && self.failure.is_none()
    }

    /// The builder, unless what is read now is saved already.
    #[inline]
    fn taker(&mut self) -> Option<&mut CorpusBuilder> {
        self.is_taking().then_some(&mut self.builder)
    }

    /// Like [`taker`](Self::taker), for something that belongs with the next segment.
    #[inline]
    fn segment_taker(&mut self) -> Option<&mut CorpusBuilder> {
        if std::mem::replace(&mut self.latest, Event::Other) == Event::SegmentEnded {
            self.step(true);
        }
        self.taker()
    }

    fn end_of_segment(&mut self) {
        self.latest = Event::SegmentEnded;
        self.outline.line += 1;
    }

    fn step(&mut self, is_in_document: bool) {
        self.steps += 1;
        if self.steps == self.saved_steps {
            return self.outline.repeat(&mut self.builder, is_in_document);
        }
        let limit = match is_in_document {
            true if !self.builder.is_between_windows() => return,
            true => self.indexer.full_shard(),
            false => self.indexer.usual_shard(),
        };
        let footprint = |it: &Self| it.builder.footprint() + it.outline.footprint;
        self.builder.catch_up(limit.saturating_sub(footprint(self)));
        if footprint(self) >= limit
            && self.is_taking()
            && let Err(error) = self.end_shard(is_in_document)
        {
            self.failure = Some(error);
            self.has_failed.store(true, Ordering::Relaxed);
        }
    }

    /// Saves the open shard and the journal, and sets up the next shard to take over.
    fn end_shard(&mut self, is_in_document: bool) -> Result<()> {
        let (indexer, documents) = (self.indexer, self.builder.document_count());
        let earlier = self
            .run_start
            .1
            .tokens_before
            .filter(|_| documents == self.run_start.0 + 1);
        let footprint = self.builder.footprint() + std::mem::take(&mut self.outline.footprint);
        self.end_run();
        let mut tokens_before = None;
        if let Some(last) = documents.checked_sub(1).map(DocumentId) {
            let builder = std::mem::replace(&mut self.builder, indexer.reader.bare_builder());
            let patterns = indexer.path_attributes.iter();
            let corpus = patterns.fold(builder.finish()?, |it, pattern| {
                it.with_fitting_attributes(pattern)
            });
            let id = std::mem::replace(&mut self.shard, Folder::new_id());
            self.batch
                .shards
                .push(indexer.save_shard(&corpus, id, footprint)?);
            tokens_before = Some(earlier.unwrap_or(0) + corpus.document(last).len() as u64);
        }
        self.batch.sources.append(&mut self.ended);
        self.batch.unfinished = None;
        self.take_over(tokens_before.filter(|_| is_in_document), is_in_document)?;
        self.batch.record(&indexer.folder, self.job)?;
        let shards = self.batch.shards.len();
        indexer.reader.options.progress.report(
            "saving shards",
            shards,
            shards + usize::from(self.open.is_some()),
        )
    }

    /// Notes how far the open file is saved, and brings the new builder to that point.
    fn take_over(&mut self, tokens_before: Option<u64>, is_in_document: bool) -> Result<()> {
        let Some((indexed, format)) = &self.open else {
            return Ok(());
        };
        let (cut, mut so_far) = (self.outline.cut(tokens_before), indexed.clone());
        so_far.runs.push(Run {
            shard: self.shard,
            documents: 0..0,
            cut: cut.clone(),
        });
        self.batch.unfinished = Some((so_far, self.steps));
        self.run_start = (0, cut);
        self.indexer.reader.prepare(&mut self.builder, *format)?;
        self.outline.repeat(&mut self.builder, is_in_document);
        Ok(())
    }
}

impl Sink for ShardWriter<'_> {
    fn start_document(&mut self, name: &str) {
        if std::mem::replace(&mut self.latest, Event::DocumentBegan) != Event::Other {
            self.step(false);
        }
        self.outline.start_document(name);
        self.taker().map(|it| it.start_document(name));
    }

    fn set_attribute(&mut self, name: &str, value: &str) {
        self.outline.set_attribute(name, value);
        self.taker().map(|it| it.set_attribute(name, value));
    }

    fn set_line(&mut self, line: usize) {
        self.segment_taker().map(|it| it.set_line(line));
        self.outline.line = line;
    }

    fn set_character(&mut self, offset: usize) {
        if let Some(builder) = self.segment_taker() {
            Sink::set_character(builder, offset);
        }
    }

    fn push_text(&mut self, text: &str, offset: usize) {
        self.segment_taker().map(|it| it.push_text_at(text, offset));
        self.end_of_segment();
    }

    fn push_sentences(&mut self, sentences: &[String]) {
        self.segment_taker().map(|it| it.push_sentences(sentences));
        self.end_of_segment();
    }

    fn tokenizer(&self) -> Arc<dyn Tokenizer> {
        self.builder.tokenizer()
    }

    fn push_token(&mut self, token: Token) {
        self.segment_taker().map(|it| it.push_token(token));
    }

    fn open_element(&mut self, name: &str, attributes: &[(&str, &str)], byte: usize) {
        self.segment_taker()
            .map(|it| it.open_element_at(name, attributes, byte));
        self.outline.open_element(name, attributes);
    }

    fn close_element(&mut self, name: &str, byte: usize) {
        let builder = if byte == 0 {
            self.taker()
        } else {
            self.segment_taker()
        };
        builder.map(|it| it.close_element_at(name, byte));
        self.outline.close_element(name);
    }

    fn contract(&mut self, tokens: usize, form: &str) {
        self.taker().map(|it| it.contract(tokens, form));
    }

    fn end_sentence(&mut self) {
        self.taker().map(CorpusBuilder::end_sentence);
    }

    fn end_segment(&mut self) {
        self.segment_taker().map(CorpusBuilder::end_segment);
        self.end_of_segment();
    }
}
