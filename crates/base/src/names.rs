//! Options that people choose by name.

use crate::{Error, Result};

/// The option with this name, in any letter case and with `_` for `-`.
///
/// # Errors
/// Lists the names that there are.
#[doc(hidden)]
pub fn parse_name<T: Clone>(what: &str, name: &str, options: &[(&str, T)]) -> Result<T> {
    let wanted = name.replace('_', "-");
    match options
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(&wanted))
    {
        Some((_, option)) => Ok(option.clone()),
        None => Err(Error::unknown(
            what,
            name,
            options.iter().map(|(known, _)| known),
        )),
    }
}

/// Gives an enum `name`, `FromStr` and `Display`. A variant is shown by the first of its names.
///
/// ```
/// #[derive(Clone, Copy, Debug, PartialEq)]
/// enum Side { Left, Right }
/// lexometry_base::names!(Side, "side", { Left = "left", Right = "right" | "after" });
///
/// assert_eq!("After".parse::<Side>()?.name(), "right");
/// assert!("up".parse::<Side>().unwrap_err().to_string().contains("left, right, after"));
/// # Ok::<(), lexometry_base::Error>(())
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! names {
    ($type:ty, $what:literal, { $($variant:ident = $name:literal $(| $also:literal)*),+ $(,)? }) => {
        impl $type {
            /// The name that parses to this value.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl ::std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                let options = [$(($name, Self::$variant), $(($also, Self::$variant),)*)+];
                $crate::parse_name($what, name, &options)
            }
        }

        impl ::std::fmt::Display for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
