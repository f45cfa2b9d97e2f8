//! Why a query may have found nothing.

use lexometry_corpus_index::{Case, Collection, View};

use super::{
    Logic, Node, Query,
    word_pattern::{Budget, WordPattern},
};
use crate::{Error, Limits};

impl Query {
    /// A message about the first tag or dependency relation that the query asks for and the text
    /// never has, with those that it has. Searching for one is no error, since a small corpus lacks
    /// many, so show this where there are no hits.
    ///
    /// ```
    /// use lexometry_concordance::Query;
    /// use lexometry_corpus_index::Corpus;
    ///
    /// let corpus = Corpus::from_segments(["owls hoot"])?.with_layer("pos", ["NOUN", "VERB"])?;
    /// let hint = Query::cql(r#"[pos="NN"]"#)?.hint(&corpus);
    /// assert_eq!(hint.unwrap(), "unknown tag `NN`; the choices are NOUN, VERB");
    /// # Ok::<(), lexometry_concordance::Error>(())
    /// ```
    pub fn hint(&self, text: impl Into<Collection>) -> Option<String> {
        let text = text.into().case(Case::Written);
        let budget = Budget::new(Limits::new().watch("searching", 0));
        let conditions = self.node.parts().filter_map(|node| match node {
            Node::Token(it) | Node::Ahead(it) | Node::Also(_, it) | Node::Constrained(_, it) => {
                Some(&it.0)
            }
            _ => None,
        });
        let mut values = conditions.flat_map(wanted_values);
        values.find_map(|(layer, pattern)| unknown(&text, layer, pattern, &budget))
    }
}

/// The layer and the pattern of each test that is not negated, from left to right.
fn wanted_values(logic: &Logic) -> Vec<(&str, &WordPattern)> {
    let (mut values, mut unvisited) = (Vec::new(), vec![logic]);
    while let Some(logic) = unvisited.pop() {
        match logic {
            Logic::Value { layer, pattern } => values.push((layer.as_str(), pattern)),
            Logic::All(parts) | Logic::Either(parts) => unvisited.extend(parts.iter().rev()),
            Logic::At(_, inner) => unvisited.push(inner),
            _ => {}
        }
    }
    values
}

/// The message for a pattern on a layer of tags or relations that matches none of them.
fn unknown(
    text: &Collection,
    layer: &str,
    pattern: &WordPattern,
    budget: &Budget,
) -> Option<String> {
    let (what, layer) = match layer {
        "deprel" => ("relation", layer),
        "pos" | "xpos" => ("tag", layer),
        "upos" => ("tag", "pos"),
        _ => return None,
    };
    let values = text.layer(layer).ok()?;
    let lacks_it = |shard: &View| {
        let found = pattern.words(shard, budget);
        found.is_ok_and(|it| it.keys.is_empty() && it.spellings.is_empty())
    };
    if !values.shards().iter().all(lacks_it) {
        return None;
    }
    let known = values.vocabulary().ok()?;
    let known = known.words().iter().map(|(_, value)| value);
    Some(Error::unknown(what, &pattern.regex, known).to_string())
}
