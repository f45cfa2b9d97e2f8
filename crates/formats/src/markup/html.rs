//! From HTML to a [`Tree`], as a browser parses it.

use std::cell::Cell;

use html5ever::{
    TokenizerResult,
    tokenizer::{BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer},
    tree_builder::{TreeBuilder, TreeBuilderOpts},
};
use lexometry_base::Result;

use super::{
    MayEnd, Stretch, Tree,
    dom::{Dom, Handle, Mover},
    line_breaks,
};

/// The elements that never have an end tag.
const VOID: [&str; 14] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr",
];

/// Takes a page in pieces.
pub(crate) struct HtmlParser {
    tokenizer: Tokenizer<Tokens>,
    input: BufferQueue,
    /// The line of the page on which the next piece begins.
    next_line: usize,
    mover: Mover,
}

impl HtmlParser {
    /// In XHTML a CDATA section is text, where in HTML it is a comment.
    pub fn new(is_xhtml: bool) -> Self {
        let options = TreeBuilderOpts {
            // Otherwise `noscript` holds its markup as text.
            scripting_enabled: false,
            ..TreeBuilderOpts::default()
        };
        let tokens = Tokens {
            builder: TreeBuilder::new(Dom::new(), options),
            is_xhtml,
            shift: Cell::new(0),
        };
        Self {
            tokenizer: Tokenizer::new(tokens, Default::default()),
            input: BufferQueue::default(),
            next_line: 1,
            mover: Mover::default(),
        }
    }

    /// The part of the page that is finished with this stretch.
    pub fn parse(&mut self, stretch: Stretch, may_end: MayEnd) -> Result<Tree> {
        self.feed(stretch.text.as_str(), stretch.lines_before + 1);
        self.take_finished(stretch, may_end)
    }

    /// Takes the next piece, which stands for what begins on `line` of the source.
    pub fn feed(&mut self, piece: &str, line: usize) {
        /// The parser's strings hold up to 4 GiB.
        const CHUNK: usize = 1 << 24;
        let shift = line as isize - self.next_line as isize;
        self.tokenizer.sink.shift.set(shift);
        self.next_line += line_breaks(piece);
        let mut rest = piece;
        while !rest.is_empty() {
            let (chunk, after) = rest.split_at(rest.floor_char_boundary(CHUNK));
            self.input.push_back(chunk.into());
            while !matches!(self.tokenizer.feed(&self.input), TokenizerResult::Done) {}
            rest = after;
        }
    }

    /// The part of the page that is finished, now that all of a stretch has been fed.
    pub fn take_finished(&mut self, stretch: Stretch, may_end: MayEnd) -> Result<Tree> {
        if stretch.is_last {
            self.tokenizer.end();
        }
        let moved = self
            .mover
            .empty(&self.tokenizer.sink.builder.sink, stretch.is_last);
        moved.map_err(|error| error.in_file(stretch.text.name()))?;
        stretch.readable(&mut self.mover.tree, may_end)
    }
}

/// Stands between the tokeniser and the tree builder.
struct Tokens {
    builder: TreeBuilder<Handle, Dom>,
    is_xhtml: bool,
    /// From the lines of the page to those of its source.
    shift: Cell<isize>,
}

impl TokenSink for Tokens {
    type Handle = Handle;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<Handle> {
        let dom = &self.builder.sink;
        // The builder's time grows with the square of the depth.
        if dom.is_too_deep() {
            return TokenSinkResult::Continue;
        }
        dom.set_line((line as usize).saturating_add_signed(self.shift.get()));
        match token {
            // A browser would take the rest of the page for the content of XHTML's `<title/>`.
            Token::TagToken(tag) if tag.self_closing && !VOID.contains(&&*tag.name) => {
                let end = Tag {
                    kind: TagKind::EndTag,
                    attrs: Vec::new(),
                    self_closing: false,
                    ..tag.clone()
                };
                let start = Tag {
                    self_closing: false,
                    ..tag
                };
                let _raw_text = self.builder.process_token(Token::TagToken(start), line);
                let _script = self.builder.process_token(Token::TagToken(end), line);
                TokenSinkResult::Continue
            }
            token => self.builder.process_token(token, line),
        }
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.is_xhtml
            || self
                .builder
                .adjusted_current_node_present_but_not_in_html_namespace()
    }
}
