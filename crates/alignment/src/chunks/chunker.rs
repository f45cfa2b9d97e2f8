//! Shallow parsing of one language.

use std::ops::Range;

use lexometry_base::{Source, Text, check};
use lexometry_corpus_index::{Case, Corpus, CorpusBuilder, Position, Span, Token, View};
use lexometry_language::is_han;
use rayon::prelude::*;

use super::rules::Rules;
use crate::{Error, Result};

/// The kind of the empty fragment at each end of a segment.
const EDGE: &str = "EDGE";
/// Segments that share one corpus of fragments, so that a rule is one query for them all.
const SEGMENTS_AT_ONCE: usize = 512;

/// A flat group of words.
///
/// ```
/// # use lexometry_corpus_index::Corpus;
/// let corpus = Corpus::from_segments(["the cat"])?.with_layer("pos", ["DET", "NOUN"])?;
/// let chunk = &lexometry_alignment::Chunker::english().chunk(&corpus)?[0][0];
/// assert_eq!((&*chunk.kind, chunk.span.len()), ("NP", 2));
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chunk {
    /// Its words.
    pub span: Span,
    /// What the last rule to match it made it: `NP`, `VG`, `PP`, `ADJP`, `ADVP`, `CONJ` and so on.
    /// A word that no rule matched keeps its tag.
    pub kind: String,
}

/// Zhou, Liu and Yu's shallow parser: a forward scan builds small fragments, and a backward scan
/// extends and types them. Its rules are CQL patterns, and see only words and the layer `pos`.
///
/// ```
/// use lexometry_alignment::Chunker;
/// use lexometry_corpus_index::Corpus;
///
/// let tags = ["PRON", "AUX", "VERB", "ADP", "DET", "NOUN"];
/// let corpus = Corpus::from_segments(["It had fallen across the road"])?;
/// let corpus = corpus.with_layer("pos", tags)?;
/// let chunks = Chunker::english().chunk(&corpus)?;
/// let texts: Vec<String> = chunks[0].iter().map(|chunk| corpus.text(chunk.span)).collect();
/// assert_eq!(texts, ["It", "had fallen", "across the road"]);
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Chunker(Rules);

impl Chunker {
    /// The rules for English, over Universal Dependencies tags.
    pub fn english() -> Self {
        Self::built_in(include_str!("../../rules/english.rules"))
    }

    /// The rules for Chinese in either script, over Universal Dependencies tags or jieba's.
    pub fn chinese() -> Self {
        Self::built_in(include_str!("../../rules/chinese.rules"))
    }

    fn built_in(rules: &str) -> Self {
        Self(
            Rules::parse(&Text::new("built-in rules", rules))
                .expect("the built-in rules are valid"),
        )
    }

    /// The built-in rules for a corpus's language. If it names none, those for its script.
    ///
    /// # Errors
    /// If the language is neither English nor Chinese.
    pub fn for_corpus(view: impl Into<View>) -> Result<Self> {
        let view = view.into();
        let code = match view.corpus().language() {
            Some(language) => language.code(),
            None if is_mostly_han(&view) => "zh",
            None => "en",
        };
        let has_rules = matches!(code, "en" | "zh");
        check::that(
            has_rules,
            "the language",
            code,
            "en or zh, unless rules are given for it",
        )?;
        Ok(if code == "zh" {
            Self::chinese()
        } else {
            Self::english()
        })
    }

    /// Reads rules from a path or a [`Source`].
    ///
    /// # Errors
    /// If it cannot be read, or a line is not a rule.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        Ok(Self(Rules::parse(
            &source.into().decode(Default::default())?,
        )?))
    }

    /// The chunks of each segment. Every word is in exactly one.
    ///
    /// # Errors
    /// If the corpus has no layer `pos`, or a rule names a layer other than `first` and `last`.
    pub fn chunk(&self, view: impl Into<View>) -> Result<Vec<Vec<Chunk>>> {
        let view = view.into();
        let words = view.corpus().view();
        let tags = words.case(Case::Written).layer("pos");
        let tags = tags
            .map_err(|_| Error::parameter("chunks need tags, and a side has none: tag it first"))?;
        let segments: Vec<Span> = view.segments().collect();
        let batches: Result<Vec<_>> = segments
            .par_chunks(SEGMENTS_AT_ONCE)
            .map(|segments| self.apply_rules(segments, &words, &tags))
            .collect();
        Ok(batches?.into_iter().flatten().collect())
    }

    fn apply_rules(&self, segments: &[Span], words: &View, tags: &View) -> Result<Vec<Vec<Chunk>>> {
        let mut fragments = self.single_words(segments, tags);
        let mut corpus = as_corpus(&fragments, words)?;
        for rule in &self.0.rules {
            let mut runs = rule.matches(&corpus)?;
            runs.retain(|run| !fragments[run.clone()].iter().any(Fragment::is_edge));
            if !runs.is_empty() {
                fragments = join_runs(&fragments, runs, &rule.kind);
                corpus = as_corpus(&fragments, words)?;
            }
        }
        // Every other gap between edges is the one between two segments.
        let segments = fragments.split(Fragment::is_edge).skip(1).step_by(2);
        let chunks = segments.map(|segment| segment.iter().map(Fragment::chunk).collect());
        Ok(chunks.collect())
    }

    /// A fragment for each word, whose kind is its tag, and an edge at both ends of each segment.
    fn single_words<'a>(&'a self, segments: &[Span], tags: &'a View) -> Vec<Fragment<'a>> {
        let mut fragments = Vec::new();
        for segment in segments {
            fragments.push(Fragment::edge(segment.start));
            for position in segment.positions() {
                let tag = tags.word_at(position);
                let kind = self.0.tags.get(tag).map_or(tag, String::as_str);
                fragments.push(Fragment {
                    span: Span::at(position, 1),
                    kind,
                });
            }
            fragments.push(Fragment::edge(segment.end));
        }
        fragments
    }
}

/// A chunk in the making.
#[derive(Clone, Copy)]
struct Fragment<'a> {
    span: Span,
    kind: &'a str,
}

impl Fragment<'_> {
    fn edge(position: Position) -> Self {
        Self {
            span: Span::at(position, 0),
            kind: EDGE,
        }
    }

    fn is_edge(&self) -> bool {
        self.span.is_empty()
    }

    fn chunk(&self) -> Chunk {
        Chunk {
            span: self.span,
            kind: self.kind.into(),
        }
    }
}

/// The fragments, with each of some runs of them made one of a new kind.
fn join_runs<'a>(
    fragments: &[Fragment<'a>],
    runs: Vec<Range<usize>>,
    kind: &'a str,
) -> Vec<Fragment<'a>> {
    let mut joined = Vec::with_capacity(fragments.len());
    let mut done = 0;
    for run in runs {
        joined.extend_from_slice(&fragments[done..run.start]);
        let span = Span::new(
            fragments[run.start].span.start,
            fragments[run.end - 1].span.end,
        );
        joined.push(Fragment { span, kind });
        done = run.end;
    }
    joined.extend_from_slice(&fragments[done..]);
    joined
}

/// What the rules search: a token for each fragment, whose word is the fragment's kind.
fn as_corpus(fragments: &[Fragment], words: &View) -> Result<Corpus> {
    let mut builder = CorpusBuilder::new();
    let mut is_inside_segment = false;
    for fragment in fragments {
        let (first, last) = if fragment.is_edge() {
            is_inside_segment = !is_inside_segment;
            ("_", "_")
        } else {
            (
                words.word_at(fragment.span.start),
                words.word_at(fragment.span.end - 1),
            )
        };
        let layers = &[("first", first), ("last", last)];
        builder.push_token(Token {
            layers,
            ..Token::new(fragment.kind)
        });
        if !is_inside_segment {
            builder.end_segment();
        }
    }
    builder.finish()
}

pub(super) fn is_mostly_han(view: &View) -> bool {
    let mut han_tokens = 0;
    for ((_, word), &frequency) in view.vocabulary().iter().zip(view.frequencies()) {
        if word.starts_with(is_han) {
            han_tokens += frequency as usize;
        }
    }
    2 * han_tokens > view.len()
}
