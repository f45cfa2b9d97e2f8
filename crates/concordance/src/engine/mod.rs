//! Running a query. The anchor gives the places worth a look, in corpus order and in parallel
//! parts, and a matcher reads the text around them.

mod automaton;
mod fuzzy;
mod mask;
mod matcher;
mod places;
mod states;
mod text;

use automaton::Automaton;
use lexometry_corpus_index::View;
use matcher::Matcher;
use places::search;
use text::Text;

use crate::{
    Fuzzy, Hit, Query, Result, Strategy,
    compile::{Compiler, Pattern},
    query::Node,
};

pub(crate) struct Found {
    pub hits: Vec<Hit>,
    /// A fuzzy query's options and tokens.
    pub fuzzy: Option<(Fuzzy, Vec<String>)>,
}

pub(crate) fn find(query: &Query, view: &View) -> Result<Found> {
    let compiler = Compiler::new(view)?;
    let words = view.words();
    let text = Text::new(&words, &compiler.sources, query.within_sentence);
    if let Node::Fuzzy(words, options) = &query.node {
        let pattern = compiler.fuzzy_pattern(words, *options)?;
        let anchor = compiler.fuzzy_anchor(&pattern);
        let hits = search(view, &text, anchor, |places| {
            fuzzy::find(&pattern, view, &text, places)
        });
        let tokens = pattern.words.into_iter().map(|word| word.text).collect();
        return Ok(Found {
            hits,
            fuzzy: Some((*options, tokens)),
        });
    }
    let pattern = compiler.pattern(&query.node)?;
    // A set of states is an array of 64-bit blocks, and the fewest that will do are the fastest.
    let find_exactly = match pattern.size() {
        0..=64 => find_exactly::<1>,
        65..=256 => find_exactly::<4>,
        _ => find_exactly::<16>,
    };
    Ok(Found {
        hits: find_exactly(&compiler, &pattern, query.strategy, view, &text),
        fuzzy: None,
    })
}

fn find_exactly<const BLOCKS: usize>(
    compiler: &Compiler,
    pattern: &Pattern,
    strategy: Strategy,
    view: &View,
    text: &Text,
) -> Vec<Hit> {
    let anchor = compiler.anchor(pattern);
    let after = anchor.as_ref().map_or(0, |anchor| anchor.after);
    let matcher = Matcher::new(Automaton::<BLOCKS>::new(pattern), strategy, text);
    search(view, text, anchor, |places| matcher.find(places, after))
}
