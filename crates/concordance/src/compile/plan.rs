//! From a whole query to its plan.

use lexometry_corpus_index::View;

use super::{
    Compiler, deeper,
    pattern::{PatternCompiler, check_size},
};
use crate::{
    Element, Error, Query, Result, Strategy,
    engine::{
        self, Automaton, Bounds, Labels, Matches, Partner, Pattern, Plan, Ranges, Scan, Unit,
        Wanted, keep_outermost,
    },
    query::{Logic, Node, Placement, Sides},
};

/// What the queries around one part ask of it.
#[derive(Clone)]
pub(super) struct Setting<'a> {
    pub bounds: &'a Bounds,
    pub strategy: Strategy,
    pub constraints: Vec<&'a Logic>,
    /// Whether all its matches are to stand in another pattern.
    pub is_inner: bool,
    pub depth: usize,
}

impl<'a> Setting<'a> {
    pub fn new(bounds: &'a Bounds, strategy: Strategy) -> Self {
        Self {
            bounds,
            strategy,
            constraints: Vec::new(),
            is_inner: false,
            depth: 0,
        }
    }
}

impl Compiler {
    /// The plan for a query of which `kept` hits are wanted, and the number of all its hits if the
    /// corpus has counted them already.
    pub(super) fn plan_and_total(
        &mut self,
        query: &Query,
        view: &View,
        bounds: &Bounds,
        kept: usize,
    ) -> Result<(Plan, Option<usize>)> {
        let setting = Setting::new(bounds, query.strategy);
        let may_be_counted = matches!(query.node, Node::Token(_) | Node::Plain(_))
            && view.len() == self.corpus().len()
            && query.strategy != Strategy::All(0)
            && kept < usize::MAX;
        if !may_be_counted {
            return Ok((self.whole_plan(&query.node, setting)?, None));
        }
        let pattern = PatternCompiler::new(self).pattern(&query.node, 0)?;
        // Only plain text is sure to have the index at hand, in which a phrase may span sentences.
        let is_phrase = matches!(query.node, Node::Plain(_))
            && !query.within_sentence
            && query.strategy == Strategy::Shortest;
        let total = self
            .frequency(&pattern)
            .or_else(|| is_phrase.then(|| self.phrase_frequency(&pattern))?);
        self.is_hurried |= total.is_some();
        let plan = match total {
            Some(_) if kept == 0 => Plan::Listed(Matches::new(0, Vec::new())),
            _ => self.scan(pattern, Vec::new(), &setting)?,
        };
        Ok((plan, total))
    }

    /// Only a whole query may be fuzzy, or be expanded beyond its view.
    fn whole_plan(&self, node: &Node, setting: Setting) -> Result<Plan> {
        match node {
            Node::Fuzzy(text, fuzzy) => self.fuzzy_plan(text, *fuzzy, setting.bounds),
            Node::Expanded(inner, element, sides) => self.expanded(inner, element, *sides, setting),
            _ => self.plan(node, setting),
        }
    }

    fn plan<'a>(&self, node: &'a Node, mut setting: Setting<'a>) -> Result<Plan> {
        // A plan takes four times the stack of a part of a pattern.
        setting.depth = deeper(setting.depth + 3)?;
        match node {
            Node::Constrained(inner, constraint) => {
                setting.constraints.extend(constraint.0.conjuncts());
                self.plan(inner, setting)
            }
            Node::Placed {
                node,
                other,
                placement,
                is_wanted,
            } => self.placed(node, other, placement, *is_wanted, setting),
            Node::Also(..) | Node::Governs(..) => self.tree_plan(node, &setting),
            Node::Expanded(inner, element, sides) => {
                let plan = self.expanded(inner, element, *sides, setting.clone())?;
                let listed = Plan::Listed(self.find_all(&plan, setting.bounds)?);
                self.bounded(listed, &[], &Setting::new(setting.bounds, setting.strategy))
            }
            Node::Label(name, inner) if self.is_no_pattern(inner) => {
                let mut unconstrained = setting.clone();
                unconstrained.constraints.clear();
                let plan = Box::new(self.plan(inner, unconstrained)?);
                let labelled = Plan::Labelled(plan, self.slot(name)?);
                self.bounded(labelled, &self.slots(node)?, &setting)
            }
            _ if let Some(element) = self.whole_element(node) => {
                self.bounded(Plan::Elements(self.whole_ranges(element)?), &[], &setting)
            }
            _ => {
                let mut compiler = PatternCompiler::new(self);
                let pattern = compiler.pattern(node, setting.depth)?;
                self.scan(pattern, compiler.inner, &setting)
            }
        }
    }

    /// Whether a node may have hits that no pattern could, such as those longer than a segment.
    fn is_no_pattern(&self, node: &Node) -> bool {
        matches!(
            node,
            Node::Placed { .. } | Node::Expanded(..) | Node::Constrained(..)
        ) || self.whole_element(node).is_some()
    }

    /// The element of `<name/>`, or of `<name> []* </name>`, which means the same.
    fn whole_element<'a>(&self, node: &'a Node) -> Option<&'a Element> {
        let is_any_token =
            |node: &Node| matches!(node, Node::Token(it) if it.0.conjuncts().is_empty());
        match node {
            Node::Whole(element) => Some(element),
            Node::Sequence(nodes) => match &nodes[..] {
                [
                    Node::Start(start),
                    Node::Repeat(any, ..=1, None),
                    Node::End(end),
                ] => (is_any_token(any) && self.element_name(start) == self.element_name(end))
                    .then_some(start),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn slots(&self, node: &Node) -> Result<Vec<usize>> {
        node.labels()
            .into_iter()
            .map(|label| self.slot(label))
            .collect()
    }

    /// A plan that heeds no setting, with its hits filtered by one.
    pub(super) fn bounded(&self, plan: Plan, labels: &[usize], setting: &Setting) -> Result<Plan> {
        let constraint = self.constraint(&setting.constraints, labels, setting.depth)?;
        Ok(Plan::Bounded(
            Box::new(plan),
            setting.bounds.clone(),
            constraint,
            self.labels.len(),
        ))
    }

    fn expanded(
        &self,
        node: &Node,
        element: &Element,
        sides: Sides,
        setting: Setting,
    ) -> Result<Plan> {
        let mut ranges = self.whole_ranges(element)?;
        if let Ranges::Listed(spans) = &mut ranges {
            keep_outermost(spans, |&span| span);
        }
        Ok(Plan::Expanded(
            Box::new(self.plan(node, setting)?),
            ranges,
            sides,
        ))
    }

    fn placed(
        &self,
        node: &Node,
        other: &Node,
        placement: &Placement,
        is_wanted: bool,
        mut setting: Setting,
    ) -> Result<Plan> {
        let everywhere = Bounds::of(&self.sources[0], Unit::Segment);
        let mut of_other = Setting::new(&everywhere, setting.strategy);
        of_other.constraints = self.take_constraints(&mut setting, node, other, is_wanted)?;
        of_other.depth = setting.depth;
        if let (Placement::Around, true) = (placement, is_wanted)
            && let Some(element) = self.whole_element(other)
        {
            let bounds = &match self.ranges(element)? {
                Ranges::Sentences => setting.bounds.in_sentences(),
                Ranges::Listed(spans) => setting.bounds.inside(spans),
            };
            return self.plan(node, Setting { bounds, ..setting });
        }
        let partner = self.partner(other, placement, of_other)?;
        let bounds = match &partner {
            Partner::Around(outer) if is_wanted => {
                let spans = outer.hits.iter().map(|hit| hit.span);
                &setting.bounds.inside(spans.collect())
            }
            _ => setting.bounds,
        };
        let plan = self.plan(node, Setting { bounds, ..setting })?;
        Ok(Plan::Paired(Box::new(plan), partner, is_wanted))
    }

    /// What another query offers in some place. Any match lies in a longest one, and holds an
    /// innermost one.
    fn partner(&self, other: &Node, placement: &Placement, setting: Setting) -> Result<Partner> {
        let everywhere = setting.bounds;
        let plan = |strategy| {
            self.plan(
                other,
                Setting {
                    strategy,
                    ..setting
                },
            )
        };
        Ok(match placement {
            Placement::Inside => Partner::Inside(plan(Strategy::Innermost)?.into()),
            Placement::Near(offsets) => {
                Partner::Near(plan(Strategy::EachStart)?.into(), offsets.clone())
            }
            Placement::Around => {
                // To lie in an element is to lie in one of its pieces.
                let around = match self.whole_element(other) {
                    Some(element) => Plan::Elements(self.ranges(element)?),
                    None => plan(Strategy::Longest)?,
                };
                let mut outer = self.find_all(&around, everywhere)?;
                keep_outermost(&mut outer.hits, |hit| hit.span);
                Partner::Around(outer)
            }
        })
    }

    /// Takes from a setting the constraints that speak of the labels of `other`, not of `node`.
    fn take_constraints<'a>(
        &self,
        setting: &mut Setting<'a>,
        node: &Node,
        other: &Node,
        is_wanted: bool,
    ) -> Result<Vec<&'a Logic>> {
        let (own, others) = (self.slots(node)?, self.slots(other)?);
        let mut taken = Vec::new();
        if is_wanted && !others.is_empty() {
            for constraint in std::mem::take(&mut setting.constraints) {
                let is_own = self
                    .labels_read(constraint)?
                    .iter()
                    .all(|slot| own.contains(slot));
                (if is_own {
                    &mut setting.constraints
                } else {
                    &mut taken
                })
                .push(constraint);
            }
        }
        Ok(taken)
    }

    /// `inner` has the hits of the pattern's inner queries that have labels.
    fn scan(&self, mut pattern: Pattern, inner: Vec<Matches>, setting: &Setting) -> Result<Plan> {
        check_size(pattern.size())?;
        if pattern.max_len() == 0
            && pattern.has(|part| matches!(part, Pattern::Assert(_)))
            && !pattern.has(Pattern::never_matches)
        {
            return Err(Error::parameter(
                "a tag takes no token; add one as in <s> [], or find whole elements with <s/>",
            ));
        }
        let labels = self.labels_of(&pattern, inner, setting)?;
        let anchor = self.anchor(&pattern);
        let places = anchor.map(|it| self.places(&it)).transpose()?.flatten();
        let mut sets = Vec::new();
        pattern.add_sets(&mut sets);
        self.add_shortcuts(sets, places.as_ref())?;
        Ok(Plan::Scan(Box::new(Scan {
            automaton: Automaton::new(&pattern, setting.bounds.unit)?,
            places,
            bounds: setting.bounds.clone(),
            strategy: match setting.strategy {
                Strategy::EachTree => Strategy::Shortest,
                other => other,
            },
            is_inner: setting.is_inner,
            has_open_gap: pattern.has(Pattern::is_open_gap),
            labels,
        })))
    }

    fn labels_of(
        &self,
        pattern: &Pattern,
        inner: Vec<Matches>,
        setting: &Setting,
    ) -> Result<Labels> {
        let (slots, mut checks, mut reads) = (pattern.labels(), Vec::new(), Vec::new());
        pattern.for_each(&mut |part| {
            if let Pattern::Checked(_, check) = part {
                checks.push(&**check);
            }
        });
        let constraint = self.constraint(&setting.constraints, &slots, setting.depth)?;
        for check in checks.iter().copied().chain(&constraint) {
            self.refuse_hidden_labels(check, &slots)?;
            check.add_reads(&mut reads);
        }
        Ok(Labels {
            count: self.labels.len(),
            are_used: !slots.is_empty(),
            fixed: pattern.fixed_labels(),
            has_checks: !checks.is_empty(),
            inner,
            constraint,
            reads,
        })
    }

    /// The hits, in the whole corpus, of a query that stands inside a pattern.
    pub(super) fn find_inner(
        &self,
        node: &Node,
        strategy: Strategy,
        depth: usize,
    ) -> Result<Matches> {
        let everywhere = Bounds::of(&self.sources[0], Unit::Segment);
        let setting = Setting {
            is_inner: true,
            depth,
            ..Setting::new(&everywhere, strategy)
        };
        self.find_all(&self.plan(node, setting)?, &everywhere)
    }

    fn find_all(&self, plan: &Plan, bounds: &Bounds) -> Result<Matches> {
        let wanted = Wanted {
            labels: self.labels.len(),
            kept: usize::MAX,
            counted: usize::MAX,
        };
        Ok(engine::run(plan, &self.text(), bounds.hull(), wanted)?.0)
    }
}
