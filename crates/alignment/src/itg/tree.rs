//! Bilingual parse trees.

use std::ops::Range;

use lexometry_corpus_index::{Bitext, Corpus, Span};
use serde::{Deserialize, Serialize};

use crate::Link;

/// Source words and target words, by their places in a pair.
#[derive(Clone, Default)]
struct Words {
    source: Range<u32>,
    target: Range<u32>,
}

impl Words {
    /// The least ranges that hold both.
    fn hull(self, other: Self) -> Self {
        let hull = |a: Range<u32>, b: Range<u32>| a.start.min(b.start)..a.end.max(b.end);
        Self {
            source: hull(self.source, other.source),
            target: hull(self.target, other.target),
        }
    }
}

/// A node of a bilingual parse. Children are in source order, and nested nodes of one orientation
/// are flattened into one.
///
/// ```
/// use lexometry_alignment::Node;
///
/// let node = Node::Inverted(vec![Node::Leaf(0..1, 1..2), Node::Leaf(1..2, 0..1)]);
/// assert_eq!(node.words(), (0..2, 0..2));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Node {
    /// Source words and the target words that translate them. For an unmatched word, the other
    /// side is empty.
    Leaf(Range<u32>, Range<u32>),
    /// `[a b]`: the target has the children in the same order.
    Straight(Vec<Node>),
    /// `⟨a b⟩`: the target has them in reverse.
    Inverted(Vec<Node>),
}

impl Node {
    /// The source words and the target words under the node.
    pub fn words(&self) -> (Range<u32>, Range<u32>) {
        let words = self.extent();
        (words.source, words.target)
    }

    fn extent(&self) -> Words {
        if let Self::Leaf(source, target) = self {
            return Words {
                source: source.clone(),
                target: target.clone(),
            };
        }
        let extents = self.children().iter().map(Self::extent);
        extents.reduce(Words::hull).unwrap_or_default()
    }

    /// The node's children; none for a leaf.
    pub fn children(&self) -> &[Self] {
        match self {
            Self::Leaf(..) => &[],
            Self::Straight(children) | Self::Inverted(children) => children,
        }
    }

    fn write(&self, sides: [(&Corpus, Span); 2], out: &mut String) {
        let [open, close] = match self {
            Self::Leaf(source, target) => {
                out.push_str(&notation(sides[0], source));
                out.push('/');
                out.push_str(&notation(sides[1], target));
                return;
            }
            Self::Straight(_) => ['[', ']'],
            Self::Inverted(_) => ['⟨', '⟩'],
        };
        out.push(open);
        for (at, child) in self.children().iter().enumerate() {
            if at > 0 {
                out.push(' ');
            }
            child.write(sides, out);
        }
        out.push(close);
    }
}

/// The words of one side of a leaf, with a backslash before whatever could be taken for notation.
fn notation((corpus, segment): (&Corpus, Span), words: &Range<u32>) -> String {
    if words.is_empty() {
        return "ε".into();
    }
    let mut text = String::new();
    for word in words.clone().map(|at| corpus.word(segment.start + at)) {
        if !text.is_empty() {
            text.push('_');
        }
        for c in word.chars() {
            if "\\/_ []⟨⟩".contains(c) || word == "ε" {
                text.push('\\');
            }
            text.push(c);
        }
    }
    text
}

/// The best bilingual parse of one pair. Every word of both sides is in exactly one leaf.
///
/// ```
/// # use lexometry_alignment::{ItgParser, WordAligner};
/// # let bitext = lexometry_corpus_index::Bitext::from_pairs([("a b", "a b")])?;
/// let parses = ItgParser::new().parse(&bitext, &WordAligner::new().train(&bitext)?)?;
/// let parse = parses[0].as_ref().expect("the pair is short");
/// assert_eq!(parse.brackets(&bitext), "[a/a b/b]");
/// assert_eq!(parse.phrases(), [(0..2, 0..2)]);
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Parse {
    row: usize,
    root: Node,
    links: Vec<Link>,
}

impl Parse {
    /// The tree over `leaves`, which are in source order and which the grammar can derive.
    pub(super) fn new(
        row: usize,
        lens: [u32; 2],
        leaves: Vec<(Range<u32>, Range<u32>)>,
        links: Vec<Link>,
    ) -> Self {
        let leaves = leaves
            .into_iter()
            .map(|(source, target)| Words { source, target });
        let (core, Words { source, target }) = match reduce(leaves.collect()) {
            Some((node, words)) => (Some(node), words),
            None => (None, Words::default()),
        };
        let mut children = unmatched(0..source.start, 0..target.start, false);
        children.extend(core);
        children.extend(unmatched(source.end..lens[0], target.end..lens[1], false));
        Self {
            row,
            root: join(children.into_iter(), false),
            links,
        }
    }

    /// The root, which is straight.
    pub fn root(&self) -> &Node {
        &self.root
    }

    /// The word links, in order.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The phrasal translations: the source and target words of each node that has both and is
    /// more than a word pair, outermost first.
    pub fn phrases(&self) -> Vec<(Range<u32>, Range<u32>)> {
        let mut phrases = self.constituents();
        phrases.retain(|(source, target)| source.len() * target.len() > 1);
        phrases
    }

    /// The words of each node that has some on both sides, outermost first.
    pub(crate) fn constituents(&self) -> Vec<(Range<u32>, Range<u32>)> {
        let (mut found, mut pending) = (Vec::new(), vec![&self.root]);
        while let Some(node) = pending.pop() {
            pending.extend(node.children().iter().rev());
            found.push(node.words());
        }
        found.retain(|(source, target)| !source.is_empty() && !target.is_empty());
        found.dedup();
        found
    }

    /// Wu's notation: `[the/ε ⟨red/rouge wine/vin⟩]`. The words of one leaf are joined by `_`, and
    /// a backslash marks the text's own brackets, slashes and underscores.
    ///
    /// # Panics
    /// If the bitext is not the one that was parsed.
    pub fn brackets(&self, bitext: &Bitext) -> String {
        let (source, target) = bitext.pair(self.row);
        let sides = [
            (bitext.source().corpus(), source),
            (bitext.target().corpus(), target),
        ];
        let mut text = String::new();
        self.root.write(sides, &mut text);
        text
    }
}

/// The tree over some leaves, and its words. Each leaf is shifted onto a stack, whose top two nodes
/// are joined for as long as they are neighbours in the target too.
fn reduce(leaves: Vec<Words>) -> Option<(Node, Words)> {
    let mut starts: Vec<u32> = leaves.iter().map(|leaf| leaf.target.start).collect();
    starts.sort_unstable();
    let leaves_before = |word: u32| starts.partition_point(|&start| start < word);
    let follows = |first: &Words, second: &Words| {
        leaves_before(first.target.end) == leaves_before(second.target.start)
    };

    let mut stack: Vec<(Node, Words)> = Vec::new();
    for mut words in leaves {
        let mut node = Node::Leaf(words.source.clone(), words.target.clone());
        while let Some((left, before)) =
            stack.pop_if(|(_, before)| follows(before, &words) || follows(&words, before))
        {
            let inverted = words.target.start < before.target.start;
            let target_gap = if inverted {
                words.target.end..before.target.start
            } else {
                before.target.end..words.target.start
            };
            let between = unmatched(before.source.end..words.source.start, target_gap, inverted);
            node = join(std::iter::once(left).chain(between).chain([node]), inverted);
            words = before.hull(words);
        }
        stack.push((node, words));
    }
    stack.pop()
}

/// A leaf for each of some source words, and then for each of some target words.
fn unmatched(sources: Range<u32>, targets: Range<u32>, inverted: bool) -> Vec<Node> {
    // The empty side of a leaf still has a place, which keeps the ranges of its parents whole.
    let after = sources.end;
    let beside = if inverted { targets.end } else { targets.start };
    let mut leaves: Vec<Node> = sources
        .map(|at| Node::Leaf(at..at + 1, beside..beside))
        .collect();
    let first_target = leaves.len();
    leaves.extend(targets.map(|at| Node::Leaf(after..after, at..at + 1)));
    if inverted {
        leaves[first_target..].reverse();
    }
    leaves
}

/// One node over several, which takes over the children of those that have its orientation.
fn join(nodes: impl Iterator<Item = Node>, inverted: bool) -> Node {
    let children = nodes.flat_map(|node| match (node, inverted) {
        (Node::Straight(children), false) | (Node::Inverted(children), true) => children,
        (node, _) => vec![node],
    });
    if inverted {
        Node::Inverted(children.collect())
    } else {
        Node::Straight(children.collect())
    }
}
