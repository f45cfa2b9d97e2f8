//! What one corpus shows.

use cli::{Align, Cell, Result, row};
use lexometry::{
    association::Parts,
    clustering::{Contexts, Hierarchy, Linkage, Metric},
    concordance::{Concordance, Context},
    prelude::*,
    termextract::{NewWordFinder, TemplateExtractor, Term},
};

use crate::{
    figures,
    report::{Chapter, Section},
};

const ROWS: usize = 6;
/// Templates and new words look at every repeated string, so a large corpus gives them only so many
/// tokens.
const BEGINNING: usize = 200_000;
/// The log-likelihood that chance passes once in twenty times.
const SIGNIFICANT: f64 = 3.84;
/// With fewer tokens, word classes are mostly noise.
const FOR_CLASSES: usize = 50_000;
/// How many words the tree of like words shows.
const LEAVES: usize = 24;
const CLASSES: usize = 24;

pub fn chapter(title: &str, corpus: &Corpus) -> Result<Chapter> {
    let (tokens, types) = (corpus.len(), corpus.view().vocabulary().len());
    let summary = format!(
        "{tokens} tokens of {types} types, in {} segments.",
        corpus.segment_count()
    );
    let terms = TermExtractor::new()
        .min_frequency(2)
        .top(ROWS)
        .progress(cli::progress())
        .extract(corpus)?;

    let mut sections = Vec::new();
    if let Some(first) = terms.first() {
        let hits = Query::literal(&first.text)?.find(corpus)?;
        sections.extend([
            concordance(&first.text, hits.clone())?,
            dispersion(corpus, &terms),
            collocates(&first.text, &hits)?,
        ]);
    }
    // Japanese words are split inside their endings, which are then all that recurs.
    if corpus.view().language() != Language::JAPANESE {
        sections.push(set_phrases(corpus)?);
    }
    let beginning = corpus
        .view()
        .filter(|segment| corpus.segment(segment).start.index() < BEGINNING);
    sections.push(templates(&beginning)?);
    if corpus
        .language()
        .is_none_or(|language| language.code() == "zh")
    {
        sections.push(new_words(&beginning)?);
    }
    if corpus.len() >= FOR_CLASSES {
        sections.extend(word_classes(corpus)?);
    }
    Ok(Chapter {
        title: title.into(),
        summary,
        sections,
    })
}

fn set_phrases(corpus: &Corpus) -> Result<Section> {
    let finder = Ngrams::new().stop_words(corpus.view().stop_words());
    let finder = finder.min_len(3).maximal(true).top(ROWS);
    let ngrams = finder.find(corpus)?;
    let rows = ngrams
        .iter()
        .map(|it| row![it.text, it.frequency, it.score]);
    Ok(Section::new(
        "Set phrases",
        "ngrams",
        &["ngram", "frequency", "score"],
        rows,
    )
    .explained(
        "The score is the log-likelihood with which the parts attract, where they do so least.",
    ))
}

fn templates(view: &View) -> Result<Section> {
    let best = TemplateExtractor::new()
        .extract(view)?
        .into_iter()
        .take(ROWS);
    let rows = best.map(|it| row![it.to_string(), it.spans.len()]);
    Ok(
        Section::new("Templates", "terms", &["template", "frequency"], rows)
            .explained("Each … is a slot that different words fill."),
    )
}

fn new_words(view: &View) -> Result<Section> {
    let best = NewWordFinder::new().find(view)?.into_iter().take(ROWS);
    let rows = best.map(|it| row![it.word, it.frequency]);
    Ok(Section::new(
        "Words found without a dictionary",
        "segment",
        &["word", "frequency"],
        rows,
    ))
}

fn concordance(query: &str, hits: Concordance) -> Result<Section> {
    let title = format!("Concordance of “{query}”: a sample of {} hits", hits.len());
    let shown = hits
        .sample(ROWS + 2, 0)
        .sort_by([Key::Right])?
        .context(Context::Width(38));
    let rows = shown.lines().map(|line| {
        row![
            Cell::Text(line.left().into(), Align::Right),
            line.keyword(),
            line.right()
        ]
    });
    Ok(Section::new(
        title,
        "kwic",
        &["left", "match", "right"],
        rows,
    ))
}

fn dispersion(corpus: &Corpus, terms: &[Term]) -> Section {
    let parts = Parts::equal(corpus, 10);
    let starts = |term: &Term| term.spans.iter().map(|span| span.start).collect::<Vec<_>>();
    let rows = terms.iter().map(|term| {
        row![
            term.text.clone(),
            term.frequency,
            term.score,
            parts.dispersion(&starts(term)).juilland_d
        ]
    });
    let places = terms.iter().map(|term| {
        (
            &*term.text,
            starts(term)
                .iter()
                .map(|at| f64::from(at.0) / corpus.len() as f64)
                .collect(),
        )
    });
    Section::new(
        "Terms, and where they occur",
        "terms",
        &["term", "frequency", "score", "evenness"], rows, ).explained("The score only ranks: it rises for a frequent, topical noun phrase. Evenness is Juilland's D \
         over tenths of the text, from 0 for one place to 1 for all alike.")
    .with([figures::dispersion(&places.collect::<Vec<_>>())])
}

fn collocates(query: &str, hits: &Concordance) -> Result<Section> {
    let found = Collocates::new()
        .window(3)
        .stop_words(hits.view().stop_words())
        .top(ROWS)
        .of(hits.view(), hits)?;
    let rows = found
        .iter()
        .filter(|it| it.score >= SIGNIFICANT)
        .map(|it| row![it.word.to_owned(), it.frequency, it.score]);
    Ok(Section::new(
        format!("Collocates of “{query}”"),
        "collocates",
        &["collocate", "frequency", "score"],
        rows,
    )
    .explained(
        "Within three words. The score is log-likelihood: chance passes 3.8 once in twenty.",
    ))
}

fn word_classes(corpus: &Corpus) -> Result<Option<Section>> {
    let vectors = Contexts::new().min_frequency(3).top(LEAVES).build(corpus)?;
    if vectors.words().len() < LEAVES {
        return Ok(None);
    }
    let tree = Hierarchy::new()
        .linkage(Linkage::Average)
        .metric(Metric::Cosine)
        .cluster(vectors.points())?;
    let classes = WordClusterer::new(CLASSES)
        .min_frequency(3)
        .progress(cli::progress())
        .cluster(corpus)?;
    let rows = classes.classes().map(|members| {
        let words: Vec<&str> = members.iter().take(7).map(|it| &*it.word).collect();
        row![words.join("  ")]
    });
    Ok(Some(
        Section::new("Word classes", "word_classes", &["commonest members"], rows)
            .explained("The words of a class have like neighbours.")
            .with([figures::dendrogram(&tree, vectors.words())]),
    ))
}
