//! Bilingual parse trees.

use std::ops::Range;

use lexometry_corpus_index::{Bitext, Corpus, Span};
use serde::{Deserialize, Serialize};

use crate::Link;

/// Source words and target words, by their places in a pair.
type Words = (Range<u32>, Range<u32>);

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
        match self {
            Self::Leaf(source, target) => (source.clone(), target.clone()),
            Self::Straight(children) | Self::Inverted(children) => children
                .iter()
                .map(Self::words)
                .reduce(hull)
                .unwrap_or_default(),
        }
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
                return *out += &format!(
                    "{}/{}",
                    notation(sides[0], source),
                    notation(sides[1], target)
                );
            }
            Self::Straight(_) => ['[', ']'],
            Self::Inverted(_) => ['⟨', '⟩'],
        };
        out.push(open);
        for (at, child) in self.children().iter().enumerate() {
            out.extend((at > 0).then_some(' '));
            child.write(sides, out);
        }
        out.push(close);
    }
}

fn hull(a: Words, b: Words) -> Words {
    (
        a.0.start.min(b.0.start)..a.0.end.max(b.0.end),
        a.1.start.min(b.1.start)..a.1.end.max(b.1.end),
    )
}

fn notation((corpus, segment): (&Corpus, Span), words: &Range<u32>) -> String {
    let mut text = String::new();
    for word in words.clone().map(|at| corpus.word(segment.start + at)) {
        text.extend((!text.is_empty()).then_some('_'));
        for c in word.chars() {
            text.extend(("\\/_ []⟨⟩".contains(c) || word == "ε").then_some('\\'));
            text.push(c);
        }
    }
    if words.is_empty() { "ε".into() } else { text }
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
    pub(super) fn new(row: usize, lens: [u32; 2], leaves: Vec<Words>, links: Vec<Link>) -> Self {
        let mut starts: Vec<u32> = leaves.iter().map(|(_, target)| target.start).collect();
        starts.sort_unstable();
        let rank = |at: u32| starts.partition_point(|&start| start < at);
        // Shift each leaf, and reduce while the top two nodes are neighbours in the target too.
        let mut stack: Vec<(Node, Words)> = Vec::new();
        for mut words in leaves {
            let mut node = Node::Leaf(words.0.clone(), words.1.clone());
            let follows = |first: &Words, second: &Words| rank(first.1.end) == rank(second.1.start);
            while let Some((left, before)) =
                stack.pop_if(|(_, before)| follows(before, &words) || follows(&words, before))
            {
                let inverted = words.1.start < before.1.start;
                let gap = if inverted {
                    words.1.end..before.1.start
                } else {
                    before.1.end..words.1.start
                };
                let between = unmatched(before.0.end..words.0.start, gap, inverted);
                node = join(std::iter::once(left).chain(between).chain([node]), inverted);
                words = hull(before, words);
            }
            stack.push((node, words));
        }
        let (core, (source, target)) = stack
            .pop()
            .map_or((None, (0..0, 0..0)), |(node, words)| (Some(node), words));
        let [first, last] = [
            unmatched(0..source.start, 0..target.start, false),
            unmatched(source.end..lens[0], target.end..lens[1], false),
        ];
        Self {
            row,
            root: join(first.into_iter().chain(core).chain(last), false),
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
        let (mut phrases, mut pending) = (Vec::new(), vec![&self.root]);
        while let Some(node) = pending.pop() {
            pending.extend(node.children().iter().rev());
            phrases.push(node.words());
        }
        phrases.retain(|(source, target)| source.len() * target.len() > 1);
        phrases.dedup();
        phrases
    }

    /// Wu's notation: `[the/ε ⟨red/rouge wine/vin⟩]`. The words of one leaf are joined by `_`, and
    /// a backslash marks the text's own brackets, slashes and underscores.
    ///
    /// # Panics
    /// If the bitext is not the one that was parsed.
    pub fn brackets(&self, bitext: &Bitext) -> String {
        let ((source, target), mut text) = (bitext.pair(self.row), String::new());
        self.root.write(
            [(bitext.source(), source), (bitext.target(), target)],
            &mut text,
        );
        text
    }
}

/// A leaf for each of some source words, and then for each of some target words.
fn unmatched(sources: Range<u32>, targets: Range<u32>, inverted: bool) -> Vec<Node> {
    let (after, beside) = (
        sources.end,
        if inverted { targets.end } else { targets.start },
    );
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
