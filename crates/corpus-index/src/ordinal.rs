//! Values of attributes that have an order: numbers and dates.

use std::cmp::Ordering;

/// How two values are to stand to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `=`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
}

impl Comparison {
    /// The comparison whose symbol begins `text`, and the rest of the text.
    #[doc(hidden)]
    pub fn split_from(text: &str) -> Option<(Self, &str)> {
        let symbols = [
            ("!=", Self::NotEqual),
            ("<=", Self::AtMost),
            (">=", Self::AtLeast),
            ("=", Self::Equal),
            ("<", Self::Less),
            (">", Self::Greater),
        ];
        let mut symbols = symbols.into_iter();
        symbols.find_map(|(symbol, comparison)| Some((comparison, text.strip_prefix(symbol)?)))
    }

    /// Whether it holds of two values that are in this order.
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

/// A number or a date.
///
/// ```
/// # use lexometry_corpus_index::Ordinal;
/// let order = |a, b| Ordinal::parse(a)?.compare(Ordinal::parse(b)?);
/// assert!(order("9", "10").unwrap().is_lt());
/// assert!(order("2020-12-31", "2020").unwrap().is_eq());
/// assert!(order("5 March 2020", "2020-02").unwrap().is_gt());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ordinal {
    /// A finite number.
    Number(f64),
    /// A date that has at least a month.
    Date(Date),
}

/// A date, as far as it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Date {
    /// The year.
    pub year: u16,
    /// The month, from 1.
    pub month: Option<u8>,
    /// The day, from 1.
    pub day: Option<u8>,
    /// The seconds since midnight, as they are written. A time zone is not heeded.
    pub seconds: Option<u32>,
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

impl Ordinal {
    /// Reads a number, or a date: `2020-03`, `2020-03-05`, `2020-03-05T14:30`, the same with `/`,
    /// `5.3.2020`, `5 March 2020` or `Mar 5, 2020`. Since `5/3/2020` has two readings, it has none
    /// here.
    pub fn parse(text: &str) -> Option<Self> {
        match text.trim().parse::<f64>() {
            Ok(number) => number.is_finite().then_some(Self::Number(number)),
            Err(_) => Date::parse(text.trim()).map(Self::Date),
        }
    }

    /// The date, which for a whole number is a year, `YYYYMM` or `YYYYMMDD`.
    pub fn date(self) -> Option<Date> {
        let digits = match self {
            Self::Date(date) => return Some(date),
            Self::Number(number) => (number >= 0.0 && number.fract() == 0.0).then_some(number)?,
        };
        match digits as u32 {
            year @ ..10_000 => Date::new(year, None, None),
            it @ 100_000..1_000_000 => Date::new(it / 100, Some(it % 100), None),
            it => Date::new(it / 10_000, Some(it / 100 % 100), Some(it % 100)),
        }
    }

    /// Its place on a line. For a date that is the year, with the share of it that has passed in
    /// months of 31 days.
    pub fn number(self) -> f64 {
        let date = match self {
            Self::Number(number) => return number,
            Self::Date(date) => date,
        };
        let passed = |part: Option<u8>| f64::from(part.map_or(0, |number| number - 1));
        let days = passed(date.day) + f64::from(date.seconds.unwrap_or(0)) / 86_400.0;
        f64::from(date.year) + (passed(date.month) + days / 31.0) / 12.0
    }

    /// Dates compare as far as both are known, so each day of 2020 equals `2020`. A date has no
    /// order with a number that is not one.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        if let (Self::Number(own), Self::Number(other)) = (self, other) {
            return own.partial_cmp(&other);
        }
        let (own, other) = (self.date()?, other.date()?);
        let parts = own.parts().zip(other.parts());
        Some(parts.fold(Ordering::Equal, |order, (a, b)| order.then(a.cmp(&b))))
    }
}

impl Date {
    fn new(year: u32, month: Option<u32>, day: Option<u32>) -> Option<Self> {
        let is_valid = year < 10_000
            && month.is_none_or(|month| (1..=12).contains(&month))
            && day.is_none_or(|day| (1..=31).contains(&day));
        is_valid.then(|| Self {
            year: year as u16,
            month: month.map(|month| month as u8),
            day: day.map(|day| day as u8),
            seconds: None,
        })
    }

    fn parts(self) -> impl Iterator<Item = u32> {
        let (month, day) = (self.month.map(u32::from), self.day.map(u32::from));
        [Some(self.year.into()), month, day, self.seconds]
            .into_iter()
            .flatten()
    }

    fn parse(text: &str) -> Option<Self> {
        if let Some((before, after)) = text.split_once(':') {
            let (date, hours) = before.rsplit_once(['T', ' '])?;
            let two_digits = |at: usize| after.get(at..at + 2)?.parse::<u32>().ok();
            let seconds = two_digits(3).filter(|_| after.get(2..3) == Some(":"));
            let minutes = u32::from(hours.parse::<u8>().ok()?) * 60 + two_digits(0)?;
            return Some(Self {
                seconds: Some(minutes * 60 + seconds.unwrap_or(0)),
                ..Self::parse(date).filter(|date| date.day.is_some())?
            });
        }
        let parts = text.split(['-', '/', '.', '_', ',', ' ']);
        let parts: Vec<_> = parts.filter(|part| !part.is_empty()).take(4).collect();
        let is_year = |part: &str| part.len() == 4 && part.parse::<u32>().is_ok();
        let is_name = |part: &str| part.starts_with(char::is_alphabetic);
        let (year, month, day) = match parts[..] {
            [year, month] | [month, year] if is_year(year) => (year, month, None),
            [year, month, day] if is_year(year) => (year, month, Some(day)),
            [month, day, year] if is_year(year) && is_name(month) => (year, month, Some(day)),
            [day, month, year] if is_year(year) && (is_name(month) || text.contains('.')) => {
                (year, month, Some(day))
            }
            _ => return None,
        };
        let day = day.map(str::parse).transpose().ok()?;
        Self::new(year.parse().ok()?, Some(month_number(month)?), day)
    }
}

/// From digits, or from three letters or more of an English name.
fn month_number(month: &str) -> Option<u32> {
    month.parse().ok().or_else(|| {
        let name = Some(month.to_ascii_lowercase()).filter(|name| name.len() >= 3)?;
        let index = MONTHS.iter().position(|known| known.starts_with(&name))?;
        Some(index as u32 + 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_reads_alike_in_every_spelling() {
        let day = Date::new(2020, Some(3), Some(5));
        for text in [
            "2020-03-05",
            "2020/3/5",
            "5.3.2020",
            "5 March 2020",
            "Mar 5, 2020",
            "20200305",
        ] {
            assert_eq!(Ordinal::parse(text).and_then(Ordinal::date), day, "{text}");
        }
        for text in [
            "5/3/2020",
            "2020-13",
            "2020-01-32",
            "soon",
            "NaN",
            "",
            "a:b",
            "1 2:é",
        ] {
            assert_eq!(Ordinal::parse(text), None, "{text}");
        }
    }

    #[test]
    fn times_order_the_moments_of_one_day() {
        let order = |a, b| Ordinal::parse(a)?.compare(Ordinal::parse(b)?);
        assert_eq!(
            order("2020-03-05T09:30Z", "2020-03-05 09:30:01"),
            Some(Ordering::Less)
        );
        assert_eq!(
            order("2020-03-05T09:30Z", "2020-03-05"),
            Some(Ordering::Equal)
        );
        assert_eq!(order("2020-03-05", "1.5"), None);
    }
}
