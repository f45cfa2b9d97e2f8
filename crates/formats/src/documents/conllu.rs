//! CoNLL-U, as Universal Dependencies specifies it.

use super::File;
use crate::{Result, Token};

#[derive(Default)]
struct Sentence<'a> {
    /// The keys and values of its comments.
    comments: Vec<(&'a str, &'a str)>,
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
    let (mut sentence, mut of_document) = (Sentence::default(), Vec::new());
    for line in file.lines().chain([Ok((0, 0, ""))]) {
        let (number, _, line) = line?;
        if let Some(comment) = line.strip_prefix('#') {
            let (key, value) = comment.split_once('=').unwrap_or((comment, ""));
            sentence.comments.push((key.trim(), value.trim()));
        } else if !line.trim().is_empty() {
            if sentence.words == 0 && sentence.multiword.is_none() {
                sentence.set_attributes(file, &mut of_document);
            }
            sentence
                .row(file, number, line)
                .map_err(|problem| file.text.error(number, problem))?;
        } else if sentence.words > 0 {
            file.sink.end_sentence();
            file.sink.end_segment();
            for (key, _) in std::mem::take(&mut sentence).comments {
                let inherited = of_document.iter().rfind(|(name, _)| *name == key);
                file.sink
                    .set_attribute(key, inherited.map_or("", |(_, value)| value));
            }
        }
    }
    Ok(())
}

impl<'a> Sentence<'a> {
    /// Comments between `# newdoc` and `# sent_id` describe the whole document.
    fn set_attributes(&self, file: &mut File, of_document: &mut Vec<(&'a str, &'a str)>) {
        let starts_document = |key: &str| ["newdoc", "newdoc id", "newdoc_id"].contains(&key);
        for (_, id) in self.comments.iter().filter(|(key, _)| starts_document(key)) {
            file.start_document(Some(id));
            of_document.clear();
        }
        let mut describing_document = false;
        for &(key, value) in &self.comments {
            describing_document = starts_document(key) || describing_document && key != "sent_id";
            if !(starts_document(key)
                || key == "text"
                || key.starts_with("newpar")
                || value.is_empty())
            {
                let marked = key.strip_prefix("meta::").or(key.strip_prefix("newdoc "));
                file.document().set_attribute(marked.unwrap_or(key), value);
                of_document.extend(
                    marked
                        .or(describing_document.then_some(key))
                        .map(|key| (key, value)),
                );
            }
        }
    }

    fn row(&mut self, file: &mut File, number: usize, line: &'a str) -> Result<(), String> {
        let columns: Vec<_> = line.trim_end().split('\t').collect();
        let &[id, form, lemma, pos, xpos, feats, head, deprel, _, misc] = &columns[..] else {
            return Err(format!(
                "expected 10 columns separated by tabs, found {}",
                columns.len()
            ));
        };
        let space_after = !misc.split('|').any(|item| item == "SpaceAfter=No");
        let expected = self.words + 1;
        let wrong_id = || format!("expected word number {expected}, found `{id}`");
        let parse = |digits: &str| digits.trim().parse::<usize>().map_err(|_| wrong_id());
        if let Some((word, node)) = id.split_once('.') {
            return parse(word).and(parse(node)).map(|_| ());
        }
        let (first, last) = id
            .split_once('-')
            .map_or((id, None), |(first, last)| (first, Some(last)));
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

        let sink = file.document();
        if self.words == 0 {
            sink.set_line(number);
        }
        let layers = &[
            ("lemma", lemma),
            ("pos", pos),
            ("xpos", xpos),
            ("feats", feats),
            ("head", head),
            ("deprel", deprel),
        ];
        sink.push_token(Token {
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
                sink.contract(expected + 1 - token.first, token.form);
            }
            self.space_before = token.space_after;
        }
        Ok(())
    }
}
