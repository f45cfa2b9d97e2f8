//! The compiled form of a dictionary.

use std::{borrow::Cow, path::Path};

use fst::Map;
use lexometry_base::envelope::{Archive, Kind, Writer};
use serde::{Deserialize, Serialize};

use super::{Dictionary, Entry, Sense};
use crate::Result;

const DICTIONARY: Kind = Kind::new("dictionary", 1);

/// An entry in the file. It borrows to be written, and owns what is read.
#[derive(Serialize, Deserialize)]
struct SavedEntry<'a> {
    headword: Cow<'a, str>,
    variants: Cow<'a, [String]>,
    readings: Cow<'a, [String]>,
    features: Cow<'a, [String]>,
    translations: Cow<'a, [String]>,
    synonyms: Cow<'a, [String]>,
    part_of_speech: Option<Cow<'a, str>>,
    domain: Option<Cow<'a, str>>,
    frequency: Option<u64>,
    radical: Option<char>,
    senses: Vec<SavedSense<'a>>,
}

#[derive(Serialize, Deserialize)]
struct SavedSense<'a> {
    definition: Cow<'a, str>,
    part_of_speech: Option<Cow<'a, str>>,
    examples: Cow<'a, [String]>,
}

impl Dictionary {
    /// Saves the entries, their index and the variant table.
    ///
    /// # Errors
    /// If the file cannot be written, or the entries come to more than 1 GiB.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let writer = Writer::new(DICTIONARY)
            .value(
                "entries",
                &self
                    .entries()
                    .iter()
                    .map(SavedEntry::new)
                    .collect::<Vec<_>>(),
            )
            .array("spellings", self.index.spellings.as_fst().as_bytes())
            .array("postings", &self.index.postings)
            .value("variants", &self.variants.pairs().collect::<Vec<_>>());
        writer.save(path)
    }

    /// Opens a saved dictionary.
    ///
    /// # Errors
    /// If the file cannot be read, holds something else, or is damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path, DICTIONARY)?;
        let entries: Vec<Entry> = archive
            .value::<Vec<_>>("entries")?
            .into_iter()
            .map(SavedEntry::restore)
            .collect();
        let postings: &[u32] = archive.array("postings")?;
        let spellings = Map::new(archive.array("spellings")?.to_vec())
            .ok()
            .filter(|map| map.as_fst().verify().is_ok())
            .filter(|_| {
                postings
                    .iter()
                    .all(|&entry| (entry as usize) < entries.len())
            })
            .ok_or_else(|| archive.damaged("its index does not fit its entries"))?;
        let variants = archive
            .value::<Vec<(String, String)>>("variants")?
            .into_iter()
            .collect();
        Ok(Self {
            variants,
            ..Self::from_parts(entries, spellings, postings.to_vec())
        })
    }
}

impl<'a> SavedEntry<'a> {
    fn new(entry: &'a Entry) -> Self {
        let sense = |sense: &'a Sense| SavedSense {
            definition: Cow::from(&sense.definition),
            part_of_speech: sense.part_of_speech.as_ref().map(Cow::from),
            examples: Cow::from(&sense.examples),
        };
        Self {
            headword: Cow::from(&entry.headword),
            variants: Cow::from(&entry.variants),
            readings: Cow::from(&entry.readings),
            features: Cow::from(&entry.features),
            translations: Cow::from(&entry.translations),
            synonyms: Cow::from(&entry.synonyms),
            part_of_speech: entry.part_of_speech.as_ref().map(Cow::from),
            domain: entry.domain.as_ref().map(Cow::from),
            frequency: entry.frequency,
            radical: entry.radical,
            senses: entry.senses.iter().map(sense).collect(),
        }
    }

    fn restore(self) -> Entry {
        let sense = |sense: SavedSense| Sense {
            definition: sense.definition.into_owned(),
            part_of_speech: sense.part_of_speech.map(Cow::into_owned),
            examples: sense.examples.into_owned(),
        };
        Entry {
            headword: self.headword.into_owned(),
            variants: self.variants.into_owned(),
            readings: self.readings.into_owned(),
            features: self.features.into_owned(),
            translations: self.translations.into_owned(),
            synonyms: self.synonyms.into_owned(),
            part_of_speech: self.part_of_speech.map(Cow::into_owned),
            domain: self.domain.map(Cow::into_owned),
            frequency: self.frequency,
            radical: self.radical,
            senses: self.senses.into_iter().map(sense).collect(),
        }
    }
}
