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
    /// CoNLL-U, with the layers `lemma`, `pos` (UPOS), `xpos`, `feats`, `head`, `deprel` and
    /// `misc`; or CoNLL-U Plus, with those that it declares.
    Conllu,
    /// A token a line between XML tags, as the Corpus Workbench and Sketch Engine read it.
    Vrt,
    /// XML: TEI, DocBook or any other vocabulary.
    Xml,
    /// A JSON object a line, each one a document of prose.
    Jsonl,
    /// A table with a header, each row a document of prose.
    Csv,
    /// A web page. It needs the feature `html`.
    Html,
    /// CommonMark with GitHub's extensions. It needs the feature `markdown`.
    Markdown,
    /// A Word file. It needs the feature `docx`.
    Docx,
    /// A book. It needs the feature `epub`.
    Epub,
    /// SRT or WebVTT, a segment a cue.
    Subtitles,
    /// A JSON array of records, each one a document of prose.
    Json,
    /// A Parquet table, each row a document of prose. It needs the feature `parquet`.
    Parquet,
    /// One language of a translation memory.
    Tmx,
    /// One language of a gettext catalogue.
    Po,
    /// One language of an XLIFF file.
    Xliff,
    /// `source ||| target`, which names no languages and so can only be read as a bitext.
    Bars,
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
    Html = "html",
    Markdown = "markdown",
    Docx = "docx",
    Epub = "epub",
    Subtitles = "subtitles",
    Json = "json",
    Parquet = "parquet",
    Tmx = "tmx",
    Po = "po",
    Xliff = "xliff",
    Bars = "bitext",
});

impl Format {
    /// The format that an extension in lower case stands for.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "conll" | "conllu" | "conllup" => Self::Conllu,
            "vrt" | "vert" => Self::Vrt,
            "xml" | "tei" => Self::Xml,
            "jsonl" | "ndjson" => Self::Jsonl,
            "csv" | "tsv" => Self::Csv,
            "html" | "htm" | "xhtml" => Self::Html,
            "md" | "markdown" => Self::Markdown,
            "docx" | "docm" => Self::Docx,
            "epub" => Self::Epub,
            "srt" | "vtt" => Self::Subtitles,
            "json" => Self::Json,
            "parquet" => Self::Parquet,
            "tmx" => Self::Tmx,
            "po" | "pot" => Self::Po,
            "xlf" | "xliff" | "sdlxliff" | "mqxliff" => Self::Xliff,
            "bitext" => Self::Bars,
            _ => return None,
        })
    }

    /// Its layout, if a file in this format always holds both sides of a bitext.
    pub fn bitext_layout(self) -> Option<BitextFormat> {
        match self {
            Self::Tmx => Some(BitextFormat::Tmx),
            Self::Po => Some(BitextFormat::Po),
            Self::Xliff => Some(BitextFormat::Xliff),
            Self::Bars => Some(BitextFormat::Bars),
            _ => None,
        }
    }

    /// Whether a line break in a segment's text is a line break in its file.
    #[doc(hidden)]
    pub fn has_lines(self) -> bool {
        let is_escaped = matches!(self, Self::Jsonl | Self::Json | Self::Parquet | Self::Docx);
        !is_escaped && self.bitext_layout().is_none()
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
    /// A gettext catalogue (`po`).
    Po,
    /// XLIFF 1.2 or 2 (`xliff`, `xlf`).
    Xliff,
}

names!(BitextFormat, "bitext format", {
    Tmx = "tmx",
    Table = "tsv" | "csv",
    Bars = "bitext",
    Po = "po",
    Xliff = "xliff" | "xlf",
});

impl BitextFormat {
    /// The layout that an extension in lower case stands for.
    pub fn from_extension(extension: &str) -> Option<Self> {
        match Format::from_extension(extension)? {
            Format::Csv => Some(Self::Table),
            other => other.bitext_layout(),
        }
    }

    /// The format of the same file as a corpus.
    pub(crate) fn as_format(self) -> Format {
        match self {
            Self::Tmx => Format::Tmx,
            Self::Table => Format::Csv,
            Self::Bars => Format::Bars,
            Self::Po => Format::Po,
            Self::Xliff => Format::Xliff,
        }
    }
}
