//! What TEI's elements mean for the text: tokens, breaks, and readings to choose from.

use std::{borrow::Cow, collections::HashSet};

use super::MAX_COLUMNS;
use lexometry_language::is_cjk;

use super::flow::Flow;
use crate::{Error, Result, SkipReason, markup::Node};

const TOKENS: [&str; 2] = ["w", "pc"];

/// The alternatives in a `choice`. What the source has comes before what an editor made of it.
const CHOICES: &[&str] = &[
    "sic", "orig", "abbr", "am", "choice", "seg", "unclear", "corr", "reg", "expan", "ex",
    "supplied",
];
/// The alternatives in an `app`, the editor's own first.
const VARIANTS: &[&str] = &["lem", "rdgGrp", "rdg"];

/// The one reading that is taken from an element's children.
pub(super) struct Readings<'t> {
    parent: &'t str,
    alternatives: &'static [&'static str],
    chosen: Option<Node<'t>>,
    /// Whether white space between the children is only layout.
    pub are_all_there_is: bool,
}

impl<'t> Readings<'t> {
    pub fn of(parent: Node<'t>) -> Self {
        let alternatives = match parent.name() {
            "choice" => CHOICES,
            "app" | "rdgGrp" => VARIANTS,
            _ => &[],
        };
        let rank = |child: &Node| match child.name() {
            "rdgGrp" if child.child("lem").is_none() => Some(VARIANTS.len() - 1),
            name => alternatives.iter().position(|&known| known == name),
        };
        let offered = parent.elements().take_while(|_| !alternatives.is_empty());
        let chosen = offered
            .filter(|child| rank(child).is_some())
            .min_by_key(rank);
        Self {
            parent: parent.name(),
            alternatives,
            chosen,
            are_all_there_is: (chosen.is_some() || parent.name() == "subst")
                && !parent.has_own_text(),
        }
    }

    pub fn reason_to_skip(&self, child: Node) -> Option<SkipReason> {
        match child.name() {
            "teiHeader" | "standOff" | "facsimile" => Some(SkipReason::Apparatus),
            "note" | "wit" | "witDetail" if self.chosen.is_some() => Some(SkipReason::Apparatus),
            "del" if self.parent == "restore" => None,
            "del" | "rt" | "rtc" => Some(SkipReason::OtherReading),
            name if self.alternatives.contains(&name) && self.chosen != Some(child) => {
                Some(SkipReason::OtherReading)
            }
            _ => None,
        }
    }
}

/// Reads a break or a gap, as an empty element. It parts words unless it says `break="no"`.
pub(super) fn read_milestone<'t>(flow: &mut Flow<'_, '_, 't>, element: Node<'t>) {
    match element.attribute("break") {
        Some("no") => flow.join_cut_word(),
        _ => flow.part_words(),
    }
    if element.children().next().is_some() {
        flow.skip(SkipReason::Apparatus, element.line());
    }
    flow.open(element.name(), element.attributes());
    flow.close(element.name());
}

/// A `w` that only groups further ones is no token itself.
pub(super) fn is_token(element: Node) -> bool {
    let is_filled_word = |child: Node| child.name() == "w" && child.children().next().is_some();
    TOKENS.contains(&element.name())
        && (element.has_own_text() || !element.elements().any(is_filled_word))
}

/// Makes a token of what `read` adds. Unless the text around it `is_spaced`, words need spaces.
pub(super) fn read_token<'f, 'a, 't>(
    flow: &mut Flow<'f, 'a, 't>,
    element: Node<'t>,
    is_spaced: bool,
    read: impl FnOnce(&mut Flow<'f, 'a, 't>),
) {
    let join = element.attribute("join").unwrap_or_default();
    let takes_no_space = |last: char| is_cjk(last) || "([{“‘„¿¡".contains(last);
    if ["left", "both"].contains(&join) {
        flow.join_words();
    } else if !is_spaced && element.name() == "w" && !flow.written().ends_with(takes_no_space) {
        flow.part_words();
    }
    flow.token(layers(element), read);
    if ["right", "both"].contains(&join) {
        flow.join_words();
    }
}

/// A token's attributes. A contraction that lacks one has those of its parts, with `+` between.
fn layers(token: Node<'_>) -> Vec<(&str, Cow<'_, str>)> {
    let mut layers: Vec<_> = described(token)
        .map(|(key, value)| (key, Cow::from(value)))
        .collect();
    let own = layers.len();
    for (key, value) in token.find_all("w").flat_map(described) {
        match layers.iter().position(|(known, _)| *known == key) {
            Some(known) if known < own => {}
            Some(known) => layers[known].1.to_mut().extend(["+", value]),
            None => layers.push((key, value.into())),
        }
    }
    layers
}

fn described(token: Node<'_>) -> impl Iterator<Item = (&str, &str)> {
    let is_layer =
        |&(key, value): &(&str, &str)| !["id", "join", "word"].contains(&key) && !value.is_empty();
    token.attributes().filter(is_layer)
}

/// Adds the layers of these tokens to `names`, unless that makes too many.
pub(super) fn check_layers(root: Node, names: &mut HashSet<String>) -> Result<()> {
    for token in TOKENS.iter().flat_map(|name| root.find_all(name)) {
        for (key, _) in described(token) {
            if !names.contains(key) {
                names.insert(key.into());
            }
        }
        if names.len() > MAX_COLUMNS {
            return Err(Error::limit("attributes of tokens", MAX_COLUMNS).on_line(token.line()));
        }
    }
    Ok(())
}
