//! The compiled form of a dictionary.

use std::path::Path;

use fst::Map;
use lexometry_corpus_index::envelope::{Archive, Kind, Writer};

use super::{Dictionary, Entry, Sense};
use crate::Result;

const DICTIONARY: Kind = Kind::new("dictionary", 1);

/// The layout of an entry in the file: headword; variants, readings, features, translations and
/// synonyms; part of speech and domain; frequency; radical; and each sense's definition, part of
/// speech and examples.
type Layout<Text, List> = (
    Text,
    [List; 5],
    [Option<Text>; 2],
    Option<u64>,
    Option<char>,
    Vec<(Text, Option<Text>, List)>,
);

impl Dictionary {
    /// Saves the entries, their index and the variant table.
    ///
    /// # Errors
    /// If the file cannot be written, or the entries come to more than 1 GiB.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let writer = Writer::new(DICTIONARY)
            .value(
                "entries",
                &self.entries().iter().map(to_layout).collect::<Vec<_>>(),
            )
            .array("spellings", self.index.spellings.as_fst().as_bytes())
            .array("postings", &self.index.postings)
            .value("variants", &self.variants.pairs().collect::<Vec<_>>());
        Ok(writer.save(path)?)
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
            .map(from_layout)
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

fn to_layout(it: &Entry) -> Layout<&String, &Vec<String>> {
    let lists = [
        &it.variants,
        &it.readings,
        &it.features,
        &it.translations,
        &it.synonyms,
    ];
    let labels = [it.part_of_speech.as_ref(), it.domain.as_ref()];
    let senses = it
        .senses
        .iter()
        .map(|it| (&it.definition, it.part_of_speech.as_ref(), &it.examples));
    (
        &it.headword,
        lists,
        labels,
        it.frequency,
        it.radical,
        senses.collect(),
    )
}

fn from_layout(layout: Layout<String, Vec<String>>) -> Entry {
    let (headword, lists, [part_of_speech, domain], frequency, radical, senses) = layout;
    let [variants, readings, features, translations, synonyms] = lists;
    let sense = |(definition, part_of_speech, examples)| Sense {
        definition,
        part_of_speech,
        examples,
    };
    let senses = senses.into_iter().map(sense).collect();
    Entry {
        headword,
        variants,
        readings,
        part_of_speech,
        domain,
        frequency,
        features,
        radical,
        senses,
        translations,
        synonyms,
    }
}
