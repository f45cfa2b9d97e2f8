//! Writing a corpus.

use std::path::Path;

use lexometry_base::envelope::Writer;
use rayon::prelude::*;

use super::contents::{CORPUS, Contents, Details};
use crate::{
    Attribute, Case, Corpus, Result, View, WordOrder, attribute::Extent, corpus::Structure,
    strings::Strings,
};

pub(super) fn save(corpus: &Corpus, path: &Path) -> Result<()> {
    let view = corpus.view();
    let names: Vec<_> = corpus.layers().collect();
    let prepare_layers = || {
        names
            .par_iter()
            .map(|name| Ok(Prepared::new(view.layer(name)?)))
            .collect::<Result<Vec<_>>>()
    };
    // Both sides need these, and would otherwise both count them.
    view.frequencies();
    let (index, layers) = rayon::join(|| view.index(), prepare_layers);
    let layers = layers?;

    let mut file = Writer::new(CORPUS)
        .value("contents", &contents(corpus))
        .value("details", &details(corpus))
        .array("suffixes", index.suffixes())
        .array("lcp", index.lcp())
        .array("buckets", index.buckets)
        .array("segment ends", corpus.segment_ends())
        .array("sentence ends", corpus.sentence_ends());
    file = add_structure(file, &corpus.structure);
    for (number, layer) in layers.iter().enumerate() {
        file = layer.add_to(file, &format!("layer {number}"));
    }
    file.save(path)
}

fn contents(corpus: &Corpus) -> Contents {
    Contents {
        tokenizer: corpus.tokenizer().into(),
        language: corpus.language().map(ToString::to_string),
        layers: corpus.layers().map(String::from).collect(),
        attributes: corpus
            .attributes()
            .iter()
            .map(|it| it.name().into())
            .collect(),
    }
}

fn details(corpus: &Corpus) -> Details {
    let is_of_elements = |attribute: &Attribute| !attribute.is_of_segments();
    Details {
        tokenized_as: corpus
            .structure
            .origin
            .language
            .as_ref()
            .map(ToString::to_string),
        foldings: corpus
            .layers
            .iter()
            .map(|layer| layer.folding.to_string())
            .collect(),
        of_elements: corpus.attributes().iter().map(is_of_elements).collect(),
        elements: corpus.element_names().map(String::from).collect(),
    }
}

fn add_structure<'a>(mut file: Writer<'a>, structure: &'a Structure) -> Writer<'a> {
    file = file
        .array("segments", &structure.segments)
        .array("documents", &structure.documents)
        .array("lines", &structure.lines)
        .array("line breaks", &structure.line_breaks)
        .array("offsets", &structure.offsets)
        .array("characters", &structure.characters)
        .array("contractions", &structure.contractions);
    file = add_strings(file, "document names", &structure.document_names);
    file = add_strings(file, "contracted forms", &structure.contracted_forms);
    for (number, attribute) in structure.attributes.iter().enumerate() {
        let name = |part: &str| format!("attribute {number} {part}");
        file = add_strings(file, &name("values"), &attribute.values)
            .array(&name("runs"), &attribute.ids);
        file = match &attribute.extent {
            Extent::Segments(starts) => file.array(&name("starts"), starts),
            Extent::Elements(spans) => file.array(&name("spans"), spans),
        };
    }
    for (number, elements) in structure.elements.iter().enumerate() {
        file = file.array(&format!("elements {number}"), elements.spans());
    }
    file
}

fn add_strings<'a>(file: Writer<'a>, name: &str, strings: &'a Strings) -> Writer<'a> {
    file.array(&format!("{name} bytes"), &strings.bytes)
        .array(&format!("{name} starts"), &strings.starts)
}

/// A layer with all that is otherwise worked out on first use, so that a mapped corpus answers at
/// once.
struct Prepared {
    folded: View,
    written: View,
    order: WordOrder,
}

impl Prepared {
    fn new(folded: View) -> Self {
        let written = folded.case(Case::Written);
        let build_transducers = || {
            [&written, &folded]
                .par_iter()
                .for_each(|view| _ = view.vocabulary().fst())
        };
        let (order, ()) = rayon::join(|| folded.word_order(), build_transducers);
        folded.spellings();
        folded.value_index();
        Self {
            folded,
            written,
            order,
        }
    }

    fn add_to<'a>(&'a self, mut file: Writer<'a>, layer: &str) -> Writer<'a> {
        let own = self.folded.own_layer();
        for (form, vocabulary) in [("written", &own.written), ("folded", &own.folded)] {
            file = add_strings(file, &format!("{layer} {form}"), &vocabulary.words).array(
                &format!("{layer} {form} fst"),
                vocabulary.fst().as_fst().as_bytes(),
            );
        }
        if let Some(index) = self.folded.value_index() {
            for (name, lists) in [("words", &index.words), ("exceptions", &index.exceptions)] {
                file = file
                    .array(&format!("{layer} {name} starts"), &lists.starts)
                    .array(&format!("{layer} {name}"), &lists.items);
            }
            file = file.array(&format!("{layer} departures"), &index.departures);
        } else if let Some(bits) = own.plane_count() {
            file = file.array(&format!("{layer} planes"), own.planes(bits));
        }
        file.array(&format!("{layer} tokens"), &own.tokens)
            .array(&format!("{layer} folds"), &own.folds)
            .array(&format!("{layer} frequencies"), self.written.frequencies())
            .array(&format!("{layer} spellings"), self.folded.spellings())
            .array(&format!("{layer} openings"), self.folded.openings())
            .array(&format!("{layer} ranks"), self.order.ranks())
            .array(&format!("{layer} irregular"), own.written.irregular())
    }
}
