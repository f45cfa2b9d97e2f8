//! The names of the input formats.

use lexometry_base::names;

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

names!(Format, "format", {
    Text = "text",
    Lines = "lines",
    Tokens = "tokens",
    Tagged = "tagged",
    Conllu = "conllu",
    Vrt = "vrt",
    Xml = "xml",
    Jsonl = "jsonl",
    Csv = "csv",
});

impl Format {
    /// The format that an extension in lower case stands for.
    pub fn from_extension(extension: &str) -> Option<Self> {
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

names!(BitextFormat, "bitext format", { Tmx = "tmx", Table = "tsv" | "csv", Bars = "bitext" });
