//! Chunk rules, and the text that they are written in.

use std::ops::Range;

use foldhash::HashMap;
use lexometry_base::Text;
use lexometry_concordance::Query;
use lexometry_corpus_index::Corpus;

use crate::Result;

/// The rules of one language, in the order in which they apply.
#[derive(Debug, Clone, Default)]
pub(super) struct Rules {
    /// The tags of other tag sets, as the tags that the rules use.
    pub(super) tags: HashMap<String, String>,
    pub(super) rules: Vec<Rule>,
}

/// `KIND  context < pattern > context`.
#[derive(Debug, Clone)]
pub(super) struct Rule {
    pub(super) kind: String,
    /// Whether overlapping matches run together; otherwise the first in the scan's direction wins.
    chains: bool,
    is_backward: bool,
    query: Query,
    /// How many fragments at the start and the end of a hit are only context.
    context: [usize; 2],
}

impl Rules {
    pub(super) fn parse(text: &Text) -> Result<Self> {
        let mut rules = Self::default();
        let mut is_backward = false;
        for (number, line) in text.lines() {
            let line = line.trim();
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            match line.split_once(char::is_whitespace).unwrap_or((line, "")) {
                ("forward", "") => is_backward = false,
                ("backward", "") => is_backward = true,
                ("tag", tags) => {
                    let mut tags = tags.split_whitespace().map(str::to_owned);
                    let ours = tags.next().unwrap_or_default();
                    rules.tags.extend(tags.map(|theirs| (theirs, ours.clone())));
                }
                (kind, pattern) => {
                    let rule = Rule::parse(kind, pattern, is_backward);
                    rules
                        .rules
                        .push(rule.map_err(|problem| text.error(number, problem))?);
                }
            }
        }
        Ok(rules)
    }
}

impl Rule {
    fn parse(kind: &str, pattern: &str, is_backward: bool) -> Result<Self> {
        let without_marks = pattern.replacen(" < ", " ", 1).replacen(" > ", " ", 1);
        Ok(Self {
            kind: kind.trim_end_matches('+').to_owned(),
            chains: kind.ends_with('+'),
            is_backward,
            query: Query::cql(&without_marks)?,
            context: [" < ", " > "].map(|mark| pattern.contains(mark).into()),
        })
    }

    /// The runs of fragments that become one, in order, given a corpus with a token a fragment.
    pub(super) fn matches(&self, fragments: &Corpus) -> Result<Vec<Range<usize>>> {
        let hits = self.query.find(fragments)?;
        let runs = hits
            .spans()
            .map(|span| span.start.index() + self.context[0]..span.end.index() - self.context[1]);
        let mut runs: Vec<_> = runs.filter(|run| !run.is_empty()).collect();
        if self.is_backward {
            runs.reverse();
        }
        runs.dedup_by(|run, kept| {
            let overlaps = run.start < kept.end && kept.start < run.end;
            if overlaps && self.chains {
                *kept = kept.start.min(run.start)..kept.end.max(run.end);
            }
            overlaps
        });
        runs.sort_by_key(|run| run.start);
        Ok(runs)
    }
}
