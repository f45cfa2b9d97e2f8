//! What a bitext shows.

use cli::{Result, row};
use lexometry::{
    alignment::{PhraseExtractor, SentenceAlignment, WordAlignment},
    corpus_index::Span,
    prelude::*,
};

use crate::{
    figures,
    report::{Chapter, Section},
};

const ROWS: usize = 8;
const BEADS: usize = 3;
const CLUSTERS: usize = 6;
/// The most source and target words of a pair whose grid fits on a page.
const GRID: [usize; 2] = [12, 18];
/// The most links of a cluster that can be drawn.
const MAX_LINKS: usize = 12;

pub fn chapter(
    title: &str,
    bitext: &Bitext,
    sentences: Option<&SentenceAlignment>,
) -> Result<Chapter> {
    let mut sections = Vec::from_iter(sentences.map(beads));
    let links = WordAligner::new().progress(cli::progress()).align(bitext)?;
    sections.extend(word_links(bitext, &links));

    let phrases = PhraseExtractor::new().extract(bitext, &links)?;
    let rows = phrases
        .iter()
        .take(ROWS)
        .map(|it| row![it.source.to_string(), it.target.to_string(), it.frequency]);
    sections.push(Section::new(
        "Phrase pairs",
        "phrases",
        &["source", "target", "frequency"],
        rows,
    ));
    let lexicon = Lexicon::builder().progress(cli::progress()).build(bitext)?;
    let rows = lexicon
        .iter()
        .take(ROWS)
        .map(|it| row![it.source.clone(), it.target.clone(), it.frequency]);
    sections.push(Section::new(
        "Lexicon",
        "lexicon",
        &["source", "target", "frequency"],
        rows,
    ));
    sections.push(thesaurus(bitext)?);
    Ok(Chapter {
        title: title.into(),
        summary: format!("{} pairs.", bitext.len()),
        sections,
    })
}

/// Those that are not one sentence to one are the interesting ones.
fn beads(sentences: &SentenceAlignment) -> Section {
    let uneven = sentences
        .beads()
        .iter()
        .filter(|bead| bead.source.len() != bead.target.len());
    let sides = uneven
        .take(BEADS)
        .map(|bead| (sentences.text(bead), bead.confidence));
    let rows = sides
        .flat_map(|((source, target), confidence)| [row![confidence, source], row!["", target]]);
    Section::new(
        "Sentences that were merged or split in translation",
        "align_sentences",
        &["confidence", "bead"],
        rows,
    )
}

/// The most fully linked pair that fits on a page.
fn word_links(bitext: &Bitext, links: &WordAlignment) -> Option<Section> {
    let fits = |(_, (source, target)): &(usize, (Span, Span))| {
        source.len() <= GRID[0] && target.len() <= GRID[1]
    };
    let (row, (source, target)) = bitext
        .pairs()
        .enumerate()
        .filter(fits)
        .max_by_key(|&(row, _)| links.links(row).len())?;
    let [source, target] =
        [(bitext.source(), source), (bitext.target(), target)].map(|(side, span)| {
            span.positions()
                .map(|at| side.corpus().word(at))
                .collect::<Vec<_>>()
        });
    let word = |words: &[&str], at: u32| words[at as usize].to_owned();
    let rows = links.links(row).iter().map(|link| {
        row![
            word(&source, link.source),
            word(&target, link.target),
            link.probability
        ]
    });
    let section = Section::new(
        "The word links of one pair",
        "align_words",
        &["source", "target", "probability"],
        rows,
    );
    Some(section.with([figures::alignment_grid(&source, &target, links.links(row))]))
}

/// The most frequent clusters that have synonyms, and are small enough to draw.
fn thesaurus(bitext: &Bitext) -> Result<Section> {
    let thesaurus = Thesaurus::builder().build(bitext)?;
    let clusters = || {
        thesaurus
            .clusters()
            .iter()
            .filter(|cluster| (2..=MAX_LINKS).contains(&cluster.links().len()))
            .take(CLUSTERS)
    };
    let rows = clusters().map(|it| {
        row![
            it.sources().join(", "),
            it.targets().join(", "),
            it.frequency()
        ]
    });
    let section = Section::new(
        "Thesaurus",
        "thesaurus",
        &["source", "target", "frequency"],
        rows,
    );
    Ok(section.with(clusters().map(|cluster| figures::cluster_graph(cluster.links()))))
}
