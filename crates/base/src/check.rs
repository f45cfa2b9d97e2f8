//! Checks of parameters, so that every crate refuses them in the same words.
//!
//! ```
//! let refusal = lexometry_base::check::range("window", 0, 1..=250).unwrap_err();
//! assert_eq!(refusal.to_string(), "window is 0, but must be from 1 to 250");
//! ```

use std::{
    fmt::{Debug, Display},
    ops::RangeInclusive,
};

use memmap2::MmapMut;

use crate::{Error, ErrorKind, Result};

/// Refuses the value `found` of the option `name` unless it is `valid`. `expected` completes the
/// words "must be".
pub fn that(valid: bool, name: &str, found: impl Display, expected: impl Display) -> Result<()> {
    if valid {
        return Ok(());
    }
    Err(Error::parameter(format!(
        "{name} is {found}, but must be {expected}"
    )))
}

/// Refuses a number outside a range. NaN is outside every range.
pub fn range<T: PartialOrd + Debug>(
    name: &str,
    found: T,
    allowed: RangeInclusive<T>,
) -> Result<()> {
    // `Debug` writes 1e100 where `Display` would write a hundred zeros.
    let (min, max) = (allowed.start(), allowed.end());
    let valid = allowed.contains(&found);
    that(
        valid,
        name,
        format_args!("{found:?}"),
        format_args!("from {min:?} to {max:?}"),
    )
}

/// Refuses two things that must correspond but differ in size.
pub fn size(what: &str, expected: usize, found: usize) -> Result<()> {
    if expected == found {
        return Ok(());
    }
    Err(Error::parameter(format!(
        "expected {expected} {what}, found {found}"
    )))
}

/// Refuses the number of a row, column or item that does not exist.
pub fn index(what: &str, index: usize, len: usize) -> Result<()> {
    if index < len {
        return Ok(());
    }
    Err(Error::parameter(format!(
        "there is no {what} {index}: there are {len}, numbered from 0"
    )))
}

/// Refuses input that has more of `what` than a stated limit.
pub fn limit(what: &str, found: usize, limit: usize) -> Result<()> {
    if found <= limit {
        return Ok(());
    }
    Err(Error::limit(what, limit))
}

/// Refuses a `job` that is about to need more `bytes` than the system will grant, since a failed
/// allocation would end the process. They are asked for and given back, and never touched.
///
/// ```
/// # use lexometry_base::check;
/// assert!(check::memory("a small job", 10_000_000).is_ok());
/// assert!(check::memory("a huge job", usize::MAX / 2).is_err());
/// ```
pub fn memory(job: &str, bytes: usize) -> Result<()> {
    const MEGABYTE: usize = 1_000_000;
    if bytes < MEGABYTE || MmapMut::map_anon(bytes).is_ok() {
        return Ok(());
    }
    let problem = format!(
        "{job} needs {} MB more memory, which the system does not grant: \
         allow more, or use less input",
        bytes.div_ceil(MEGABYTE)
    );
    Err(Error::new(ErrorKind::Limit, problem))
}
