//! Opening a collection: mapping its shards, and making them look alike.

use std::{path::Path, sync::Arc};

use foldhash::{HashMap, HashSet};

use super::{
    Collection, Layout, Seam,
    folder::Folder,
    manifest::{self, Contents, Cut, Manifest, Shard, Stamp},
    order::Run,
};
use crate::{
    Attribute, Corpus, CorpusBuilder, DocumentId, Elements, Error, ErrorKind, Result,
    corpus::Structure, selection::Selection,
};

impl Collection {
    /// Whether a path is named like a collection: `NAME.lxc`.
    pub fn is_at(path: impl AsRef<Path>) -> bool {
        lexometry_formats::is_collection(path.as_ref())
    }

    /// Maps the shards of the last commit. This is instant, for a shard is verified only if its
    /// file has been written or copied since. Nothing but an [`Indexer`](crate::Indexer) may change
    /// the folder while the collection is open.
    ///
    /// # Errors
    /// Names the manifest or the shard that is missing or damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path.as_ref(), false)
    }

    /// Like [`open`](Self::open), after reading every shard and checking all of it. That also finds
    /// damage done by a failing disk.
    pub fn open_verified(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path.as_ref(), true)
    }

    fn open_with(path: &Path, verifies: bool) -> Result<Self> {
        let folder = Folder(path.into());
        let mut contents = committed(&folder)?;
        loop {
            let map = |shard| map_shard(&folder, shard, verifies);
            let error = match contents.shards.iter().map(map).collect() {
                Ok(corpora) => return assemble(&folder, &contents, corpora),
                Err(error) => error,
            };
            // A writer may have committed meanwhile, and deleted the shards that it replaced.
            let failed = std::mem::replace(&mut contents, committed(&folder)?);
            if failed.generation == contents.generation {
                return Err(error);
            }
        }
    }
}

fn committed(folder: &Folder) -> Result<Contents> {
    folder.0.metadata().map_err(Error::io(&folder.0))?;
    let problem =
        "this is not a collection, or nothing has been committed to it: it has no manifest";
    let missing = || Error::new(ErrorKind::Damaged, problem).in_file(folder.0.display());
    Manifest::open(folder)?.ok_or_else(missing)?.contents()
}

/// Maps a shard, and checks it if that is asked for or its file has changed.
#[allow(unsafe_code)]
pub(super) fn map_shard(folder: &Folder, shard: &Shard, verifies: bool) -> Result<Corpus> {
    let path = folder.shard(shard.id);
    let lost = |problem: &str| {
        let advice = "restore it from a backup, or index its source files again";
        Error::new(ErrorKind::Damaged, format!("{problem}; {advice}")).in_file(path.display())
    };
    if !path.try_exists().map_err(Error::io(&path))? {
        return Err(lost("this shard of the collection is missing"));
    }
    let is_trusted = !verifies && Stamp::of(&path)? == shard.stamp;
    // SAFETY: a shard gets its name when it is whole, and is never written again.
    let corpus = unsafe { Corpus::map_checked(&path, !is_trusted) };
    let corpus = corpus.map_err(|error| match error.kind() {
        ErrorKind::Damaged => lost(error.message()),
        _ => error,
    })?;
    let size = (corpus.len() as u64, corpus.document_count());
    if size != (shard.tokens, shard.documents as usize) {
        return Err(lost("this is not the shard that the manifest lists"));
    }
    Ok(corpus)
}

fn assemble(folder: &Folder, contents: &Contents, mut corpora: Vec<Corpus>) -> Result<Collection> {
    let damaged = || {
        let problem = "the file is damaged: its documents do not fit the shards";
        Error::new(ErrorKind::Damaged, problem).in_file(folder.manifest().display())
    };
    let mut runs = place_runs(contents, &corpora).ok_or_else(damaged)?;
    if corpora.is_empty() {
        let mut builder = CorpusBuilder::new();
        if let Some(language) = &contents.settings.language {
            builder.set_language(language.parse()?);
        }
        corpora.push(builder.finish()?);
        runs.push(Run::new(&corpora[0], 0, 0..0));
    }
    let seams = seams(&contents.runs, &runs, corpora.len());
    let schema = Schema::of(&corpora, &corpora[runs[0].shard]);
    let fit = |(corpus, seams)| schema.fit(corpus, seams);
    let corpora: Vec<_> = corpora.iter().zip(seams).map(fit).collect::<Result<_>>()?;
    let mut layout = Layout {
        path: Some(folder.0.clone()),
        generation: contents.generation,
        memory: contents.memory as usize,
        ..Layout::new(corpora.iter().map(Corpus::view).collect(), runs)
    };
    for (view, own) in layout.live.iter_mut().zip(&layout.runs_of) {
        let own = own.iter().map(|&number| &layout.runs[number]);
        let mut pairs = own.clone().zip(own.clone().skip(1));
        if own.len() == 0 || pairs.any(|(run, next)| run.documents.end > next.documents.start) {
            return Err(damaged());
        }
        let segments = own.map(|run| run.segments.clone());
        *view = view.selecting(Selection::of_segments(view.corpus(), segments));
    }
    Ok(Collection {
        shards: layout.live.clone(),
        layout: layout.into(),
    })
}

/// The manifest's runs with their tokens, unless one lies outside the shards.
fn place_runs(contents: &Contents, corpora: &[Corpus]) -> Option<Vec<Run>> {
    let ids = contents.shards.iter().map(|shard| shard.id);
    let numbers: HashMap<u64, usize> = ids.zip(0..).collect();
    let place = |run: &manifest::Run| {
        let shard = *numbers.get(&run.shard)?;
        let fits = run.documents.end as usize <= corpora[shard].document_count();
        (fits && !run.documents.is_empty()).then(|| {
            let mut placed = Run::new(&corpora[shard], shard, run.documents.clone());
            placed.continues = run.cut.tokens_before.is_some();
            placed
        })
    };
    let runs: Vec<_> = contents.runs.iter().map(place).collect::<Option<_>>()?;
    (runs.is_empty() == corpora.is_empty()).then_some(runs)
}

/// Each shard's seams.
fn seams(listed: &[manifest::Run], runs: &[Run], shards: usize) -> Vec<Vec<Seam>> {
    let mut seams = vec![Vec::new(); shards];
    for (manifest::Run { cut, .. }, pair) in listed.iter().skip(1).zip(runs.windows(2)) {
        if *cut == Cut::default() {
            continue;
        }
        let seam = |at, is_start, document| Seam {
            at,
            is_start,
            elements: cut.elements.clone(),
            document: (cut.tokens_before)
                .map(|it| (DocumentId(document), it.min(u64::MAX >> 1) as usize)),
        };
        let [before, after] = [&pair[0], &pair[1]];
        seams[before.shard].push(seam(before.span().end, false, before.documents.end - 1));
        seams[after.shard].push(seam(after.span().start, true, after.documents.start));
    }
    seams
}

/// The layers, attributes and elements that any shard has.
struct Schema<'a> {
    tokenizer: &'a str,
    layers: Vec<&'a str>,
    attributes: Vec<&'a Attribute>,
    elements: Vec<&'a str>,
}

impl<'a> Schema<'a> {
    fn of(corpora: &'a [Corpus], first: &'a Corpus) -> Self {
        fn distinct<'a, T>(items: impl Iterator<Item = T>, name: fn(&T) -> &'a str) -> Vec<T> {
            let mut seen = HashSet::default();
            items.filter(|item| seen.insert(name(item))).collect()
        }
        let all = || [first].into_iter().chain(corpora);
        Self {
            tokenizer: first.tokenizer(),
            layers: distinct(all().flat_map(Corpus::layers), |name| name),
            attributes: distinct(all().flat_map(Corpus::attributes), |it| it.name()),
            // Where sentences are not listed, the tokens' own flags mark them.
            elements: distinct(all().flat_map(Corpus::element_names), |name| name)
                .into_iter()
                .filter(|&name| name != "s")
                .collect(),
        }
    }

    /// A shard with all that it lacks, left blank as it would be in one corpus.
    fn fit(&self, corpus: &Corpus, seams: Vec<Seam>) -> Result<Corpus> {
        let mut structure = Structure {
            seams: Some(seams),
            ..(*corpus.structure).clone()
        };
        structure.origin.tokenizer = self.tokenizer.into();
        let own: HashSet<_> = corpus.attributes().iter().map(Attribute::name).collect();
        let lacking = self.attributes.iter().filter(|it| !own.contains(it.name()));
        for attribute in lacking {
            structure
                .attributes
                .push(attribute.blank(&structure.segments)?);
        }
        for &name in &self.elements {
            if !corpus.element_names().any(|own| own == name) {
                let (name, spans) = (name.into(), Vec::new().into());
                structure.elements.push(Elements { name, spans });
            }
        }
        let layer = |&name: &&str| match corpus.layers.iter().find(|own| own.name == name) {
            Some(own) => Ok(own.clone()),
            None => crate::build::blank_layer(name, &corpus.layers[0]).map(Arc::new),
        };
        Ok(Corpus {
            layers: self.layers.iter().map(layer).collect::<Result<_>>()?,
            structure: structure.into(),
        })
    }
}
