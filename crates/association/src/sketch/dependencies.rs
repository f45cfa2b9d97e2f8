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
/// Loops over so many tokens end seldom, and their arrays stay in the nearest cache.
const BATCH_TOKENS: usize = 512;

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

/// Some adjacent sentences, with their tokens numbered from zero.
#[derive(Default)]
struct Batch {
    span: Span,
    /// A token with no head is its own.
    heads: Vec<u32>,
    /// Each token's preposition.
    markers: Vec<Span>,
    /// The dependents of links, and what may be words of prepositions.
    linked: Vec<u32>,
    marking: Vec<u32>,
}

impl Batch {
    /// Whoever visits the links then branches predictably on their prepositions.
    fn put_marked_last(&mut self) {
        let (mut plain, mut marked) = (0, 0);
        self.marking.resize(self.linked.len(), 0);
        for index in 0..self.linked.len() {
            let own = self.linked[index];
            let is_plain = self.markers[own as usize].is_empty();
            (self.linked[plain], self.marking[marked]) = (own, own);
            plain += usize::from(is_plain);
            marked += usize::from(!is_plain);
        }
        self.linked[plain..].copy_from_slice(&self.marking[..marked]);
    }
}

impl Dependencies {
    pub fn new(view: &View, labels: &mut Labels) -> Result<Self> {
        let relations = view.corpus().relations()?;
        let deprels = view.whole().layer("deprel")?.case(Case::Written);
        let names = deprels.vocabulary().iter();
        let roles = names.map(|(_, deprel)| Role::of(deprel, labels)).collect();
        Ok(Self {
            relations,
            deprels,
            roles,
        })
    }

    /// Visits the links that lie wholly in `part`: all of them, or those in the sentences of some
    /// sorted places.
    #[inline]
    pub fn for_each(&self, part: Span, places: Option<&[Position]>, mut visit: impl FnMut(Link)) {
        let mut batch = Batch::default();
        for sentence in self.sentences(part, places) {
            if sentence.start != batch.span.end || batch.span.len() >= BATCH_TOKENS {
                self.visit_batch(&mut batch, part, &mut visit);
                batch.span.start = sentence.start;
                batch.heads.clear();
            }
            let first = batch.heads.len();
            let heads = self.relations.heads_in(sentence).enumerate();
            batch
                .heads
                .extend(heads.map(|(own, head)| (first + head.unwrap_or(own)) as u32));
            batch.span.end = sentence.end;
        }
        self.visit_batch(&mut batch, part, &mut visit);
    }

    #[inline]
    fn visit_batch(&self, batch: &mut Batch, part: Span, visit: &mut impl FnMut(Link)) {
        self.sort_tokens(batch);
        self.find_markers(batch);
        batch.put_marked_last();
        let (deprels, span) = (self.deprels.stream(), batch.span);
        let is_cut = span.intersection(part) != span;
        for &own in &batch.linked {
            let dependent = span.start + own;
            let role = &self.roles[deprels.id(dependent).index()];
            let marker = batch.markers[own as usize];
            let link = Link {
                head: span.start + batch.heads[own as usize],
                dependent,
                labels: role.labels[usize::from(!marker.is_empty())],
                marker,
            };
            if !is_cut || link.span().intersection(part) == link.span() {
                visit(link);
            }
        }
    }

    /// Lists the tokens by their roles. Those are unpredictable, so nothing branches on them.
    fn sort_tokens(
        &self,
        Batch {
            span,
            heads,
            linked,
            marking,
            ..
        }: &mut Batch,
    ) {
        linked.resize(span.len(), 0);
        marking.resize(span.len(), 0);
        let (deprels, mut links, mut marks) = (self.deprels.stream().ids(*span), 0, 0);
        for ((deprel, &head), own) in deprels.zip(&*heads).zip(0..) {
            let role = &self.roles[deprel.index()];
            (linked[links], marking[marks]) = (own, own);
            links += usize::from(role.is_link & (head != own));
            marks += usize::from(role.is_case | role.is_fixed);
        }
        linked.truncate(links);
        marking.truncate(marks);
    }

    fn find_markers(
        &self,
        Batch {
            span,
            heads,
            markers,
            marking,
            ..
        }: &mut Batch,
    ) {
        markers.clear();
        markers.resize(span.len(), Span::default());
        let deprels = self.deprels.stream();
        let role_of = |own: u32| &self.roles[deprels.id(span.start + own).index()];
        for &own in &*marking {
            // The later words of `because of` hang on its first.
            let first_word = if role_of(own).is_case {
                own
            } else {
                heads[own as usize]
            };
            let noun = heads[first_word as usize];
            if role_of(first_word).is_case && role_of(noun).takes_preposition {
                extend(&mut markers[noun as usize], span.start + own);
            }
        }
    }

    /// The whole sentences that a part reaches into, or those of them that hold one of `places`.
    fn sentences(&self, part: Span, places: Option<&[Position]>) -> Vec<Span> {
        const BLOCK: usize = u64::BITS as usize;
        let corpus = self.deprels.corpus();
        let first_block = part.start.index() / BLOCK;
        let blocks = corpus.sentence_ends()[first_block..]
            .iter()
            .zip(first_block..);
        let ends = blocks.flat_map(|(&bits, block)| {
            ones(bits).map(move |bit| Position((block * BLOCK + bit) as u32 + 1))
        });
        let mut start = corpus.sentence_at(part.start).start;
        let mut places = places.map(|all| &all[all.partition_point(|&at| at < part.start)..]);
        let holds_a_place = |sentence: &Span| {
            places.as_mut().is_none_or(|rest| {
                let own = rest.iter().take_while(|&&at| at < sentence.end).count();
                *rest = &rest[own..];
                own > 0
            })
        };
        ends.skip_while(|&end| end <= part.start)
            .map(|end| Span::new(std::mem::replace(&mut start, end), end))
            .take_while(|sentence| sentence.start < part.end)
            .filter(holds_a_place)
            .collect()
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
