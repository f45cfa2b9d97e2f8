//! A corpus as a saved file.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use lexometry_base::envelope::{Archive, Kind, Writer};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Attribute, Case, Corpus, Language, MAX_DEPTH, Position, Result, Vocabulary,
    attribute::NO_VALUE,
    corpus::Structure,
    index::SuffixArray,
    layer::{ENDS_SEGMENT, ENDS_SENTENCE, ID, Layer},
    strings::{Strings, are_bounds},
};

const CORPUS: Kind = Kind::new("corpus", 1);

/// The one section that is not a raw array.
#[derive(Serialize, Deserialize)]
struct Contents {
    tokenizer: String,
    language: Option<Language>,
    layers: Vec<String>,
    attributes: Vec<String>,
}

impl Corpus {
    /// Saves the corpus with the suffix array of its default view. A save that fails or is killed
    /// leaves any old file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let view = self.view();
        let vocabularies = self
            .layers
            .par_iter()
            .flat_map(|layer| [&layer.written, &layer.folded]);
        let (index, ()) = rayon::join(
            || view.index(),
            || vocabularies.for_each(|vocabulary| _ = vocabulary.fst()),
        );
        let structure = &*self.structure;
        let contents = Contents {
            tokenizer: structure.tokenizer.clone(),
            language: structure.language.clone(),
            layers: self.layers().map(String::from).collect(),
            attributes: structure
                .attributes
                .iter()
                .map(|attribute| attribute.name.clone())
                .collect(),
        };
        let mut file = Writer::new(CORPUS)
            .value("contents", &contents)
            .array("segments", &structure.segments)
            .array("documents", &structure.documents)
            .array("lines", &structure.lines)
            .array("line breaks", &structure.line_breaks)
            .array("offsets", &structure.offsets)
            .array("contractions", &structure.contractions)
            .array("suffixes", index.suffixes())
            .array("lcp", index.lcp())
            .array("buckets", index.buckets);
        file = add_strings(file, "document names", &structure.document_names);
        file = add_strings(file, "contracted forms", &structure.contracted_forms);
        for (n, attribute) in structure.attributes.iter().enumerate() {
            file = add_strings(file, &format!("attribute {n} values"), &attribute.values)
                .array(&format!("attribute {n} starts"), &attribute.starts)
                .array(&format!("attribute {n} runs"), &attribute.runs);
        }
        for (n, layer) in self.layers.iter().enumerate() {
            file = file
                .array(&format!("layer {n} tokens"), &layer.tokens)
                .array(&format!("layer {n} folds"), &layer.folds);
            for (form, vocabulary) in [("written", &layer.written), ("folded", &layer.folded)] {
                file = add_strings(file, &format!("layer {n} {form}"), &vocabulary.words).array(
                    &format!("layer {n} {form} fst"),
                    vocabulary.fst().as_fst().as_bytes(),
                );
            }
        }
        file.save(path)
    }

    /// Reads a saved corpus into memory and verifies it.
    ///
    /// # Errors
    /// Says whether the file is foreign, newer, cut short or otherwise damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path, CORPUS)?;
        let corpus = load(&archive)?;
        if is_consistent(&corpus) && follows_text(&corpus) {
            Ok(corpus)
        } else {
            Err(archive.damaged("its sections do not fit together"))
        }
    }

    /// Maps a saved corpus. This is instant, and serves files larger than memory.
    ///
    /// # Safety
    /// The file must be intact, for it is not verified, and nobody may change it while the corpus
    /// or anything made from it is alive. Saving over it is harmless on Unix, since a save replaces
    /// the file.
    #[allow(unsafe_code)]
    pub unsafe fn map(path: impl AsRef<Path>) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        load(&unsafe { Archive::map(path.as_ref(), CORPUS) }?)
    }
}

fn add_strings<'a>(file: Writer<'a>, name: &str, strings: &'a Strings) -> Writer<'a> {
    file.array(&format!("{name} bytes"), &strings.bytes)
        .array(&format!("{name} starts"), &strings.starts)
}

fn load(archive: &Archive) -> Result<Corpus> {
    let contents: Contents = archive.value("contents")?;
    let strings = |name: &str| -> Result<_> {
        Ok(Strings {
            bytes: archive.shared(&format!("{name} bytes"))?,
            starts: archive.shared(&format!("{name} starts"))?,
        })
    };
    let vocabulary = |name: &str| -> Result<_> {
        let fst = fst::Map::new(archive.shared(&format!("{name} fst"))?);
        let fst =
            fst.map_err(|_| archive.damaged(format!("section `{name} fst` is unreadable")))?;
        Ok(Vocabulary {
            words: strings(name)?,
            fst: fst.into(),
        })
    };
    let layer = |(n, name)| {
        Ok(Arc::new(Layer {
            name,
            tokens: archive.shared(&format!("layer {n} tokens"))?,
            written: vocabulary(&format!("layer {n} written"))?,
            folded: vocabulary(&format!("layer {n} folded"))?,
            folds: archive.shared(&format!("layer {n} folds"))?,
            counts: Default::default(),
        }))
    };
    let attribute = |(n, name)| {
        Ok(Attribute {
            name,
            starts: archive.shared(&format!("attribute {n} starts"))?,
            runs: archive.shared(&format!("attribute {n} runs"))?,
            values: strings(&format!("attribute {n} values"))?,
        })
    };
    let layers: Arc<[_]> = contents
        .layers
        .into_iter()
        .enumerate()
        .map(layer)
        .collect::<Result<_>>()?;
    let words = layers
        .first()
        .ok_or_else(|| archive.damaged("it has no words"))?;
    let (suffixes, lcp, buckets) = (
        archive.shared("suffixes")?,
        archive.shared("lcp")?,
        archive.shared("buckets")?,
    );
    words.counts[Case::Folded as usize]
        .suffixes
        .get_or_init(|| SuffixArray {
            suffixes,
            lcp,
            buckets,
        });
    let structure = Structure {
        tokenizer: contents.tokenizer,
        language: contents.language,
        segments: archive.shared("segments")?,
        documents: archive.shared("documents")?,
        document_names: strings("document names")?,
        attributes: contents
            .attributes
            .into_iter()
            .enumerate()
            .map(attribute)
            .collect::<Result<_>>()?,
        lines: archive.shared("lines")?,
        line_breaks: archive.shared("line breaks")?,
        offsets: archive.shared("offsets")?,
        contractions: archive.shared("contractions")?,
        contracted_forms: strings("contracted forms")?,
        document_finder: OnceLock::new(),
    };
    Ok(Corpus {
        layers,
        structure: Arc::new(structure),
    })
}

/// Whether every length agrees and every number points at something.
fn is_consistent(corpus: &Corpus) -> bool {
    let (tokens, it) = (corpus.len(), &*corpus.structure);
    let segments = it.lines.len();
    let below = |numbers: &[u32], mask: u32, limit: usize| {
        let limit = limit as u32;
        numbers.par_chunks(1 << 16).all(|chunk| {
            chunk
                .iter()
                .fold(true, |all, number| all & (number & mask < limit))
        })
    };
    let layer_fits = |layer: &Arc<Layer>| {
        let fits = |words: &Vocabulary| {
            words.words.is_valid()
                && words.fst().len() == words.len()
                && words.fst().as_fst().verify().is_ok()
        };
        let ends = ENDS_SEGMENT | ENDS_SENTENCE;
        (layer.tokens.len() == tokens && layer.tokens.last().is_none_or(|last| last & ends == ends))
            && (fits(&layer.written)
                && fits(&layer.folded)
                && layer.folds.len() == layer.written.len())
            && (below(&layer.tokens, ID, layer.written.len())
                && below(&layer.folds, !0, layer.folded.len()))
    };
    let attribute_fits = |attribute: &Attribute| {
        (are_bounds(&attribute.starts, segments)
            && attribute.starts.len() == attribute.runs.len() + 1)
            && attribute.values.is_valid()
            && attribute
                .runs
                .iter()
                .all(|&value| value == NO_VALUE || (value as usize) < attribute.values.len())
    };
    let index_fits = |SuffixArray {
                          suffixes,
                          lcp,
                          buckets,
                      }: &SuffixArray| {
        (suffixes.len() == tokens
            && lcp.len() == tokens
            && below(bytemuck::cast_slice(suffixes), !0, tokens))
            && (are_bounds(buckets, tokens) && buckets.len() == corpus.layers[0].folded.len() + 1)
    };
    (are_bounds(&it.segments, tokens) && it.segments.len() == segments + 1)
        && (are_bounds(&it.documents, segments)
            && it.documents.len() == it.document_names.len() + 1)
        && (it.document_names.is_valid()
            && it.contracted_forms.is_valid()
            && it.line_breaks.is_sorted())
        && (it.contractions.len() == it.contracted_forms.len()
            && it.contractions.iter().all(|[start, end]| start < end))
        && (it.offsets.is_empty() || it.offsets.len() == tokens)
        && it.attributes.iter().all(attribute_fits)
        && corpus.layers.iter().all(layer_fits)
        && corpus.layers[0].counts[Case::Folded as usize]
            .suffixes
            .get()
            .is_some_and(index_fits)
}

/// Whether the flags mark the segments, and the suffixes are in order. Reading the text at every
/// suffix would take several times as long as the rest of opening, so in a large corpus an even
/// sample of them is checked.
fn follows_text(corpus: &Corpus) -> bool {
    const SAMPLE: usize = 1 << 16;
    let (view, words) = (corpus.view(), &*corpus.layers[0].tokens);
    let (stream, index) = (view.stream(), view.index());
    let filled = || corpus.segments().filter(|segment| !segment.is_empty());
    let ends = words.par_chunks(SAMPLE).map(|chunk| {
        chunk
            .iter()
            .filter(|&token| token & ENDS_SEGMENT != 0)
            .count()
    });
    let same_flags = |layer: &Arc<Layer>| {
        layer
            .tokens
            .iter()
            .zip(words)
            .all(|(own, word)| (own ^ word) & !ID == 0)
    };

    let suffix = |start: Position| {
        std::iter::once(stream.id(start))
            .chain(stream.after(start))
            .take(MAX_DEPTH)
    };
    let in_order = |rank: usize| {
        let (start, word) = (
            index.suffixes()[rank],
            stream.id(index.suffixes()[rank]).index(),
        );
        let before = rank
            .checked_sub(1)
            .map(|previous| index.suffixes()[previous]);
        let shared = before.map_or(0, |before| {
            suffix(before)
                .zip(suffix(start))
                .take_while(|(a, b)| a == b)
                .count()
        });
        (index.buckets[word]..index.buckets[word + 1]).contains(&(rank as u32))
            && shared == usize::from(index.lcp()[rank])
            && before.is_none_or(|before| {
                suffix(before)
                    .cmp(suffix(start))
                    .then(before.cmp(&start))
                    .is_lt()
            })
    };
    filled().all(|segment| {
        stream.ends_segment(segment.end - 1) && stream.ends_sentence(segment.end - 1)
    }) && ends.sum::<usize>() == filled().count()
        && corpus.layers[1..].iter().all(same_flags)
        && (0..words.len())
            .into_par_iter()
            .step_by(words.len().div_ceil(SAMPLE).max(1))
            .all(in_order)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_that_passes_its_checksums_must_still_follow_the_text() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for (suffixes, lcp, is_right) in [
            ([0, 1], [0, 0], true),
            ([1, 1], [0, 0], false),
            ([0, 1], [0, 9], false),
        ] {
            let corpus = Corpus::from_segments(["a b"]).unwrap();
            let (suffixes, lcp) = (
                Vec::from(suffixes.map(Position)).into(),
                Vec::from(lcp).into(),
            );
            corpus.layers[0].counts[0]
                .suffixes
                .get_or_init(|| SuffixArray {
                    suffixes,
                    lcp,
                    buckets: vec![0, 1, 2].into(),
                });
            corpus.save(&file).unwrap();
            assert_eq!(Corpus::open(&file).is_ok(), is_right);
        }
    }
}
