//! The names of the input formats.

use std::str::FromStr;

use crate::Error;

/// How a corpus file is laid out. It parses from its name in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Prose. A blank line or an ideographic-space indent begins a paragraph, which is a segment.
    #[default]
    Text,
    /// A segment a line, with a blank line between documents.
    Lines,
    /// Like `Lines`, already split by spaces.
    Tokens,
    /// Like `Tokens`, each written `word/TAG` or `word(TAG)`. The tags are the layer `pos`.
    Tagged,
    /// CoNLL-U, with the layers `lemma`, `pos` (UPOS), `xpos`, `feats`, `head` and `deprel`.
    Conllu,
    /// A token a line between XML tags, as the Corpus Workbench and Sketch Engine read it.
    Vrt,
    /// XML with TEI-style `<p>` and `<s>`.
    Xml,
    /// A JSON object a line, each one a document of prose.
    Jsonl,
    /// A table with a header, each row a document of prose.
    Csv,
}

impl Format {
    const NAMES: [(&str, Self); 9] = [
        ("text", Self::Text),
        ("lines", Self::Lines),
        ("tokens", Self::Tokens),
        ("tagged", Self::Tagged),
        ("conllu", Self::Conllu),
        ("vrt", Self::Vrt),
        ("xml", Self::Xml),
        ("jsonl", Self::Jsonl),
        ("csv", Self::Csv),
    ];

    pub(super) fn from_extension(extension: &str) -> Option<Self> {
        match extension {
            "conllu" | "vrt" | "xml" | "jsonl" | "csv" => extension.parse().ok(),
            "vert" => Some(Self::Vrt),
            "tei" => Some(Self::Xml),
            "ndjson" => Some(Self::Jsonl),
            "tsv" => Some(Self::Csv),
            _ => None,
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        lookup("format", name, &Self::NAMES)
    }
}

/// How a file that holds both sides of a bitext is laid out. It parses from its usual extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BitextFormat {
    /// A translation memory (`tmx`).
    Tmx,
    /// Two columns, or named ones (`tsv`, `csv`).
    Table,
    /// `source ||| target`, already split by spaces (`bitext`).
    Bars,
}

impl FromStr for BitextFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        lookup(
            "bitext format",
            name,
            &[
                ("tmx", Self::Tmx),
                ("tsv", Self::Table),
                ("csv", Self::Table),
                ("bitext", Self::Bars),
            ],
        )
    }
}

fn lookup<T: Copy>(what: &'static str, name: &str, known: &[(&str, T)]) -> Result<T, Error> {
    let found = known.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
    found
        .map(|&(_, format)| format)
        .ok_or_else(|| Error::unknown(what, name, known.iter().map(|(own, _)| own)))
}
