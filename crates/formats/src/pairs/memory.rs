//! Translation units in any number of languages, and the choice of one or two of those.

use std::{error::Error as _, fmt};

use lexometry_base::{Error, Result, Text};
use lexometry_language::Language;

use super::{PairOptions, TextPair, TextPairs};
use crate::SkipReason;

/// What TMX, XLIFF and PO files all hold.
#[derive(Default)]
pub(crate) struct Memory {
    languages: Vec<Language>,
    pub source_language: Option<Language>,
    pub units: Vec<Unit>,
    /// Whether a unit with one side is work still to do, rather than a pair with an empty side.
    pub is_work_list: bool,
}

pub(crate) struct Unit {
    pub line: usize,
    pub attributes: Vec<(String, String)>,
    /// Each text, with the number of its language.
    pub variants: Vec<(usize, String)>,
}

impl Unit {
    pub fn new(line: usize) -> Self {
        Self {
            line,
            attributes: Vec::new(),
            variants: Vec::new(),
        }
    }

    /// Adds an attribute. The values of a repeated one are joined.
    pub fn describe(&mut self, name: &str, value: &str) {
        match self.attributes.iter_mut().find(|(known, _)| known == name) {
            _ if value.is_empty() => {}
            Some((_, known)) if known == value => {}
            Some((_, known)) => known.extend(["; ", value]),
            None => self.attributes.push((name.into(), value.into())),
        }
    }

    /// A unit with the same place and attributes, and these texts.
    pub fn with_variants(&self, variants: impl IntoIterator<Item = (usize, String)>) -> Self {
        Self {
            line: self.line,
            attributes: self.attributes.clone(),
            variants: variants.into_iter().collect(),
        }
    }

    /// Its texts in these languages, the best language first.
    pub fn texts_in(&self, languages: &[usize]) -> Vec<&str> {
        let variants = languages.iter().flat_map(|wanted| {
            self.variants
                .iter()
                .filter(move |(language, _)| language == wanted)
        });
        variants.map(|(_, text)| text.as_str()).collect()
    }
}

impl Memory {
    /// The number of a language, which may be new.
    pub fn number(&mut self, language: Language) -> usize {
        let known = self.languages.iter().position(|known| *known == language);
        known.unwrap_or_else(|| {
            self.languages.push(language);
            self.languages.len() - 1
        })
    }

    /// The numbers of the two sides of a file that may leave their languages unsaid. Such a side is
    /// in the first of the `wanted` languages that the other side is not in.
    pub fn number_sides(
        &mut self,
        mut sides: [Option<Language>; 2],
        wanted: &[Language],
    ) -> [usize; 2] {
        for side in 0..2 {
            let is_free = |it: &&Language| !sides.iter().flatten().any(|own| are_akin(it, own));
            let unknown = ["und-x-source", "und-x-target"][side].parse().ok();
            let fitting = wanted.iter().find(is_free).cloned().or(unknown);
            sides[side] = sides[side].take().or(fitting);
        }
        // A text and its revision are still two sides.
        if sides[0] == sides[1] {
            sides[1] = sides[1]
                .as_ref()
                .and_then(|it| format!("{it}-x-target").parse().ok());
        }
        self.source_language = self.source_language.take().or(sides[0].clone());
        sides.map(|side| side.map_or(0, |language| self.number(language)))
    }

    /// Every source with every target of each unit, in the wanted languages or the file's only two.
    pub fn pairs(&self, text: &Text, options: &PairOptions) -> Result<TextPairs<'static>> {
        let mut found = TextPairs {
            pairs: Vec::new(),
            languages: options.languages.clone(),
        };
        if self.languages.is_empty() {
            return Ok(found);
        }
        let [source, target] = found.languages.map_or_else(|| self.only_two(text), Ok)?;
        let sides = [
            self.variants(text, &source, Some(&target))?,
            self.variants(text, &target, Some(&source))?,
        ];
        found.languages = Some(sides.each_ref().map(|side| self.languages[side[0]].clone()));
        let skip = |reason, line| options.skipping.log.add(reason, text.name(), Some(line));
        for unit in &self.units {
            let texts = sides.each_ref().map(|side| unit.texts_in(side));
            match texts.iter().filter(|texts| texts.is_empty()).count() {
                2 => skip(SkipReason::OtherLanguage, unit.line),
                1 if self.is_work_list => skip(SkipReason::Untranslated, unit.line),
                _ => found.pairs.extend(combinations(unit, texts)),
            }
        }
        Ok(found)
    }

    /// The numbers of the languages that make up the side in `wanted`.
    pub fn side(&self, text: &Text, wanted: Option<&Language>) -> Result<Vec<usize>> {
        match wanted {
            _ if self.languages.is_empty() => Ok(Vec::new()),
            Some(wanted) => self.variants(text, wanted, None),
            None => Err(Error::parameter(format!(
                "this is a bitext; say which side to read with the `language` option: {}",
                self.tags(0..self.languages.len()).join(" or ")
            ))
            .in_file(text.name())),
        }
    }

    fn only_two(&self, text: &Text) -> Result<[Language; 2]> {
        let [first, second] = &self.languages[..] else {
            let all = self.tags(0..self.languages.len()).join(", ");
            return Err(text.error(1, format!("name two of its languages: {all}")));
        };
        let is_source = |it: &Language| {
            self.source_language
                .as_ref()
                .is_some_and(|own| own.covers(it))
        };
        let is_reversed = is_source(second) && !is_source(first);
        Ok(if is_reversed {
            [second, first]
        } else {
            [first, second]
        }
        .map(Language::clone))
    }

    /// The file's languages that stand for `wanted`, best first: itself, its only narrower variant,
    /// and failing those a broader one. The `other` side's language is never one of them.
    fn variants(
        &self,
        text: &Text,
        wanted: &Language,
        other: Option<&Language>,
    ) -> Result<Vec<usize>> {
        let those = |fits: &dyn Fn(&Language) -> bool| -> Vec<usize> {
            let is_free = |it: &Language| Some(it) != other || it == wanted;
            let numbered = self.languages.iter().enumerate();
            numbered
                .filter(|(_, it)| fits(it) && is_free(it))
                .map(|(n, _)| n)
                .collect()
        };
        let exact = those(&|it| it == wanted);
        let narrower = those(&|it| it != wanted && wanted.covers(it));
        let broader = those(&|it| it.covers(wanted));
        let refusal = |problem: String| Error::parameter(problem).in_file(text.name());
        match (exact.len(), narrower.len(), broader.len()) {
            (0, 0, 0) => {
                let known = self.tags(those(&|_| true)).join(", ");
                let problem = format!("there is no text in `{wanted}`; the choices are {known}");
                Err(refusal(problem).caused_by(LacksLanguage))
            }
            (0, 0, _) => Ok(broader),
            (0, 2.., _) => {
                let variants = self.tags(narrower).join(" or ");
                Err(refusal(format!(
                    "`{wanted}` could be {variants}; ask for one of them"
                )))
            }
            (_, 2.., _) => Ok(exact),
            _ => Ok([exact, narrower].concat()),
        }
    }

    fn tags(&self, numbers: impl IntoIterator<Item = usize>) -> Vec<&str> {
        numbers
            .into_iter()
            .map(|number| self.languages[number].tag())
            .collect()
    }
}

/// Whether one of them is the other or a variant of it.
pub(super) fn are_akin(one: &Language, other: &Language) -> bool {
    one.covers(other) || other.covers(one)
}

/// A side without any text is empty.
fn combinations(unit: &Unit, texts: [Vec<&str>; 2]) -> Vec<TextPair<'static>> {
    let [sources, targets] = texts.map(|texts| if texts.is_empty() { vec![""] } else { texts });
    let all = sources
        .iter()
        .flat_map(|&source| targets.iter().map(move |&it| [source, it]));
    let pairs = all.map(|sides| TextPair {
        attributes: unit.attributes.clone(),
        ..TextPair::new(unit.line, sides.map(String::from))
    });
    pairs.collect()
}

#[derive(Debug)]
pub(super) struct LacksLanguage;

impl fmt::Display for LacksLanguage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("there is no text")
    }
}

impl std::error::Error for LacksLanguage {}

/// Whether a file was refused only because it has no text in a language that was asked for.
#[doc(hidden)]
pub fn lacks_language(error: &Error) -> bool {
    error
        .source()
        .is_some_and(|cause| cause.is::<LacksLanguage>())
}
