//! The links that a treebank's dependencies give.

use lexometry_corpus_index::{Case, Position, Relations, Span, View, ones};

use super::links::{Labels, Link};
use crate::Result;

/// Relations that say nothing of a word's meaning, with any subtype: those of Universal
/// Dependencies, and then those that only Stanford's scheme has.
const GRAMMATICAL: &str = "_ aux case cc clf cop dep det discourse expl fixed goeswith list mark \
    orphan parataxis punct reparandum root \
    auxpass intj meta mwe neg preconj predet";
/// These take their dependent's preposition into their name, unless the subtype says it already.
const PREPOSITIONAL: [&str; 2] = ["obl", "nmod"];
const TELLING_SUBTYPES: [&str; 2] = ["poss", "agent"];

#[derive(Debug)]
pub(super) struct Dependencies {
    relations: Relations,
    deprels: View,
    /// By the written id of a relation.
    roles: Vec<Role>,
}

/// What a relation means to a sketch.
#[derive(Clone, Copy, Debug, Default)]
struct Role {
    is_link: bool,
    /// Whether its dependent may be a word of a preposition.
    is_case: bool,
    is_fixed: bool,
    takes_preposition: bool,
    /// Its labels without a preposition, and with one.
    labels: [[u32; 2]; 2],
}

impl Role {
    fn of(deprel: &str, labels: &mut Labels) -> Self {
        let (base, subtype) = deprel.split_once(':').unwrap_or((deprel, ""));
        if GRAMMATICAL
            .split(' ')
            .any(|it| it.eq_ignore_ascii_case(base))
        {
            return Self {
                is_case: base == "case",
                is_fixed: base == "fixed",
                ..Self::default()
            };
        }
        Self {
            is_link: true,
            takes_preposition: PREPOSITIONAL.contains(&base)
                && !TELLING_SUBTYPES.contains(&subtype),
            labels: [labels.pair(deprel), labels.pair(base)],
            ..Self::default()
        }
    }
}

/// The tokens of one sentence, numbered from zero.
#[derive(Default)]
struct Sentence {
    heads: Vec<Option<usize>>,
    /// Each token's preposition.
    markers: Vec<Span>,
    /// The dependents of links, and what may be words of prepositions, and then room to spare.
    linked: Vec<usize>,
    marking: Vec<usize>,
}

impl Dependencies {
    pub fn new(view: &View, relations: Relations, labels: &mut Labels) -> Result<Self> {
        let deprels = view.whole().layer("deprel")?.case(Case::Written);
        let names = deprels.vocabulary().iter();
        let roles = names.map(|(_, deprel)| Role::of(deprel, labels)).collect();
        Ok(Self {
            relations,
            deprels,
            roles,
        })
    }

    /// Visits the links that lie wholly in `part`, in the sentences that are wanted.
    #[inline]
    pub fn for_each(
        &self,
        part: Span,
        is_wanted: impl Fn(Span) -> bool,
        mut visit: impl FnMut(Link),
    ) {
        let (deprels, mut sentence) = (self.deprels.stream(), Sentence::default());
        for span in self.sentences_around(part).filter(|&span| is_wanted(span)) {
            let links = self.read(span, &mut sentence);
            let is_cut = span.intersection(part) != span;
            for &own in &sentence.linked[..links] {
                let dependent = span.start + own as u32;
                let role = &self.roles[deprels.id(dependent).index()];
                let marker =
                    [Span::default(), sentence.markers[own]][usize::from(role.takes_preposition)];
                let link = Link {
                    head: span.start + sentence.heads[own].unwrap_or(own) as u32,
                    dependent,
                    labels: role.labels[usize::from(!marker.is_empty())],
                    marker,
                };
                if !is_cut || link.span().intersection(part) == link.span() {
                    visit(link);
                }
            }
        }
    }

    /// Fills in a sentence, and gives the number of its links.
    #[inline]
    fn read(&self, span: Span, sentence: &mut Sentence) -> usize {
        let Sentence {
            heads,
            markers,
            linked,
            marking,
        } = sentence;
        heads.clear();
        heads.extend(self.relations.heads_in(span));
        markers.clear();
        markers.resize(span.len(), Span::default());
        linked.resize(linked.len().max(span.len()), 0);
        marking.resize(linked.len(), 0);
        // Which role a token has is unpredictable, so nothing branches on it.
        let (deprels, mut links, mut marks) = (self.deprels.stream(), 0, 0);
        for (own, (deprel, head)) in deprels.ids(span).zip(&*heads).enumerate() {
            let role = &self.roles[deprel.index()];
            (linked[links], marking[marks]) = (own, own);
            links += usize::from(role.is_link & head.is_some());
            marks += usize::from(role.is_case | role.is_fixed);
        }
        let role_of = |own: usize| &self.roles[deprels.id(span.start + own as u32).index()];
        for &own in &marking[..marks] {
            // The later words of `because of` hang on its first.
            let first_word = if role_of(own).is_case {
                Some(own)
            } else {
                heads[own]
            };
            let noun = first_word
                .filter(|&it| role_of(it).is_case)
                .and_then(|it| heads[it]);
            if let Some(noun) = noun {
                extend(&mut markers[noun], span.start + own as u32);
            }
        }
        links
    }

    /// The whole sentences that a part reaches into.
    fn sentences_around(&self, part: Span) -> impl Iterator<Item = Span> {
        const BLOCK: usize = u64::BITS as usize;
        let corpus = self.deprels.corpus();
        let (mut start, first_block) = (
            corpus.sentence_at(part.start).start,
            part.start.index() / BLOCK,
        );
        let blocks = corpus.sentence_ends()[first_block..]
            .iter()
            .zip(first_block..);
        let ends = blocks.flat_map(|(&bits, block)| {
            ones(bits).map(move |bit| Position((block * BLOCK + bit) as u32 + 1))
        });
        ends.skip_while(move |&end| end <= part.start)
            .map(move |end| Span::new(std::mem::replace(&mut start, end), end))
            .take_while(move |sentence| sentence.start < part.end)
    }
}

/// A preposition is its first word and those that follow it directly, as in `out of`.
fn extend(marker: &mut Span, word: Position) {
    if marker.is_empty() {
        *marker = Span::at(word, 1);
    } else if marker.end == word {
        marker.end = word + 1;
    }
}
