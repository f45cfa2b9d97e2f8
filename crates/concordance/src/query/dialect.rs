//! From CQP's regular expressions to Rust's, where the two differ.

use std::ops::Range;

use regex_syntax::ast::{self, AssertionKind, Ast, ClassAsciiKind, ClassSetItem};

use crate::{Result, error::Fault};

/// `regex` with the meaning that CQP gives it, and with each letter replaced by its `normal` form.
pub(super) fn translate(regex: &str, normal: &dyn Fn(&str) -> String) -> Result<String, Fault> {
    let tree = ast::parse::Parser::new().parse(regex);
    let tree = tree.map_err(|error| fault(error.span(), error.kind()))?;
    let (mut translated, mut done) = (String::new(), 0);
    for (bytes, replacement) in ast::visit(
        &tree,
        Rewriter {
            normal,
            changes: Vec::new(),
        },
    )? {
        translated.extend([&regex[done..bytes.start], &replacement]);
        done = bytes.end;
    }
    Ok(translated + &regex[done..])
}

fn fault(span: &ast::Span, problem: impl std::fmt::Display) -> Fault {
    Fault::new(span.start.offset, problem)
}

struct Rewriter<'a> {
    normal: &'a dyn Fn(&str) -> String,
    changes: Vec<(Range<usize>, String)>,
}

impl Rewriter<'_> {
    fn change(&mut self, span: &ast::Span, replacement: String) {
        self.changes
            .push((span.start.offset..span.end.offset, replacement));
    }

    /// A character as the words will have it, if that is different.
    fn normal(&self, c: char) -> Option<String> {
        let written = c.to_string();
        Some((self.normal)(&written)).filter(|normal| *normal != written)
    }
}

impl ast::Visitor for Rewriter<'_> {
    type Output = Vec<(Range<usize>, String)>;
    type Err = Fault;

    fn finish(self) -> Result<Self::Output, Fault> {
        Ok(self.changes)
    }

    fn visit_pre(&mut self, node: &Ast) -> Result<(), Fault> {
        match node {
            Ast::Literal(letter) => {
                if let Some(normal) = self.normal(letter.c) {
                    self.change(
                        &letter.span,
                        format!("(?:{})", regex_syntax::escape(&normal)),
                    );
                }
            }
            Ast::Assertion(it) if it.kind == AssertionKind::WordBoundaryStartAngle => {
                self.change(&it.span, "<".into())
            }
            Ast::Assertion(it) if it.kind == AssertionKind::WordBoundaryEndAngle => {
                self.change(&it.span, ">".into())
            }
            Ast::Repetition(outer) if matches!(*outer.ast, Ast::Repetition(_)) => {
                return Err(fault(
                    &outer.op.span,
                    "possessive repetition is not supported",
                ));
            }
            _ => {}
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), Fault> {
        match item {
            ClassSetItem::Literal(letter) => {
                if let Some(normal) = self
                    .normal(letter.c)
                    .filter(|normal| normal.chars().count() == 1)
                {
                    self.change(&letter.span, regex_syntax::escape(&normal));
                }
            }
            ClassSetItem::Ascii(class) => {
                let unicode = match class.kind {
                    ClassAsciiKind::Alpha => r"\p{L}",
                    ClassAsciiKind::Alnum => r"\p{L}\p{N}",
                    ClassAsciiKind::Upper => r"\p{Lu}",
                    ClassAsciiKind::Lower => r"\p{Ll}",
                    ClassAsciiKind::Digit => r"\d",
                    ClassAsciiKind::Word => r"\w",
                    ClassAsciiKind::Punct => r"\p{P}[:punct:]",
                    _ => return Ok(()),
                };
                self.change(
                    &class.span,
                    format!("[{}{unicode}]", if class.negated { "^" } else { "" }),
                );
            }
            ClassSetItem::Bracketed(inner) => {
                return Err(fault(&inner.span, "write `\\[` inside a character class"));
            }
            _ => {}
        }
        Ok(())
    }

    fn visit_class_set_binary_op_pre(
        &mut self,
        operation: &ast::ClassSetBinaryOp,
    ) -> Result<(), Fault> {
        Err(fault(
            &operation.span,
            "escape `&&`, `--` and `~~` inside a character class",
        ))
    }
}
