//! The builder as the sink of the readers.

use std::sync::Arc;

use lexometry_formats::{Sink, Token};

use super::CorpusBuilder;
use crate::Tokenizer;

impl Sink for CorpusBuilder {
    fn start_document(&mut self, name: &str) {
        self.start_document(name);
    }

    fn set_attribute(&mut self, name: &str, value: &str) {
        self.set_attribute(name, value);
    }

    fn set_line(&mut self, line: usize) {
        self.set_line(line);
    }

    fn set_character(&mut self, offset: usize) {
        self.characters.next = Some(offset);
    }

    fn push_text(&mut self, text: &str, offset: usize) {
        self.push_text_at(text, offset);
    }

    fn push_sentences(&mut self, sentences: &[String]) {
        self.push_sentences(sentences);
    }

    fn tokenizer(&self) -> Arc<dyn Tokenizer> {
        self.tokenizer.clone()
    }

    fn push_token(&mut self, token: Token) {
        self.push_token(token);
    }

    fn open_element(&mut self, name: &str, attributes: &[(&str, &str)], byte: usize) {
        self.open_element_at(name, attributes, byte);
    }

    fn close_element(&mut self, name: &str, byte: usize) {
        self.close_element_at(name, byte);
    }

    fn contract(&mut self, tokens: usize, form: &str) {
        self.contract(tokens, form);
    }

    fn end_sentence(&mut self) {
        self.end_sentence();
    }

    fn end_segment(&mut self) {
        self.end_segment();
    }
}
