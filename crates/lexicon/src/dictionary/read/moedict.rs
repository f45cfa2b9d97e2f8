//! The Revised Chinese Dictionary of Taiwan's Ministry of Education, as g0v's moedict project lays
//! it out in JSON.

use lexometry_base::Text;
use serde::Deserialize;

use super::{extend_distinct, split_list};
use crate::{
    Result,
    dictionary::{Entry, Sense},
};

#[derive(Deserialize)]
#[serde(expecting = "a moedict entry with a `title` and `heteronyms`")]
struct Word {
    title: String,
    radical: Option<String>,
    heteronyms: Vec<Heteronym>,
}

#[derive(Deserialize)]
struct Heteronym {
    pinyin: Option<String>,
    bopomofo: Option<String>,
    definitions: Option<Vec<Definition>>,
}

#[derive(Deserialize)]
struct Definition {
    def: Option<String>,
    #[serde(rename = "type")]
    part_of_speech: Option<String>,
    example: Option<Vec<String>>,
    synonyms: Option<String>,
}

pub(super) fn is_json(text: &Text) -> bool {
    let mut marks = text.as_str().chars().filter(|c| !c.is_whitespace());
    text.extension() == "json"
        || matches!(
            [marks.next(), marks.next()],
            [Some('['), Some('{')] | [Some('{'), Some('"')]
        )
}

/// An entry for each pronunciation of each word.
pub(super) fn entries(text: &Text) -> Result<Vec<Entry>> {
    let words: Vec<Word> = serde_json::from_str(text.as_str()).map_err(|error| {
        text.error(
            error.line(),
            format_args!("expected a JSON list of moedict entries: {error}"),
        )
    })?;
    let mut entries = Vec::with_capacity(words.len());
    for Word {
        title,
        radical,
        heteronyms,
    } in words
    {
        let radical = radical.and_then(|radical| radical.trim().chars().next());
        let bare = Entry {
            radical,
            ..Entry::new(title)
        };
        if heteronyms.is_empty() {
            entries.push(bare.clone());
        }
        entries.extend(
            heteronyms
                .into_iter()
                .map(|heteronym| heteronym.fill(bare.clone())),
        );
    }
    Ok(entries)
}

impl Heteronym {
    fn fill(self, mut entry: Entry) -> Entry {
        entry.readings = self
            .pinyin
            .iter()
            .chain(&self.bopomofo)
            .flat_map(|it| readings(it))
            .collect();
        for Definition {
            def,
            part_of_speech,
            example,
            synonyms,
        } in self.definitions.unwrap_or_default()
        {
            let examples = example
                .iter()
                .flatten()
                .flat_map(|it| quotations(it))
                .collect();
            entry.senses.push(Sense {
                definition: def.unwrap_or_default(),
                part_of_speech,
                examples,
            });
            extend_distinct(
                &mut entry.synonyms,
                split_list(&synonyms.unwrap_or_default(), &[',', '、']),
            );
        }
        entry.part_of_speech = entry
            .senses
            .iter()
            .find_map(|sense| sense.part_of_speech.clone());
        entry
    }
}

/// The alternatives in `sàn sī （又音）sān sī`, which notes in parentheses set apart.
fn readings(field: &str) -> impl Iterator<Item = String> {
    let outside_notes = field
        .split(['（', '）', '(', ')'])
        .step_by(2)
        .map(str::trim);
    outside_notes
        .filter(|it| !it.is_empty())
        .map(|it| it.replace('\u{3000}', " "))
}

/// What stands inside the corner brackets of `如：「好久」、「好冷」。`.
fn quotations(example: &str) -> impl Iterator<Item = String> {
    example
        .split('「')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('」')?.0.into()))
}
