//! Dependency patterns.

use super::{
    Compiler, deeper,
    pattern::{PatternCompiler, check_size},
    plan::Setting,
};
use crate::{
    Error, Result, Strategy,
    engine::{Branch, Check, Pattern, Plan, Test, Tree},
    query::{Child, Node},
};

impl Compiler {
    pub(super) fn tree_plan(&self, node: &Node, setting: &Setting) -> Result<Plan> {
        let relations = self.corpus().relations()?;
        let mut root = self.branch(node, setting.depth, &mut 0)?;
        let mut slots = Vec::new();
        root.for_each(&mut |branch| slots.extend(&branch.labels));
        let mut checks = Vec::new();
        root.for_each(&mut |branch| checks.extend(&branch.checks));
        checks
            .into_iter()
            .try_for_each(|check| self.refuse_hidden_labels(check, &slots))?;

        let mut sets = Vec::new();
        root.add_sets(&mut sets);
        self.add_shortcuts(sets, None)?;
        let constraint = self.constraint(&setting.constraints, &slots, setting.depth)?;
        let tree = Plan::Tree(Box::new(Tree {
            root,
            relations,
            constraint,
            labels: self.labels.len(),
            wants_each: setting.strategy == Strategy::EachTree,
        }));
        self.bounded(tree, &[], &Setting::new(setting.bounds, setting.strategy))
    }

    /// `count` is the number of branches so far.
    fn branch(&self, node: &Node, depth: usize, count: &mut usize) -> Result<Branch> {
        let depth = deeper(depth)?;
        let mut branch = match node {
            Node::Label(_, inner) | Node::Also(inner, _) | Node::Governs(inner, _) => {
                self.branch(inner, depth, count)?
            }
            _ => {
                *count += 1;
                check_size(*count)?;
                let (test, check) = self.one_token(node, depth)?;
                let checks = Vec::from_iter(check);
                return Ok(Branch {
                    test,
                    checks,
                    labels: Vec::new(),
                    wanted: Vec::new(),
                    unwanted: Vec::new(),
                });
            }
        };
        match node {
            Node::Label(name, _) => branch.labels.push(self.slot(name)?),
            Node::Also(_, condition) => {
                branch.test = Test::all(vec![self.token(&condition.0, depth)?.0, branch.test])
            }
            Node::Governs(_, children) => {
                for Child { node, is_wanted } in children {
                    branch.adopt(self.branch(node, depth, count)?, *is_wanted)?;
                }
            }
            _ => {}
        }
        Ok(branch)
    }

    /// The test for one end of a dependency.
    fn one_token(&self, node: &Node, depth: usize) -> Result<(Test, Option<Check>)> {
        if let Node::Token(condition) = node {
            return self.token(&condition.0, depth);
        }
        match PatternCompiler::new(self).pattern(node, depth)? {
            Pattern::Token(test) => Ok((test, None)),
            // Plain text may also be spelt by several tokens.
            _ if matches!(node, Node::Plain(_)) => {
                let found = self.find_inner(node, Strategy::All(1), depth)?;
                Ok((self.marked(found.hits.iter().map(|hit| hit.span))?, None))
            }
            _ => Err(Error::parameter(
                "each end of a dependency is one token, with any label in front of it; to put a \
                 dependency in a sequence, enclose it, as in \"the\" (_ -amod-> x:_)",
            )),
        }
    }
}

impl Branch {
    fn adopt(&mut self, child: Self, is_wanted: bool) -> Result<()> {
        if is_wanted {
            self.wanted.push(child);
        } else if child.any(|it| !it.checks.is_empty()) {
            return Err(Error::parameter(
                "a dependent after `!` cannot refer to a label",
            ));
        } else {
            self.unwanted.push(child);
        }
        Ok(())
    }
}
