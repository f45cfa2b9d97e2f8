//! One value in a row of results.

use std::{borrow::Cow, fmt};

use unicode_width::UnicodeWidthStr;

/// One value in a row. Strings, numbers and options of them convert to it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// Text, and the side that it keeps to in an aligned table.
    Text(Cow<'a, str>, Align),
    /// A count.
    Integer(i64),
    /// A score.
    Float(f64),
    /// What is not known: an empty cell, or `null` in JSON.
    Absent,
}

/// The side of its column that a cell keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Padded on the right.
    Left,
    /// Padded on the left.
    Right,
}

impl Align {
    /// `text` padded to a display width.
    pub fn pad(self, text: &str, width: usize) -> String {
        let spaces = " ".repeat(width.saturating_sub(text.width()));
        match self {
            Self::Left => format!("{text}{spaces}"),
            Self::Right => format!("{spaces}{text}"),
        }
    }
}

/// An array of [`Cell`]s from strings and numbers.
#[macro_export]
macro_rules! row {
    ($($value:expr),* $(,)?) => { [$($crate::Cell::from($value)),*] };
}

macro_rules! cells {
    ($($type:ty),* => |$value:ident| $cell:expr) => {
        $(impl<'a> From<$type> for Cell<'a> {
            fn from($value: $type) -> Self {
                $cell
            }
        })*
    };
}

cells!(&'a str, &'a String, String => |text| Self::Text(text.into(), Align::Left));
cells!(Cow<'a, str> => |text| Self::Text(text, Align::Left));
cells!(usize, u32, u64, i32, i64 => |number| Self::Integer(number as _));
cells!(f32, f64 => |number| Self::Float(number as _));

impl<T: Into<Self>> From<Option<T>> for Cell<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, T::into)
    }
}

/// The alternate form, `{:#}`, rounds scores to three decimals.
impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text, _) => f.write_str(text),
            Self::Integer(number) => write!(f, "{number}"),
            Self::Float(number) if f.alternate() => write!(f, "{number:.3}"),
            // Seven digits keep rankings apart, without the noise of the last ones.
            Self::Float(number) => write!(f, "{}", *number as f32),
            Self::Absent => Ok(()),
        }
    }
}
