//! Named columns of features, for trees.

use std::sync::Arc;

use lexometry_base::check;
use ndarray::ArrayRef2;

use crate::{Error, Result, checks::pick, symbols::encode};

/// Examples as rows, and their features as named columns. Cloning it copies no column.
///
/// A missing number is NaN, and a missing category is the empty string.
///
/// ```
/// use lexometry_rulesel::Table;
///
/// let table = Table::new()
///     .categorical("next word", ["of", "", "the"])?
///     .numeric("distance to a verb", [1.0, 4.0, f64::NAN])?;
/// assert_eq!(table.rows(&[0, 2])?.len(), 2);
/// assert_eq!(table.columns(&[1])?.names().collect::<Vec<_>>(), ["distance to a verb"]);
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Table {
    pub(crate) columns: Vec<(Arc<str>, Arc<Column>)>,
    /// Unknown until there is a column.
    rows: Option<usize>,
}

#[derive(Debug)]
pub(crate) enum Column {
    /// The distinct values in alphabetical order, and each row's place among them.
    Categorical {
        values: Arc<[String]>,
        codes: Vec<u32>,
    },
    /// The distinct numbers in order, with NaN last, and each row's place among them. A histogram
    /// of these few is quicker to make than a sorted list is to keep.
    Discrete { levels: Vec<f64>, codes: Vec<u32> },
    /// Each row's number, and the rows in order of those, with the missing last.
    Continuous {
        numbers: Vec<f64>,
        sorted: Vec<RankedRow>,
    },
}

/// A row, and how many distinct numbers of its column are lower than its own.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct RankedRow {
    pub row: u32,
    pub rank: u32,
}

/// A numeric column is discrete if it has at most this many distinct numbers,
const MAX_LEVELS: usize = 128;
/// and this many rows for each.
const MIN_ROWS_PER_LEVEL: usize = 4;
/// The rank of a missing number.
pub(crate) const MISSING: u32 = u32::MAX;

impl Table {
    /// A table without columns.
    pub fn new() -> Self {
        Self::default()
    }

    /// So many rows, without columns yet.
    pub(crate) fn from_len(rows: usize) -> Self {
        Self {
            rows: Some(rows),
            ..Self::new()
        }
    }

    /// A table of the columns of a matrix, which are named `x0`, `x1` and so on.
    ///
    /// # Errors
    /// There are 2³² − 1 rows or more.
    pub fn from_array<T: Copy + Into<f64>>(matrix: &ArrayRef2<T>) -> Result<Self> {
        let mut table = Self::from_len(matrix.nrows());
        for (place, column) in matrix.columns().into_iter().enumerate() {
            let numbers = column.iter().map(|&number| number.into());
            table = table.numeric(&format!("x{place}"), numbers)?;
        }
        Ok(table)
    }

    /// Adds a column of categories, about which a tree asks whether they are in some set.
    ///
    /// # Errors
    /// The name is taken, or the column's length differs from that of the others.
    pub fn categorical(
        self,
        name: &str,
        values: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self> {
        let (values, codes) = encode(values);
        self.with(name, codes.len(), Column::Categorical { values, codes })
    }

    /// Adds a column of numbers, about which a tree asks whether they are within some threshold.
    ///
    /// # Errors
    /// The name is taken, or the column's length differs from that of the others.
    pub fn numeric(self, name: &str, numbers: impl IntoIterator<Item = f64>) -> Result<Self> {
        let numbers: Vec<f64> = numbers.into_iter().collect();
        self.with(name, numbers.len(), Column::numeric(numbers))
    }

    pub(crate) fn column(&self, name: &str) -> Option<&Column> {
        let (_, column) = self.columns.iter().find(|(known, _)| **known == *name)?;
        Some(column)
    }

    fn with(mut self, name: &str, rows: usize, column: Column) -> Result<Self> {
        check::limit("rows", rows, MISSING as usize - 1)?;
        check::size("values in the column", *self.rows.get_or_insert(rows), rows)?;
        if self.column(name).is_some() {
            return Err(Error::parameter(format!(
                "the table already has a column `{name}`"
            )));
        }
        self.columns.push((name.into(), Arc::new(column)));
        Ok(self)
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.unwrap_or(0)
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The names of the columns.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.columns.iter().map(|column| &*column.0)
    }

    /// The table of these columns. Nothing is copied.
    ///
    /// # Errors
    /// One of the columns does not exist.
    pub fn columns(&self, columns: &[usize]) -> Result<Self> {
        Ok(Self {
            columns: pick("column", &self.columns, columns)?,
            rows: self.rows,
        })
    }

    /// The table of these rows.
    ///
    /// # Errors
    /// One of the rows does not exist.
    pub fn rows(&self, rows: &[usize]) -> Result<Self> {
        rows.iter()
            .try_for_each(|&row| check::index("row", row, self.len()))?;
        let column = |(name, column): &(Arc<str>, Arc<Column>)| {
            let column = match &**column {
                Column::Categorical { values, codes } => Column::Categorical {
                    values: values.clone(),
                    codes: pick("row", codes, rows)?,
                },
                Column::Discrete { levels, codes } => Column::Discrete {
                    levels: levels.clone(),
                    codes: pick("row", codes, rows)?,
                },
                Column::Continuous { numbers, .. } => Column::numeric(pick("row", numbers, rows)?),
            };
            Ok((name.clone(), Arc::new(column)))
        };
        Ok(Self {
            columns: self.columns.iter().map(column).collect::<Result<_>>()?,
            rows: Some(rows.len()),
        })
    }
}

impl Column {
    /// A discrete column if the numbers are few, and otherwise a continuous one.
    fn numeric(numbers: Vec<f64>) -> Self {
        let (missing, mut known): (Vec<_>, Vec<_>) = numbers
            .iter()
            .copied()
            .zip(0..)
            .partition(|(number, _)| number.is_nan());
        known.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        // Each run of equal numbers with its rank. The missing come last, even if there are none.
        let ties = known
            .chunk_by(|(a, _), (b, _)| a == b)
            .zip(0..)
            .chain([(&missing[..], MISSING)]);
        let max_levels = MAX_LEVELS.min(numbers.len() / MIN_ROWS_PER_LEVEL);
        if ties.clone().count() > max_levels {
            let mut sorted = Vec::with_capacity(numbers.len());
            for (tie, rank) in ties {
                sorted.extend(tie.iter().map(|&(_, row)| RankedRow { row, rank }));
            }
            return Self::Continuous { numbers, sorted };
        }
        let mut levels = Vec::new();
        let mut codes = vec![0; numbers.len()];
        for (tie, _) in ties {
            for &(_, row) in tie {
                codes[row as usize] = levels.len() as u32;
            }
            levels.extend(tie.first().map(|&(number, _)| number));
        }
        Self::Discrete { levels, codes }
    }

    #[inline]
    pub fn value(&self, row: usize) -> Value {
        match self {
            Self::Categorical { codes, .. } => Value::Category(codes[row]),
            Self::Discrete { levels, codes } => Value::Number(levels[codes[row] as usize]),
            Self::Continuous { numbers, .. } => Value::Number(numbers[row]),
        }
    }

    /// The names of the categories; none for a numeric column.
    pub fn categories(&self) -> &[String] {
        match self {
            Self::Categorical { values, .. } => values,
            _ => &[],
        }
    }

    /// How many codes the column uses.
    pub fn codes(&self) -> usize {
        match self {
            Self::Discrete { levels, .. } => levels.len(),
            _ => self.categories().len(),
        }
    }
}

/// One feature of one example.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Value {
    Category(u32),
    Number(f64),
}
