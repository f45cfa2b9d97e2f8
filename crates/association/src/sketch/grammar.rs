//! Sketch grammars: relations as queries over tags.

use lexometry_base::{Encoding, Monitor, Source, Text};
use lexometry_concordance::{Limits, Query, Strategy};
use lexometry_corpus_index::{Case, Collection, View};
use lexometry_language::TagSet;
use rayon::prelude::*;

use super::{
    TAG_LAYER,
    links::{Labels, Link},
};
use crate::{Error, Result};

/// The most tokens in a match.
const MAX_LEN: usize = 32;

/// Named CQL queries that find grammatical relations where a corpus has only tags.
///
/// A line `=name` begins a relation, and each line below it is a query. Every match of up to 32
/// tokens inside a sentence links the head, which has the label `1`, to the dependent, which has
/// the label `2`. Tokens with the label `3` are a preposition, which joins the name. The dependent
/// sees the relation as `name_of`, or under a name of its own with `=name/other`. Lines that begin
/// with `#` are comments. Sketch Engine's `*DUAL` and `*SYMMETRIC` may stand before a name.
///
/// ```
/// # use lexometry_association::{SketchGrammar, Sketcher};
/// # use lexometry_corpus_index::Corpus;
/// let grammar: SketchGrammar = "=modifier/modifies\n2:[pos=\"JJ\"] 1:[pos=\"NN\"]".parse()?;
/// let corpus = Corpus::from_segments(["red fox"])?.with_layer("pos", ["JJ", "NN"])?;
/// let sketch = Sketcher::new(&corpus).grammar(grammar).min_frequency(1).sketch("red")?;
/// assert_eq!((&*sketch[0].relation, &*sketch[0].collocate), ("modifies", "fox"));
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SketchGrammar {
    relations: Vec<Relation>,
}

#[derive(Clone, Debug)]
struct Relation {
    name: String,
    /// The dependent's name for it, unless that ends in `_of`.
    inverse: Option<String>,
    queries: Vec<Query>,
}

impl SketchGrammar {
    /// The text of [`universal`](Self::universal), to start a grammar of your own from.
    pub const UNIVERSAL: &str = include_str!("universal.txt");

    /// The grammar for Universal tags, suited to English. Its relations have the names of Universal
    /// Dependencies.
    pub fn universal() -> Self {
        Self::UNIVERSAL
            .parse()
            .expect("the built-in grammar is valid")
    }

    /// Reads a UTF-8 file.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        Self::parse(&source.into().decode(Encoding::default())?)
    }

    /// Like [`read`](Self::read), for text that is decoded already.
    pub fn parse(text: &Text) -> Result<Self> {
        let (mut relations, mut is_symmetric) = (Vec::<Relation>::new(), false);
        for (number, line) in text.lines() {
            let placed = |error: Error| error.in_file(text.name()).on_line(number);
            match line.trim() {
                "" | "*DUAL" => {}
                "*SYMMETRIC" => is_symmetric = true,
                comment if comment.starts_with('#') => {}
                names if let Some(names) = names.strip_prefix('=') => {
                    let relation = Relation::new(names, std::mem::take(&mut is_symmetric));
                    relations.push(relation.map_err(placed)?);
                }
                query => {
                    let unnamed =
                        || text.error(number, "a query needs a line such as `=amod` above it");
                    let relation = relations.last_mut().ok_or_else(unnamed)?;
                    relation.queries.push(parse_query(query).map_err(placed)?);
                }
            }
        }
        if relations.iter().all(|relation| relation.queries.is_empty()) {
            return Err(Error::syntax("the grammar has no queries").in_file(text.name()));
        }
        Ok(Self { relations })
    }

    /// The built-in grammar, if a corpus has the tags for it.
    pub(super) fn for_text(text: &Collection) -> Result<Self> {
        let Ok(tags) = text.whole().case(Case::Written).layer(TAG_LAYER) else {
            return Err(Error::parameter(
                "a sketch needs dependencies or the layer `pos`; tag the corpus first",
            ));
        };
        let joint = tags.vocabulary()?;
        let frequencies = joint.frequencies(&tags);
        // Only the shares matter, and they must fit in 32 bits.
        let scale = (tags.len() as u64 >> u32::BITS) + 1;
        let counted = joint
            .words()
            .iter()
            .zip(frequencies)
            .filter(|&(_, count)| count > 0);
        match TagSet::identify(counted.map(|((_, tag), count)| (tag, (count / scale) as u32))) {
            Some(TagSet::Universal) => Ok(Self::universal()),
            _ => Err(Error::parameter(
                "the built-in sketch grammar is for Universal tags, such as NOUN and ADJ; give a \
                 grammar for this corpus's tags, or tag it again",
            )),
        }
    }

    pub(super) fn add_labels(&self, labels: &mut Labels) {
        self.relations
            .iter()
            .for_each(|relation| _ = relation.labels(labels));
    }

    /// The distinct links in a view, in order of their heads.
    pub(super) fn links(
        &self,
        view: &View,
        labels: &mut Labels,
        progress: &Monitor,
    ) -> Result<Vec<Link>> {
        let mut links = Vec::new();
        for (done, relation) in self.relations.iter().enumerate() {
            let labels = relation.labels(labels);
            // With a monitor, the search also does without building an index.
            let (monitor, total) = (progress.clone(), self.relations.len());
            let limits = Limits::new().progress(move |_: &str, _: usize, _: usize| {
                match monitor.report("finding relations", done, total) {
                    Ok(()) => std::ops::ControlFlow::Continue(()),
                    Err(_) => std::ops::ControlFlow::Break(()),
                }
            });
            for query in &relation.queries {
                add_links(query, view, &limits, labels, &mut links)?;
            }
        }
        // Each query's links are nearly in order, which a merge sort makes use of.
        links.par_sort();
        links.dedup_by_key(|link| (link.head, link.dependent, link.labels));
        Ok(links)
    }
}

impl std::str::FromStr for SketchGrammar {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(&Text::new("grammar", text))
    }
}

impl Relation {
    /// The numbers of its names.
    fn labels(&self, labels: &mut Labels) -> [u32; 2] {
        match &self.inverse {
            Some(inverse) => [&self.name, inverse].map(|name| labels.number(name, "")),
            None => labels.pair(&self.name),
        }
    }

    fn new(names: &str, is_symmetric: bool) -> Result<Self> {
        // Sketch Engine's `and/or` is one name.
        let (name, inverse) = match names.split_once('/') {
            _ if is_symmetric => (names.trim(), Some(names.trim())),
            Some((name, inverse)) => (name.trim(), Some(inverse.trim())),
            None => (names.trim(), None),
        };
        if name.is_empty() || inverse == Some("") {
            return Err(Error::syntax(
                "expected the name of a relation, as in `=amod`",
            ));
        }
        Ok(Self {
            name: name.into(),
            inverse: inverse.map(String::from),
            queries: Vec::new(),
        })
    }
}

fn parse_query(text: &str) -> Result<Query> {
    let query = Query::cql(text)?;
    if !["1", "2"]
        .iter()
        .all(|label| query.labels().contains(label))
    {
        return Err(Error::syntax(
            "a query labels the head 1 and the dependent 2, as in 2:[pos=\"ADJ\"] 1:[pos=\"NOUN\"]",
        ));
    }
    Ok(query.within_sentence().strategy(Strategy::All(MAX_LEN)))
}

fn add_links(
    query: &Query,
    view: &View,
    limits: &Limits,
    labels: [u32; 2],
    links: &mut Vec<Link>,
) -> Result<()> {
    let hits = query.find_with(view.words(), limits)?;
    let slots = ["1", "2", "3"].map(|label| hits.labels().iter().position(|it| it == label));
    links.extend(hits.hits().iter().filter_map(|&hit| {
        let [head, dependent, marker] = slots.map(|slot| hits.captures(hit).nth(slot?)?);
        Some(Link {
            head: head?.end - 1,
            dependent: dependent?.end - 1,
            labels,
            marker: marker.unwrap_or_default(),
        })
    }));
    Ok(())
}
