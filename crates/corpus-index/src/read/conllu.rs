//! CoNLL-U, as Universal Dependencies specifies it.

use super::File;
use crate::{Result, Token};

#[derive(Default)]
struct Sentence<'a> {
    /// The attributes of this sentence alone.
    attributes: Vec<&'a str>,
    /// Comments between `# newdoc` and `# sent_id` describe the whole document.
    describing_document: bool,
    words: usize,
    space_before: bool,
    multiword: Option<Multiword<'a>>,
}

/// A token such as `1-2 don't`, whose words follow it.
struct Multiword<'a> {
    first: usize,
    last: usize,
    form: &'a str,
    spelled: String,
    space_after: bool,
}

pub(super) fn read(file: &mut File) -> Result<()> {
    let mut sentence = Sentence::default();
    for line in file.lines().chain([Ok((0, 0, ""))]) {
        let (number, _, line) = line?;
        if let Some(comment) = line.strip_prefix('#') {
            sentence.comment(file, comment);
        } else if !line.trim().is_empty() {
            sentence.row(file, number, line).map_err(|problem| file.text.error(number, problem))?;
        } else if sentence.words > 0 {
            file.builder.end_sentence().end_segment();
            for name in std::mem::take(&mut sentence).attributes {
                file.builder.set_attribute(name, "");
            }
        }
    }
    Ok(())
}

impl<'a> Sentence<'a> {
    fn comment(&mut self, file: &mut File, comment: &'a str) {
        let (key, value) = comment
            .split_once('=')
            .map_or((comment.trim(), ""), |(key, value)| (key.trim(), value.trim()));
        match key {
            "newdoc" | "newdoc id" | "newdoc_id" if self.words == 0 => {
                file.start_document(Some(value));
                self.describing_document = true;
            }
            _ if key == "text" || key.starts_with("newpar") || value.is_empty() => {}
            _ => {
                self.describing_document &= key != "sent_id";
                let of_document = key.strip_prefix("meta::").or(key.strip_prefix("newdoc "));
                file.document().set_attribute(of_document.unwrap_or(key), value);
                if of_document.is_none() && !self.describing_document {
                    self.attributes.push(key);
                }
            }
        }
    }

    fn row(&mut self, file: &mut File, number: usize, line: &'a str) -> Result<(), String> {
        let columns: Vec<_> = line.trim_end().split('\t').collect();
        let &[id, form, lemma, pos, xpos, feats, head, deprel, _, misc] = &columns[..] else {
            return Err(format!("expected 10 columns separated by tabs, found {}", columns.len()));
        };
        let space_after = !misc.split('|').any(|item| item == "SpaceAfter=No");
        let expected = self.words + 1;
        let wrong_id = || format!("expected word number {expected}, found `{id}`");
        let parse = |digits: &str| digits.trim().parse::<usize>().map_err(|_| wrong_id());
        if let Some((word, node)) = id.split_once('.') {
            return parse(word).and(parse(node)).map(|_| ());
        }
        let (first, last) =
            id.split_once('-').map_or((id, None), |(first, last)| (first, Some(last)));
        if parse(first)? != expected {
            return Err(wrong_id());
        } else if form.is_empty() {
            return Err("the word is empty".into());
        } else if let Some(last) = last {
            self.multiword = Some(Multiword {
                first: expected,
                last: parse(last)?,
                form,
                spelled: String::new(),
                space_after,
            });
            return Ok(());
        }

        let builder = file.document();
        if self.words == 0 {
            builder.set_line(number);
        }
        let layers = &[
            ("lemma", lemma),
            ("pos", pos),
            ("xpos", xpos),
            ("feats", feats),
            ("head", head),
            ("deprel", deprel),
        ];
        builder.push_token(Token {
            word: form,
            space_before: self.space_before,
            layers,
            bytes: None,
        });
        (self.words, self.space_before) = (expected, space_after);
        if let Some(token) = &mut self.multiword {
            token.spelled.push_str(form);
            self.space_before = !token.form.starts_with(&token.spelled);
        }
        if let Some(token) = self.multiword.take_if(|token| token.last <= expected) {
            if token.spelled != token.form {
                builder.contract(expected + 1 - token.first, token.form);
            }
            self.space_before = token.space_after;
        }
        Ok(())
    }
}
