//! Reading a corpus of any version, with its arrays left where they lie.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, OnceLock},
};

use lexometry_base::{array::Array, envelope::Archive};

use super::contents::{Contents, Details};
use crate::{
    Attribute, Case, Corpus, Elements, Language, Position, Result, Span, Vocabulary,
    attribute::Extent,
    collation::Ranks,
    corpus::Structure,
    index::{Lists, SuffixArray, ValueIndex},
    layer::{Layer, Shortcuts},
    origin::Origin,
    strings::Strings,
};

pub(super) fn load(archive: &Archive) -> Result<Corpus> {
    let contents: Contents = archive.value("contents")?;
    let details = match archive.version() {
        1 => Details::of_version_1(&contents),
        _ => archive.value("details")?,
    };
    if contents.layers.is_empty()
        || details.foldings.len() != contents.layers.len()
        || details.of_elements.len() != contents.attributes.len()
    {
        return Err(archive.damaged("its lists of layers and attributes do not fit together"));
    }
    let loader = Loader {
        archive,
        contents,
        details,
    };
    let structure = loader.structure()?;
    let layer = |number| loader.layer(number, &structure.language).map(Arc::new);
    let layers: Arc<[_]> = (0..loader.contents.layers.len())
        .map(layer)
        .collect::<Result<_>>()?;
    let index = SuffixArray {
        suffixes: archive.shared("suffixes")?,
        lcp: archive.shared("lcp")?,
        buckets: archive.shared("buckets")?,
    };
    layers[0].counts[Case::Folded as usize]
        .suffixes
        .get_or_init(|| index);
    Ok(Corpus {
        layers,
        structure: Arc::new(structure),
    })
}

struct Loader<'a> {
    archive: &'a Archive,
    contents: Contents,
    details: Details,
}

impl Loader<'_> {
    fn strings(&self, name: &str) -> Result<Strings> {
        Ok(Strings {
            bytes: self.archive.shared(&format!("{name} bytes"))?,
            starts: self.archive.shared(&format!("{name} starts"))?,
        })
    }

    fn language(&self, tag: &Option<String>) -> Result<Option<Language>> {
        tag.as_deref()
            .map(str::parse)
            .transpose()
            .map_err(|error| self.archive.damaged(error))
    }

    fn vocabulary(&self, name: &str) -> Result<Vocabulary> {
        let fst = fst::Map::new(self.archive.shared(&format!("{name} fst"))?);
        let fst = fst.map_err(|_| {
            self.archive
                .damaged(format!("section `{name} fst` is unreadable"))
        })?;
        Ok(Vocabulary {
            fst: fst.into(),
            ..Vocabulary::new(self.strings(name)?)
        })
    }

    fn layer(&self, number: usize, language: &Option<Language>) -> Result<Layer> {
        let (archive, name) = (self.archive, |part: &str| format!("layer {number} {part}"));
        let mut layer = Layer {
            name: self.contents.layers[number].clone(),
            tokens: archive.shared(&name("tokens"))?,
            written: self.vocabulary(&name("written"))?,
            folded: self.vocabulary(&name("folded"))?,
            folds: archive.shared(&name("folds"))?,
            folding: self.details.foldings[number]
                .parse()
                .map_err(|error| archive.damaged(error))?,
            counts: Default::default(),
            ranks: Default::default(),
            shortcuts: Default::default(),
        };
        // Version 1 lacks these, and they are worked out on first use.
        if archive.version() >= 2 {
            layer.counts[Case::Written as usize].frequencies =
                archive.shared(&name("frequencies"))?.into();
            layer.counts[Case::Folded as usize].spellings =
                archive.shared(&name("spellings"))?.into();
            if let Ok(openings) = archive.shared(&name("openings")) {
                layer.counts[Case::Written as usize].openings = openings.into();
            }
            layer.written.irregular = archive.shared(&name("irregular"))?.into();
            let ranks = archive.shared(&name("ranks"))?;
            layer.ranks = vec![Ranks {
                language: language.clone(),
                case: Case::Folded,
                ranks,
            }]
            .into();
            layer.shortcuts = self.shortcuts(number, &layer)?;
        }
        Ok(layer)
    }

    fn shortcuts(&self, number: usize, layer: &Layer) -> Result<Shortcuts> {
        let archive = self.archive;
        let mut shortcuts = Shortcuts {
            are_saved: true,
            ..Shortcuts::default()
        };
        let lists = |name: &str| -> Result<Lists> {
            Ok(Lists {
                starts: archive.shared(&format!("layer {number} {name} starts"))?,
                items: archive.shared(&format!("layer {number} {name}"))?,
            })
        };
        if number == 0 {
            shortcuts.segment_ends = archive.shared("segment ends")?.into();
            shortcuts.sentence_ends = archive.shared("sentence ends")?.into();
        }
        if number > 0 && layer.plane_count().is_some() {
            shortcuts.planes = archive.shared(&format!("layer {number} planes"))?.into();
        } else {
            let values = ValueIndex {
                words: lists("words")?,
                exceptions: lists("exceptions")?,
                departures: archive.shared(&format!("layer {number} departures"))?,
            };
            shortcuts.values = values.into();
        }
        Ok(shortcuts)
    }

    fn attribute(&self, number: usize, segments: &Array<u32>) -> Result<Attribute> {
        let (archive, name) = (self.archive, |part: &str| {
            format!("attribute {number} {part}")
        });
        Ok(Attribute {
            name: self.contents.attributes[number].clone(),
            extent: match self.details.of_elements[number] {
                true => Extent::Elements(archive.shared(&name("spans"))?),
                false => Extent::Segments(archive.shared(&name("starts"))?),
            },
            ids: archive.shared(&name("runs"))?,
            values: self.strings(&name("values"))?,
            segments: segments.clone(),
            token_runs: OnceLock::new(),
        })
    }

    fn elements(&self, number: usize) -> Result<Elements> {
        Ok(Elements {
            name: self.details.elements[number].clone(),
            spans: self.archive.shared(&format!("elements {number}"))?,
        })
    }

    fn structure(&self) -> Result<Structure> {
        let archive = self.archive;
        let segments = archive.shared("segments")?;
        let attributes =
            (0..self.contents.attributes.len()).map(|number| self.attribute(number, &segments));
        let elements = (0..self.details.elements.len()).map(|number| self.elements(number));
        Ok(Structure {
            origin: Origin {
                tokenizer: self.contents.tokenizer.clone(),
                language: self.language(&self.details.tokenized_as)?,
                is_saved: true,
            },
            language: self.language(&self.contents.language)?,
            attributes: attributes.collect::<Result<_>>()?,
            elements: elements.collect::<Result<_>>()?,
            segments,
            documents: archive.shared("documents")?,
            document_names: self.strings("document names")?,
            lines: archive.shared("lines")?,
            line_breaks: archive.shared("line breaks")?,
            offsets: archive.shared("offsets")?,
            characters: match archive.version() {
                1 => Vec::new().into(),
                _ => archive.shared("characters")?,
            },
            contractions: archive.shared("contractions")?,
            contracted_forms: self.strings("contracted forms")?,
            document_finder: OnceLock::new(),
            seams: None,
        })
    }
}

/// Version 1 kept no elements, only their attributes on segments, such as `speaker.party`. An
/// element is taken to end wherever one of its attributes changes.
pub(super) fn migrate(corpus: Corpus, archive: &Archive) -> Corpus {
    if archive.version() > 1 {
        return corpus;
    }
    let mut spans_by_name = BTreeMap::<&str, Vec<Span>>::new();
    for attribute in corpus.attributes() {
        // Sentences and documents are known better than their attributes show.
        if let Some((name, _)) = attribute
            .name()
            .split_once('.')
            .filter(|(name, _)| !["s", "text", "doc"].contains(name))
        {
            spans_by_name
                .entry(name)
                .or_default()
                .extend(attribute.spans().map(|(span, _)| span));
        }
    }
    spans_by_name
        .into_iter()
        .fold(corpus.clone(), |migrated, (name, spans)| {
            let edges: BTreeSet<Position> = spans
                .iter()
                .flat_map(|span| [span.start, span.end])
                .collect();
            let covered = corpus.view().within(spans);
            let between = edges
                .iter()
                .zip(edges.iter().skip(1))
                .map(|(&start, &end)| Span::new(start, end));
            migrated.with_elements(
                name,
                &between
                    .filter(|span| covered.contains(span.start))
                    .collect::<Vec<_>>(),
            )
        })
}
