//! CoNLL-U and CoNLL-U Plus, as Universal Dependencies specifies them.

use super::File;
use super::MAX_COLUMNS;
use crate::{Error, Result, Sink, Token};

const STANDARD_COLUMNS: &str = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC";

/// The comments that describe the open document.
type OfDocument = Vec<(String, String)>;

/// What holds beyond one sentence.
#[derive(Default)]
pub(super) struct Carried {
    columns: Option<Columns>,
    of_document: OfDocument,
}

pub(super) fn read(file: &mut File) -> Result<()> {
    let Carried {
        columns,
        mut of_document,
    } = std::mem::take(&mut file.carried.conllu);
    let mut columns = columns.map_or_else(|| Columns::parse(STANDARD_COLUMNS), Ok)?;
    let mut sentence = Sentence::default();
    // A blank line at the end closes the last sentence.
    for line in file.lines().chain([Ok((0, 0, ""))]) {
        let (number, _, line) = line?;
        let placed = |error: Error| error.in_file(file.text.name()).on_line(number);
        if let Some(comment) = line.strip_prefix('#') {
            let (key, value) = comment.split_once('=').unwrap_or((comment, ""));
            match key.trim() {
                "global.columns" if sentence.rows.is_empty() => {
                    columns = Columns::parse(value).map_err(placed)?;
                }
                key => sentence.comments.push((key, value.trim())),
            }
        } else if !line.trim_start().is_empty() {
            if let Err(error) = sentence.add_row(&columns, number, line) {
                sentence.fault.get_or_insert(placed(error));
            }
        } else if sentence.words > 0 || sentence.fault.is_some() {
            sentence.report(file, &columns, &mut of_document)?;
            sentence.clear();
        }
    }
    file.carried.conllu = Carried {
        columns: Some(columns),
        of_document,
    };
    Ok(())
}

/// Which cell of a row holds what.
struct Columns {
    count: usize,
    id: Option<usize>,
    form: usize,
    misc: Option<usize>,
    layers: Vec<(String, usize)>,
}

impl Columns {
    /// A column such as `PARSEME:MWE` becomes the layer `parseme_mwe`.
    fn parse(names: &str) -> Result<Self> {
        let names = names.to_lowercase().replace(':', "_");
        let names: Vec<_> = names.split_whitespace().collect();
        if names.len() > MAX_COLUMNS {
            return Err(Error::limit("columns", MAX_COLUMNS));
        }
        let place = |wanted: &str| names.iter().position(|&name| name == wanted);
        let layers = names
            .iter()
            .enumerate()
            .filter_map(|(column, &name)| match name {
                "id" | "form" | "deps" | "word" => None,
                "upos" => Some(("pos".into(), column)),
                _ => Some((name.into(), column)),
            });
        Ok(Self {
            count: names.len(),
            id: place("id"),
            form: place("form").ok_or_else(|| Error::syntax("the columns lack FORM"))?,
            misc: place("misc"),
            layers: layers.collect(),
        })
    }
}

#[derive(Default)]
struct Sentence<'a> {
    /// The keys and values of its comments.
    comments: Vec<(&'a str, &'a str)>,
    rows: Vec<Row>,
    /// The cells of those rows, end to end.
    cells: Vec<&'a str>,
    words: usize,
    first_line: usize,
    fault: Option<Error>,
}

#[derive(Clone, Copy)]
enum Row {
    Word,
    /// A token such as `1-2 don't`, with the number of words that follow it.
    Multiword(usize),
    EmptyNode,
}

impl<'a> Sentence<'a> {
    fn clear(&mut self) {
        self.comments.clear();
        self.rows.clear();
        self.cells.clear();
        self.words = 0;
    }

    fn add_row(&mut self, columns: &Columns, line: usize, text: &'a str) -> Result<()> {
        let start = self.cells.len();
        self.cells.extend(text.trim_end().split('\t'));
        let cells = &self.cells[start..];
        if cells.len() != columns.count {
            return Err(Error::syntax(format!(
                "expected {} columns separated by tabs, found {}",
                columns.count,
                cells.len()
            )));
        }
        let row = match columns.id {
            Some(id) => row_with_id(cells[id], self.words + 1)?,
            None => Row::Word,
        };
        if cells[columns.form].is_empty() && !matches!(row, Row::EmptyNode) {
            return Err(Error::syntax("the word is empty"));
        }
        if matches!(row, Row::Word) {
            self.first_line = if self.words == 0 {
                line
            } else {
                self.first_line
            };
            self.words += 1;
        }
        self.rows.push(row);
        Ok(())
    }

    fn report(
        &mut self,
        file: &mut File,
        columns: &Columns,
        of_document: &mut OfDocument,
    ) -> Result<()> {
        self.set_attributes(file, of_document);
        match self.fault.take() {
            Some(error) => file.pass_over(error)?,
            None => self.push_tokens(columns, file.document()),
        }
        for (key, _) in &self.comments {
            let inherited = of_document.iter().rfind(|(name, _)| name == key);
            file.sink
                .set_attribute(key, inherited.map_or("", |(_, value)| value));
        }
        Ok(())
    }

    /// Comments between `# newdoc` and `# sent_id` describe the whole document.
    fn set_attributes(&self, file: &mut File, of_document: &mut OfDocument) {
        let starts_document = |key: &str| ["newdoc", "newdoc id", "newdoc_id"].contains(&key);
        for (_, id) in self.comments.iter().filter(|(key, _)| starts_document(key)) {
            file.start_document(Some(id));
            of_document.clear();
        }
        let mut describes_document = false;
        for &(key, value) in &self.comments {
            describes_document = starts_document(key) || describes_document && key != "sent_id";
            if starts_document(key)
                || key == "text"
                || key.starts_with("newpar")
                || value.is_empty()
            {
                continue;
            }
            let marked = key.strip_prefix("meta::").or(key.strip_prefix("newdoc "));
            let name = marked.unwrap_or(key);
            file.document().set_attribute(name, value);
            if describes_document || marked.is_some() {
                of_document.push((name.into(), value.into()));
            }
        }
    }

    fn push_tokens(&self, columns: &Columns, sink: &mut dyn Sink) {
        sink.set_line(self.first_line);
        let mut spacing = Spacing::default();
        let mut layers = Vec::with_capacity(columns.layers.len());
        for (row, cells) in self.rows.iter().zip(self.cells.chunks(columns.count)) {
            let form = cells[columns.form];
            let misc = columns.misc.map_or("", |misc| cells[misc]);
            let space_after = misc.len() < 2 || !misc.split('|').any(|it| it == "SpaceAfter=No");
            match *row {
                Row::EmptyNode => {}
                Row::Multiword(words) => spacing.start_multiword(form, words, space_after),
                Row::Word => {
                    layers.clear();
                    layers.extend(
                        columns
                            .layers
                            .iter()
                            .map(|(name, at)| (&**name, cells[*at])),
                    );
                    sink.push_token(Token {
                        word: form,
                        space_before: spacing.before_next,
                        layers: &layers,
                        bytes: None,
                    });
                    spacing.pass_word(form, space_after, sink);
                }
            }
        }
        sink.end_sentence();
        sink.end_segment();
    }
}

/// The kind of row that has this id, where the next word is number `expected`.
fn row_with_id(id: &str, expected: usize) -> Result<Row> {
    let number = |digits: &str| digits.trim().parse::<usize>().ok();
    let is_next = |digits: &str| number(digits) == Some(expected);
    let row = if is_next(id) {
        Some(Row::Word)
    } else if let Some((first, last)) = id.split_once('-') {
        let last = number(last).filter(|_| is_next(first));
        last.map(|last| Row::Multiword(last.saturating_sub(expected) + 1))
    } else {
        let parts = id.split_once('.');
        parts
            .and_then(|(word, node)| number(word).and(number(node)))
            .map(|_| Row::EmptyNode)
    };
    row.ok_or_else(|| Error::syntax(format!("expected word number {expected}, found `{id}`")))
}

/// Where the spaces between words are, inside multiword tokens too.
#[derive(Default)]
struct Spacing<'a> {
    before_next: bool,
    multiword: Option<Multiword<'a>>,
}

struct Multiword<'a> {
    form: &'a str,
    words: usize,
    space_after: bool,
    /// Its words so far, and what they spell.
    seen: usize,
    spelled: String,
}

impl<'a> Spacing<'a> {
    fn start_multiword(&mut self, form: &'a str, words: usize, space_after: bool) {
        self.multiword = Some(Multiword {
            form,
            words,
            space_after,
            seen: 0,
            spelled: String::new(),
        });
    }

    /// The last word of a token that its words do not spell makes it a contraction.
    fn pass_word(&mut self, word: &str, space_after: bool, sink: &mut dyn Sink) {
        self.before_next = space_after;
        if let Some(token) = &mut self.multiword {
            token.seen += 1;
            token.spelled.push_str(word);
            self.before_next = !token.form.starts_with(&token.spelled);
        }
        if let Some(token) = self.multiword.take_if(|token| token.seen == token.words) {
            if token.spelled != token.form {
                sink.contract(token.words, token.form);
            }
            self.before_next = token.space_after;
        }
    }
}
