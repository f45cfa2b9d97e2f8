//! Shallow parsing of one language.

use lexometry_corpus_index::{
    Case, Corpus, CorpusBuilder, Source, Span, Text, Token, View, is_han,
};
use rayon::prelude::*;

use super::rules::Rules;
use crate::{Error, Result};

/// The kind of the empty fragment at each end of a segment.
const EDGE: &str = "EDGE";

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
/// let corpus = Corpus::from_segments(["It had fallen across the road"])?.with_layer("pos", tags)?;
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
    pub fn for_corpus(corpus: &Corpus) -> Result<Self> {
        let code = corpus.language().map_or_else(
            || if is_mostly_han(corpus) { "zh" } else { "en" },
            |it| it.code(),
        );
        Error::check(
            "the language",
            code,
            matches!(code, "en" | "zh"),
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
    pub fn chunk(&self, corpus: &Corpus) -> Result<Vec<Vec<Chunk>>> {
        let (words, tags) = (
            corpus.view(),
            corpus.view().case(Case::Written).layer("pos")?,
        );
        let segments: Vec<Span> = corpus.segments().collect();
        let batches = segments
            .par_chunks(512)
            .map(|segments| self.scan(segments, &words, &tags));
        Ok(batches
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect())
    }

    fn scan(&self, segments: &[Span], words: &View, tags: &View) -> Result<Vec<Vec<Chunk>>> {
        let tag = |at| {
            self.0
                .tags
                .get(tags.word_at(at))
                .map_or(tags.word_at(at), String::as_str)
        };
        let mut fragments: Vec<(Span, &str)> = Vec::new();
        for segment in segments {
            fragments.push((Span::at(segment.start, 0), EDGE));
            fragments.extend(segment.positions().map(|at| (Span::at(at, 1), tag(at))));
            fragments.push((Span::at(segment.end, 0), EDGE));
        }
        let mut corpus = as_corpus(&fragments, words)?;
        for rule in &self.0.rules {
            let mut runs = rule.matches(&corpus)?;
            runs.retain(|run| {
                fragments[run.clone()]
                    .iter()
                    .all(|(span, _)| !span.is_empty())
            });
            if runs.is_empty() {
                continue;
            }
            let (mut joined, mut done) = (Vec::with_capacity(fragments.len()), 0);
            for run in runs {
                joined.extend_from_slice(&fragments[done..run.start]);
                joined.push((
                    Span::new(fragments[run.start].0.start, fragments[run.end - 1].0.end),
                    &*rule.kind,
                ));
                done = run.end;
            }
            joined.extend_from_slice(&fragments[done..]);
            corpus = as_corpus(&joined, words)?;
            fragments = joined;
        }
        let between_edges = fragments
            .split(|(span, _)| span.is_empty())
            .skip(1)
            .step_by(2);
        Ok(between_edges
            .map(|it| {
                it.iter()
                    .map(|&(span, kind)| Chunk {
                        span,
                        kind: kind.into(),
                    })
                    .collect()
            })
            .collect())
    }
}

/// What the rules search: a token for each fragment, whose word is the fragment's kind.
fn as_corpus(fragments: &[(Span, &str)], words: &View) -> Result<Corpus> {
    let (mut builder, mut is_open) = (CorpusBuilder::new(), false);
    for &(span, kind) in fragments {
        let [first, last] = if span.is_empty() {
            ["_"; 2]
        } else {
            [span.start, span.end - 1].map(|at| words.word_at(at))
        };
        builder.push_token(Token {
            layers: &[("first", first), ("last", last)],
            ..Token::new(kind)
        });
        is_open ^= span.is_empty();
        if !is_open {
            builder.end_segment();
        }
    }
    Ok(builder.finish()?)
}

pub(super) fn is_mostly_han(corpus: &Corpus) -> bool {
    let view = corpus.view();
    let han = view
        .vocabulary()
        .iter()
        .filter(|(_, word)| word.starts_with(is_han));
    2 * han
        .map(|(id, _)| view.frequencies()[id.index()] as usize)
        .sum::<usize>()
        > view.len()
}
