//! A user's table of examples.

use std::{borrow::Cow, collections::BTreeMap};

use lexometry_base::{Cell, Encoding, Source, Tabular, Text, table::Sheet};

use crate::{Error, Labels, Outcome, Result, Table, Tree};

/// What people write for a number that they do not have, in any letter case.
const MISSING: [&str; 6] = ["", "na", "n/a", "nan", "?", "-"];

/// The cells of a CSV or TSV file with a header, from which come a tree's features and answers.
///
/// A column is numeric if it has nothing but numbers and missing ones (empty, `NA`, `?` or `-`).
/// Its commas are decimal commas, unless each has three digits after it.
///
/// ```
/// use lexometry_corpus_index::Text;
/// use lexometry_rulesel::{Cart, Dataset, Pruning};
///
/// let train = Dataset::parse(&Text::new("out.csv", "next,tag\nof,IN\nof,IN\nthe,RP\n.,RP"))?;
/// let cart = Cart::new().pruning(Pruning::None);
/// let tree = cart.classify(&train.features(["tag"])?, &train.labels("tag")?)?;
/// let new = Dataset::parse(&Text::new("new.csv", "next\nof"))?;
/// assert_eq!(tree.predict(&new.features_for(&tree)?)?, ["IN"]);
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Dataset {
    file: String,
    /// The line on which each row begins.
    lines: Vec<usize>,
    columns: Vec<Column>,
}

#[derive(Debug, Clone)]
struct Column {
    name: String,
    cells: Vec<String>,
    is_categorical: bool,
}

impl Dataset {
    /// Reads a UTF-8 file.
    ///
    /// # Errors
    /// The file cannot be read, has no rows below a header, or has a row wider than that.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        Self::parse(&source.into().decode(Encoding::default())?)
    }

    /// Like [`read`](Self::read), for text that is decoded already. Rows of one cell above the
    /// header are titles. A column without a name, such as the row numbers of R and pandas, is left
    /// out.
    pub fn parse(text: &Text) -> Result<Self> {
        let sheet = Sheet::parse(text)?;
        let has_several = sheet.rows().iter().any(|row| row.width() > 1);
        let found = sheet.find_header(|row| row.width() > usize::from(has_several))?;
        let Some((header, body @ [_, ..])) = found else {
            return Err(text.error(1, "expected a header row, and examples below it"));
        };
        let named = header
            .cells()
            .enumerate()
            .filter(|(_, name)| !name.is_empty());
        let columns = named.map(|(place, name)| Column {
            name: name.into(),
            cells: body.iter().map(|row| row.get(place).into()).collect(),
            is_categorical: false,
        });
        Ok(Self {
            file: text.name().into(),
            lines: body.iter().map(|row| row.line).collect(),
            columns: columns.collect(),
        })
    }

    /// Takes these columns as categories even if they hold numbers.
    ///
    /// # Errors
    /// One of them does not exist. Here and below, names match in any letter case.
    pub fn categorical(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        for name in names {
            let place = self.place(name.as_ref())?;
            self.columns[place].is_categorical = true;
        }
        Ok(self)
    }

    /// The table of all columns but some.
    ///
    /// # Errors
    /// One of those does not exist, or two others have the same name.
    pub fn features(&self, except: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Table> {
        let except = except.into_iter().map(|name| self.place(name.as_ref()));
        let except = except.collect::<Result<Vec<_>>>()?;
        let mut table = Table::from_len(self.lines.len());
        for place in (0..self.columns.len()).filter(|place| !except.contains(place)) {
            let column = &self.columns[place];
            table = match column.numbers() {
                Ok(numbers) if !column.is_categorical => table.numeric(&column.name, numbers)?,
                _ => table.categorical(&column.name, &column.cells)?,
            };
        }
        Ok(table)
    }

    /// The table of the columns that a tree asks about, each of the kind that it had in training.
    ///
    /// # Errors
    /// One does not exist, or has something else where a number is needed.
    pub fn features_for<O: Outcome>(&self, tree: &Tree<O>) -> Result<Table> {
        let mut table = Table::from_len(self.lines.len());
        for (name, is_categorical) in BTreeMap::from_iter(tree.questions()) {
            table = match is_categorical {
                true => table.categorical(name, &self.columns[self.place(name)?].cells)?,
                false => table.numeric(name, self.optional_numbers(name)?)?,
            };
        }
        Ok(table)
    }

    /// A column as the answers of a classification.
    ///
    /// # Errors
    /// It does not exist, or has an empty cell.
    pub fn labels(&self, name: &str) -> Result<Labels> {
        let cells = &self.columns[self.place(name)?].cells;
        match cells.iter().position(String::is_empty) {
            Some(row) => Err(self.error(row, format!("`{name}` is empty"))),
            None => Ok(Labels::new(cells)),
        }
    }

    /// A column as the answers of a regression.
    ///
    /// # Errors
    /// It does not exist, or has a cell without a number.
    pub fn numbers(&self, name: &str) -> Result<Vec<f64>> {
        let numbers = self.optional_numbers(name)?;
        match numbers.iter().position(|number| number.is_nan()) {
            Some(row) => Err(self.error(row, format!("`{name}` has no number"))),
            None => Ok(numbers),
        }
    }

    fn optional_numbers(&self, name: &str) -> Result<Vec<f64>> {
        let column = &self.columns[self.place(name)?];
        let problem = |row: usize| format!("`{name}` needs a number, not `{}`", column.cells[row]);
        column
            .numbers()
            .map_err(|row| self.error(row, problem(row)))
    }

    fn place(&self, name: &str) -> Result<usize> {
        let names = || self.columns.iter().map(|column| column.name.as_str());
        let loosely = || names().position(|own| own.to_lowercase() == name.to_lowercase());
        let found = names().position(|own| own == name).or_else(loosely);
        found.ok_or_else(|| Error::unknown("column", name, names()).in_file(&self.file))
    }

    fn error(&self, row: usize, problem: String) -> Error {
        Error::syntax(problem)
            .in_file(&self.file)
            .on_line(self.lines[row])
    }
}

impl Column {
    /// Each cell's number, which is NaN if it is missing; or the first row that has something else.
    fn numbers(&self) -> Result<Vec<f64>, usize> {
        let is_thousands = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
        let mut after_commas = self.cells.iter().flat_map(|cell| cell.split(',').skip(1));
        let comma = if after_commas.all(is_thousands) {
            ""
        } else {
            "."
        };
        let number = |(row, cell): (usize, &String)| {
            if MISSING.iter().any(|mark| mark.eq_ignore_ascii_case(cell)) {
                return Ok(f64::NAN);
            }
            let plain: Cow<str> = match cell.contains(',') {
                true => cell.replace(',', comma).into(),
                false => cell.into(),
            };
            plain
                .parse()
                .ok()
                .filter(|it: &f64| it.is_finite())
                .ok_or(row)
        };
        self.cells.iter().enumerate().map(number).collect()
    }
}

impl Tabular for Dataset {
    fn columns(&self) -> Vec<&str> {
        self.columns.iter().map(|column| &*column.name).collect()
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        let cells = |row: usize| {
            self.columns
                .iter()
                .map(move |it| Cell::from(&it.cells[row]))
        };
        (0..self.lines.len()).map(move |row| Vec::from_iter(cells(row)))
    }

    fn total_rows(&self) -> usize {
        self.lines.len()
    }
}
