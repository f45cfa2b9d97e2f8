//! Attributes from the names and paths of files.

use std::{str::FromStr, sync::OnceLock};

use foldhash::HashMap;
use regex_automata::{meta::Regex, util::syntax};

use crate::{Attribute, Corpus, Error, Result, attribute::NO_VALUE, strings::Strings};

/// The end of a path, with attributes in braces: `{year}-{speaker}.txt`, or `{genre}/*`.
///
/// An attribute takes as little of one name as it can, except that `{date}` takes a whole
/// `2020-03-05` or `2020-03`. `*` is any part of a name. Letter case does not matter, and
/// extensions may be left out.
///
/// ```
/// # use lexometry_corpus_index::{Reader, Source};
/// let speech = Source::reader("speeches/1961-J-F-Kennedy.txt", "Ask not.".as_bytes());
/// let corpus = Reader::new().read([speech])?.with_path_attributes(&"{year}-{speaker}".parse()?)?;
/// assert!(corpus.attribute("speaker")?.values().eq(["J-F-Kennedy"]));
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PathPattern {
    text: String,
    names: Vec<String>,
    regex: Regex,
}

/// One character of the name of a file or folder.
const PART: &str = r"[^/\\]";

impl FromStr for PathPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = |problem: &str| {
            Error::syntax(format!(
                "`{text}` {problem}; write it like {{year}}-{{speaker}}.txt"
            ))
        };
        let (mut regex, mut names) = (String::from(r"(?:^|[/\\])"), Vec::<String>::new());
        let mut rest = text.trim_start_matches("./").trim_start_matches('/');
        while let Some((before, after)) = rest.split_once('{') {
            let closed = after.split_once('}');
            let (name, after) = closed.ok_or_else(|| malformed("has a `{` that is not closed"))?;
            if !is_name(name) {
                return Err(malformed("has no name between its braces"));
            } else if name == "file" || names.iter().any(|known| known == name) {
                return Err(malformed(&format!("sets `{name}`, which is set already")));
            }
            let date = if name == "date" {
                r"\d{4}-\d\d(?:-\d\d)?|"
            } else {
                ""
            };
            regex += &format!("{}({date}{PART}+?)", fixed_part(before));
            names.push(name.into());
            rest = after;
        }
        if names.is_empty() {
            return Err(malformed("names no attribute"));
        }
        // An extension begins with a letter, so that `5.3.2020` has none.
        regex += &format!(r"{}(?:\.[a-z][a-z0-9]{{0,7}}){{0,2}}$", fixed_part(rest));
        let regex = Regex::builder()
            .syntax(syntax::Config::new().case_insensitive(true))
            .build(&regex)
            .map_err(|_| malformed("is too long"))?;
        let text = text.into();
        Ok(Self { text, names, regex })
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "_-".contains(c))
}

/// The regular expression for what stands between attributes.
fn fixed_part(text: &str) -> String {
    let translate = |c: char| match c {
        '*' => format!("{PART}*?"),
        '/' | '\\' => r"[/\\]".into(),
        _ => format!(r"\u{{{:x}}}", u32::from(c)),
    };
    text.chars().map(translate).collect()
}

impl PathPattern {
    /// The value of each attribute, in the pattern's order, if a path fits.
    pub fn values<'a>(&self, path: &'a str) -> Option<Vec<&'a str>> {
        let mut groups = self.regex.create_captures();
        self.regex.captures(path, &mut groups);
        let value = |group| Some(&path[groups.get_group(group)?.range()]);
        (1..=self.names.len()).map(value).collect()
    }

    /// Checks that one of these paths fits.
    pub(crate) fn check<'a>(&self, paths: impl Iterator<Item = &'a str>) -> Result<()> {
        let mut paths = paths.peekable();
        let Some(&first) = paths.peek() else {
            return Err(Error::parameter("the corpus was not read from files"));
        };
        if paths.any(|path| self.regex.is_match(path)) {
            return Ok(());
        }
        Err(Error::parameter(format!(
            "no file fits `{self}`; the first is `{first}`"
        )))
    }
}

impl std::fmt::Display for PathPattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

impl Corpus {
    /// The attribute that readers give each segment, with the path of its file.
    pub fn files(&self) -> Option<&Attribute> {
        let mut attributes = self.attributes().iter();
        attributes.find(|it| it.name == "file" && it.is_of_segments())
    }

    /// This corpus with attributes from the paths of its files, in place of any others of those
    /// names. Files that do not fit get no values.
    ///
    /// # Errors
    /// If no file fits.
    pub fn with_path_attributes(&self, pattern: &PathPattern) -> Result<Self> {
        pattern.check(self.files().into_iter().flat_map(Attribute::values))?;
        Ok(self.with_fitting_attributes(pattern))
    }

    /// Like [`with_path_attributes`](Self::with_path_attributes), even if no file fits.
    pub(crate) fn with_fitting_attributes(&self, pattern: &PathPattern) -> Self {
        let Some(files) = self.files() else {
            return self.clone();
        };
        let by_file: Vec<_> = files.values().map(|path| pattern.values(path)).collect();
        let mut structure = (*self.structure).clone();
        for (number, name) in pattern.names.iter().enumerate() {
            let values = by_file.iter().map(|all| Some(all.as_ref()?[number]));
            structure.attributes.retain(|other| other.name != *name);
            structure.attributes.push(files.derived(name, values));
        }
        Self {
            layers: self.layers.clone(),
            structure: structure.into(),
        }
    }
}

impl Attribute {
    /// An attribute that has one of `values`, or none, in place of each of this one's.
    fn derived<'a>(&self, name: &str, values: impl Iterator<Item = Option<&'a str>>) -> Self {
        let (mut distinct, mut ids) = (Vec::new(), HashMap::default());
        let mut id_of = |value| {
            *ids.entry(value).or_insert_with(|| {
                distinct.push(value);
                distinct.len() as u32 - 1
            })
        };
        let new_ids: Vec<_> = values.map(|it| it.map_or(NO_VALUE, &mut id_of)).collect();
        let renumber = |&old: &u32| new_ids.get(old as usize).copied().unwrap_or(NO_VALUE);
        Self {
            name: name.into(),
            extent: self.extent.clone(),
            ids: self.ids.iter().map(renumber).collect::<Vec<_>>().into(),
            values: Strings::new(distinct)
                .expect("parts of the paths take no more room than they do"),
            segments: self.segments.clone(),
            token_runs: OnceLock::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_fits_the_end_of_a_path() {
        for (pattern, path, expected) in [
            ("{year}-{who}.txt", "a-b/1961-J-F.TXT", "1961|J-F"),
            ("{year}-{who}.txt", "1961-Kennedy.txt.gz", "1961|Kennedy"),
            ("{date}-{who}", "2020-03-05-a.b.c.d.txt", "2020-03-05|a.b.c"),
            ("{date}", "x/5.3.2020.txt", "5.3.2020"),
            ("{genre}/{year}/*", r"c:\news\1999\a.txt", "news|1999"),
            ("*_({id}).txt", "a+b_(7).txt", "7"),
            ("{year}-{who}.txt", "1961-a/README.txt", ""),
        ] {
            let values = pattern.parse::<PathPattern>().unwrap().values(path);
            assert_eq!(values.unwrap_or_default().join("|"), expected, "{pattern}");
        }
        for malformed in ["{year", "{}.txt", "year.txt", "{a}-{a}", "{file}"] {
            assert!(malformed.parse::<PathPattern>().is_err(), "{malformed}");
        }
    }
}
