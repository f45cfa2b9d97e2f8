//! What a bitext shows.

use cli::{Result, row};
use lexometry::{
    alignment::{Link, PhraseExtractor, SentenceAlignment, WordAlignment},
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
/// With fewer pairs, a word with two senses passes for two synonyms.
const FOR_THESAURUS: usize = 2000;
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
    sections.push(term_base(bitext)?);
    if bitext.len() >= FOR_THESAURUS {
        sections.push(thesaurus(bitext)?);
    }
    Ok(Chapter {
        title: title.into(),
        summary: format!("{} pairs.", bitext.len()),
        sections,
    })
}

fn term_base(bitext: &Bitext) -> Result<Section> {
    let builder = Lexicon::builder().terms(true).progress(cli::progress());
    let terms = builder.build(bitext)?;
    let best = terms.iter().take(ROWS);
    let rows = best.map(|it| row![it.source.clone(), it.target.clone(), it.frequency]);
    let columns = &["source", "target", "frequency"];
    Ok(Section::new("Term base", "lexicon --terms", columns, rows)
        .explained("The frequency is the number of pairs with this translation."))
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
    .explained("Confidence is the probability that exactly these sentences translate each other.")
}

/// Of the pairs that fit on a page, the one with most sure links and fewest doubtful ones.
fn word_links(bitext: &Bitext, links: &WordAlignment) -> Option<Section> {
    let fits = |(_, (source, target)): &(usize, (Span, Span))| {
        source.len() <= GRID[0] && target.len() <= GRID[1]
    };
    let worth = |link: &Link| if link.probability > 0.9 { 1 } else { -3 };
    let (row, (source, target)) = bitext
        .pairs()
        .enumerate()
        .filter(fits)
        .max_by_key(|&(row, _)| links.links(row).iter().map(worth).sum::<i32>())?;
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
    )
    .explained("The probability of each link, by a model that is learned from these pairs alone.");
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
