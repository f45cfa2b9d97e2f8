//! Translation memories in TMX 1.1 to 1.4b.

use lexometry_base::{Error, Result, Text};
use lexometry_language::Language;

use super::pair::{TextPair, TextPairs};
use crate::markup::{Markup, attributes, for_each_event};

/// Elements that hold the source format's own codes, and not text.
const NATIVE_CODES: [&str; 5] = ["bpt", "ept", "ph", "it", "ut"];

#[derive(Default)]
struct Memory {
    languages: Vec<Language>,
    source_language: Option<Language>,
    /// Each unit's line, and its text in each language that it has.
    units: Vec<(usize, Vec<(usize, String)>)>,
}

/// The pairs in the wanted languages, or in the file's only two, and the variants of them that the
/// file has.
pub(super) fn read(text: &Text, wanted: Option<[Language; 2]>) -> Result<TextPairs<'static>> {
    let memory = parse(text)?;
    let wanted = match (wanted, &memory.languages[..]) {
        (languages, []) => {
            return Ok(TextPairs {
                pairs: Vec::new(),
                languages,
            });
        }
        (Some(wanted), _) => wanted,
        (None, [first, second]) => {
            let second_is_source = memory
                .source_language
                .as_ref()
                .is_some_and(|it| it.covers(second) && !it.covers(first));
            if second_is_source {
                [second, first]
            } else {
                [first, second]
            }
            .map(Language::clone)
        }
        (None, all) => {
            let all: Vec<_> = all.iter().map(Language::tag).collect();
            return Err(text.error(1, format!("name two of its languages: {}", all.join(", "))));
        }
    };
    let variants = [
        memory.variants(text, &wanted[0], &wanted[1])?,
        memory.variants(text, &wanted[1], &wanted[0])?,
    ];
    let pairs = memory.units.into_iter().filter_map(|(line, texts)| {
        let text_in = |variant: &usize| {
            texts
                .iter()
                .find(|(language, _)| language == variant)
                .map(|(_, text)| text.clone())
        };
        let sides = variants
            .each_ref()
            .map(|variants| variants.iter().find_map(text_in));
        sides
            .iter()
            .any(Option::is_some)
            .then(|| TextPair::new(line, sides.map(Option::unwrap_or_default)))
    });
    let languages = variants
        .each_ref()
        .map(|variants| memory.languages[variants[0]].clone());
    Ok(TextPairs {
        pairs: pairs.collect(),
        languages: Some(languages),
    })
}

fn parse(text: &Text) -> Result<Memory> {
    let mut memory = Memory::default();
    let (mut in_segment, mut code_depth, mut is_tmx) = (false, 0, false);
    for_each_event(text, |line, event| {
        match event {
            Markup::Open(tag) => {
                let language = |name: &str| -> Result<_> {
                    let found = attributes(text, line, tag.attributes())?
                        .into_iter()
                        .find(|(key, _)| key == name);
                    Ok(found.unwrap_or_default().1.parse::<Language>())
                };
                match tag.local_name().into_inner() {
                    "tmx" => is_tmx = true,
                    other if !is_tmx => {
                        return Err(
                            text.error(line, format!("expected `<tmx>`, found `<{other}>`"))
                        );
                    }
                    "header" => memory.source_language = language("srclang")?.ok(),
                    "tu" => memory.units.push((line, Vec::new())),
                    "tuv" => {
                        let language = memory
                            .number(language("lang")?.map_err(|error| text.error(line, error))?);
                        let unit = memory
                            .units
                            .last_mut()
                            .ok_or_else(|| text.error(line, "`<tuv>` outside a `<tu>`"))?;
                        unit.1.push((language, String::new()));
                    }
                    "seg" => in_segment = true,
                    name => code_depth += usize::from(NATIVE_CODES.contains(&name)),
                }
            }
            Markup::Close("seg") => in_segment = false,
            Markup::Close(name) => code_depth -= usize::from(NATIVE_CODES.contains(&name)),
            Markup::Text(content) if in_segment && code_depth == 0 => {
                let variant = memory
                    .units
                    .last_mut()
                    .and_then(|(_, texts)| texts.last_mut());
                variant
                    .ok_or_else(|| text.error(line, "`<seg>` outside a `<tuv>`"))?
                    .1
                    .push_str(&content);
            }
            // A native line break parts the words beside it.
            Markup::Text(code) if in_segment && code.trim_start_matches('<').starts_with("br") => {
                memory
                    .units
                    .last_mut()
                    .and_then(|(_, texts)| texts.last_mut())
                    .into_iter()
                    .for_each(|(_, text)| text.push(' '));
            }
            Markup::Text(_) => {}
        }
        Ok(())
    })?;
    Ok(memory)
}

impl Memory {
    fn number(&mut self, language: Language) -> usize {
        self.languages
            .iter()
            .position(|known| *known == language)
            .unwrap_or_else(|| {
                self.languages.push(language);
                self.languages.len() - 1
            })
    }

    /// The file's languages that stand for `wanted`, best first: itself, its only narrower variant,
    /// and failing those a broader one. The `other` side's language is never one of them.
    fn variants(&self, text: &Text, wanted: &Language, other: &Language) -> Result<Vec<usize>> {
        let those = |fits: &dyn Fn(&Language) -> bool| -> Vec<usize> {
            let free = |language: &Language| language != other || wanted == other;
            (0..self.languages.len())
                .filter(|&n| fits(&self.languages[n]) && free(&self.languages[n]))
                .collect()
        };
        let (exact, narrower) = (
            those(&|it| it == wanted),
            those(&|it| it != wanted && wanted.covers(it)),
        );
        let tags = |numbers: Vec<usize>| -> Vec<_> {
            numbers
                .into_iter()
                .map(|n| self.languages[n].tag())
                .collect()
        };
        let refuse = |problem: String| Err(Error::parameter(problem).in_file(text.name()));
        match (exact.len(), narrower.len()) {
            (0, 0) => match those(&|it| it.covers(wanted)) {
                none if none.is_empty() => {
                    let known = tags(those(&|_| true)).join(", ");
                    refuse(format!(
                        "there is no text in `{wanted}`; the choices are {known}"
                    ))
                }
                broader => Ok(broader),
            },
            (0, 2..) => {
                let variants = tags(narrower).join(" or ");
                refuse(format!(
                    "`{wanted}` could be {variants}; ask for one of them"
                ))
            }
            (_, 2..) => Ok(exact),
            _ => Ok([exact, narrower].concat()),
        }
    }
}
