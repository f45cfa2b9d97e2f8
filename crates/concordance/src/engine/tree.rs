//! Finding dependency patterns, from the leaves up and a whole window of tokens at a time.

use lexometry_base::check;
use lexometry_corpus_index::{Position, Relations, Span};

use super::{
    check::{Check, Frame},
    marks::Marks,
    matches::Matches,
    test::{Test, ValueSet},
    text::Text,
};
use crate::{Hit, Result, limits::Pace};

/// The most hits that one head may give.
const MAX_WAYS: usize = 1000;

pub(crate) struct Tree {
    pub root: Branch,
    pub relations: Relations,
    pub constraint: Option<Check>,
    /// The number of labels in the whole query.
    pub labels: usize,
    /// Whether a head is a hit for each way of choosing the other tokens.
    pub wants_each: bool,
}

/// One token of a pattern. The relation to its head is part of its test.
pub(crate) struct Branch {
    pub test: Test,
    pub checks: Vec<Check>,
    pub labels: Vec<usize>,
    pub wanted: Vec<Branch>,
    pub unwanted: Vec<Branch>,
}

impl Branch {
    /// Visits this branch and all those that it wants.
    pub fn for_each<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.wanted.iter().for_each(|child| child.for_each(visit));
    }

    /// Whether this branch, or one that it wants, is of some kind.
    pub fn any(&self, is_of_kind: fn(&Self) -> bool) -> bool {
        is_of_kind(self) || self.wanted.iter().any(|child| child.any(is_of_kind))
    }

    pub fn add_sets<'a>(&'a mut self, sets: &mut Vec<&'a mut ValueSet>) {
        self.test.add_sets(sets);
        self.wanted
            .iter_mut()
            .chain(&mut self.unwanted)
            .for_each(|child| child.add_sets(sets));
    }
}

/// Where a branch matches, heedless of checks.
struct Solved<'a> {
    branch: &'a Branch,
    tokens: Marks,
    /// For each wanted child, its solution and the sorted pairs of a head and a token of it.
    children: Vec<(Solved<'a>, Vec<(Position, Position)>)>,
}

impl Tree {
    /// The heads in a run of whole segments, with `width` labels.
    pub fn run(&self, text: &Text, window: Span, width: usize) -> Result<Matches> {
        let solved = self.solve(&self.root, text, window)?;
        let is_checked = self.constraint.is_some() || self.root.any(|it| !it.checks.is_empty());
        let hits = solved
            .tokens
            .collect(text, |head| Hit::exact(Span::at(head, 1)))?;
        let has_captures = width > 0 && self.root.any(|it| !it.labels.is_empty());
        if !(is_checked || has_captures || self.wants_each) {
            return Ok(Matches::new(width, hits));
        }
        let mut search = Search::new(self, &solved, text);
        let mut found = Matches::new(width, Vec::new());
        for hit in hits {
            search.chosen.clear();
            search.chosen.push(hit.span.start);
            if is_checked || self.wants_each {
                let earlier = found.hits.len();
                search.try_all(&mut |captures| {
                    found.push(hit, captures);
                    let ways = found.hits.len() - earlier;
                    check::limit("ways to choose the dependents of one head", ways, MAX_WAYS)?;
                    Ok(!self.wants_each)
                })?;
            } else if search.take_first()? {
                found.push(hit, &search.captures);
            }
        }
        Ok(found)
    }

    fn solve<'a>(&self, branch: &'a Branch, text: &Text, window: Span) -> Result<Solved<'a>> {
        let mut tokens = Marks::around(window);
        tokens.insert_span(window);
        branch.test.retain(text, &mut tokens)?;
        let mut solved = Solved {
            branch,
            tokens,
            children: Vec::new(),
        };
        let kinds = branch.wanted.iter().map(|it| (it, true));
        for (child, is_wanted) in kinds.chain(branch.unwanted.iter().map(|it| (it, false))) {
            // With no token left, the rest need not be looked at.
            let window = if solved.tokens.is_empty() {
                Span::at(window.start, 0)
            } else {
                window
            };
            let child = self.solve(child, text, window)?;
            let pairs = self.pairs(&solved.tokens, &child.tokens, text)?;
            let mut heads = solved.tokens.cleared();
            pairs.iter().for_each(|&(head, _)| heads.insert(head));
            if is_wanted {
                solved.tokens &= &heads;
                solved.children.push((child, pairs));
            } else {
                solved.tokens -= &heads;
            }
        }
        solved.drop_heads_that_share_a_child(text)?;
        Ok(solved)
    }

    /// Each of `children` whose head is among `heads`, after that head.
    fn pairs(
        &self,
        heads: &Marks,
        children: &Marks,
        text: &Text,
    ) -> Result<Vec<(Position, Position)>> {
        let (mut head_of, mut pace, mut pairs) =
            (self.relations.heads(), text.watch.pace(), Vec::new());
        for child in children.positions() {
            pace.step(1)?;
            pairs.extend(
                head_of(child)
                    .filter(|&head| heads.contains(head))
                    .map(|head| (head, child)),
            );
        }
        // They are nearly in order already.
        pairs.sort();
        Ok(pairs)
    }
}

impl Solved<'_> {
    /// The tokens that a head has for one of its wanted children.
    fn candidates(&self, child: usize, head: Position) -> impl Iterator<Item = Position> {
        let pairs = &self.children[child].1;
        let rest = &pairs[pairs.partition_point(|&(own, _)| own < head)..];
        rest.iter()
            .take_while(move |&&(own, _)| own == head)
            .map(|&(_, child)| child)
    }

    fn drop_heads_that_share_a_child(&mut self, text: &Text) -> Result<()> {
        let mut seen = self.tokens.cleared();
        let may_share = self.children.iter().any(|(child, _)| {
            let meets = seen.meets(&child.tokens);
            seen |= &child.tokens;
            meets
        });
        if may_share {
            let mut pace = text.watch.pace();
            for head in self.tokens.clone().positions() {
                if self.assign(head, &mut pace)?.is_none() {
                    self.tokens.remove(head);
                }
            }
        }
        Ok(())
    }

    /// A different token for each wanted child, by Kuhn's augmenting paths.
    fn assign(&self, head: Position, pace: &mut Pace) -> Result<Option<Vec<Position>>> {
        let mut assigned = Vec::new();
        for child in 0..self.children.len() {
            assigned.push(head);
            if !self.reassign(
                child,
                head,
                &mut assigned,
                &mut vec![false; child + 1],
                pace,
            )? {
                return Ok(None);
            }
        }
        Ok(Some(assigned))
    }

    /// Gives a child a free token, or else one whose holder can move to another.
    fn reassign(
        &self,
        child: usize,
        head: Position,
        assigned: &mut [Position],
        asked: &mut [bool],
        pace: &mut Pace,
    ) -> Result<bool> {
        asked[child] = true;
        pace.step(assigned.len() * assigned.len())?;
        if let Some(free) = self
            .candidates(child, head)
            .find(|it| !assigned.contains(it))
        {
            assigned[child] = free;
            return Ok(true);
        }
        for token in self.candidates(child, head) {
            let holder = assigned
                .iter()
                .position(|&it| it == token)
                .filter(|&it| !asked[it]);
            if let Some(holder) = holder
                && self.reassign(holder, head, assigned, asked, pace)?
            {
                assigned[child] = token;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Choosing a token for every wanted branch under one head.
struct Search<'a> {
    tree: &'a Tree,
    text: &'a Text<'a>,
    /// The wanted branches level by level, each with its parent and its number among the children.
    branches: Vec<(&'a Solved<'a>, usize, usize)>,
    chosen: Vec<Position>,
    captures: Vec<Span>,
    pace: Pace<'a>,
}

impl<'a> Search<'a> {
    fn new(tree: &'a Tree, root: &'a Solved, text: &'a Text) -> Self {
        let (mut branches, mut parent) = (vec![(root, 0, 0)], 0);
        while let Some(&(solved, ..)) = branches.get(parent) {
            let children = solved.children.iter().enumerate();
            branches.extend(children.map(|(number, (child, _))| (child, parent, number)));
            parent += 1;
        }
        let captures = vec![Span::default(); tree.labels];
        Self {
            tree,
            text,
            branches,
            chosen: Vec::new(),
            captures,
            pace: text.watch.pace(),
        }
    }

    /// Completes a choice that no check can spoil.
    fn take_first(&mut self) -> Result<bool> {
        for (index, &(solved, ..)) in self.branches.iter().enumerate() {
            let children = solved.assign(self.chosen[index], &mut self.pace)?;
            self.chosen
                .extend(children.expect("only heads with all their children are left"));
        }
        Ok(self.passes())
    }

    /// Visits the labels of each way to complete the choice that passes the checks, until `visit`
    /// says that it is enough.
    fn try_all(&mut self, visit: &mut dyn FnMut(&[Span]) -> Result<bool>) -> Result<bool> {
        self.pace.step(self.branches.len())?;
        let Some(&(_, parent, number)) = self.branches.get(self.chosen.len()) else {
            return Ok(self.passes() && visit(&self.captures)?);
        };
        for token in self.branches[parent]
            .0
            .candidates(number, self.chosen[parent])
        {
            if !self.chosen.contains(&token) {
                self.chosen.push(token);
                if self.try_all(visit)? {
                    return Ok(true);
                }
                self.chosen.pop();
            }
        }
        Ok(false)
    }

    /// Sets the labels of a whole choice, and tests it.
    fn passes(&mut self) -> bool {
        let choices = || {
            self.branches
                .iter()
                .map(|(it, ..)| it.branch)
                .zip(&self.chosen)
        };
        for (branch, &token) in choices() {
            branch
                .labels
                .iter()
                .for_each(|&slot| self.captures[slot] = Span::at(token, 1));
        }
        let frame = Frame::of_match(Span::at(self.chosen[0], 1), &self.captures);
        let is_met = |(branch, &this): (&Branch, _)| {
            branch
                .checks
                .iter()
                .all(|check| check.holds(self.text, Frame { this, ..frame }))
        };
        choices().all(is_met)
            && self
                .tree
                .constraint
                .iter()
                .all(|it| it.holds(self.text, frame))
    }
}
