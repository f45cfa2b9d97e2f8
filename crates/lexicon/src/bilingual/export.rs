//! A lexicon in the forms that other tools take.

use std::io::Write;

use lexometry_alignment::{WordPair, WordPairs};
use lexometry_corpus_index::escape::{tsv, xml};

use super::{Lexicon, Translation};
use crate::{Dictionary, Entry, Error, Result};

impl Lexicon {
    /// Writes a header and the columns `source`, `target`, `frequency` and `score`.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_tsv(&self, mut out: impl Write) -> Result<()> {
        writeln!(out, "source\ttarget\tfrequency\tscore")?;
        for Translation {
            source,
            target,
            frequency,
            score,
            ..
        } in self
        {
            writeln!(
                out,
                "{}\t{}\t{frequency}\t{score}",
                tsv(source),
                tsv(target)
            )?;
        }
        Ok(out.flush()?)
    }

    /// Writes a term base in TBX (ISO 30042:2008), with an entry for each translation. Examples
    /// are its terms' contexts.
    ///
    /// # Errors
    /// If the bitext did not name its languages, or writing fails.
    pub fn write_tbx(&self, mut out: impl Write) -> Result<()> {
        let languages = self
            .languages
            .as_ref()
            .ok_or(Error::NoLanguages { format: "TBX" })?;
        writeln!(
            out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<martif type=\"TBX\" xml:lang=\"{}\">\n\
             <martifHeader><fileDesc><sourceDesc><p>Extracted from parallel text by Lexometry</p>\
             </sourceDesc></fileDesc></martifHeader>\n<text><body>",
            languages[0]
        )?;
        for (
            number,
            Translation {
                source,
                target,
                frequency,
                score,
                examples,
            },
        ) in (1..).zip(self)
        {
            writeln!(out, "<termEntry id=\"t{number}\">")?;
            writeln!(
                out,
                "  <note>frequency {frequency}, score {score:.3}</note>"
            )?;
            for (side, term) in [source, target].into_iter().enumerate() {
                write!(
                    out,
                    "  <langSet xml:lang=\"{}\"><tig><term>{}</term>",
                    languages[side],
                    xml(term)
                )?;
                for example in examples {
                    let context = xml([&example.source, &example.target][side]);
                    write!(out, "<descrip type=\"context\">{context}</descrip>")?;
                }
                writeln!(out, "</tig></langSet>")?;
            }
            writeln!(out, "</termEntry>")?;
        }
        writeln!(out, "</body></text>\n</martif>")?;
        Ok(out.flush()?)
    }

    /// A dictionary with an entry for each source. Its translations are in order, best first, and
    /// its frequency is the sum of theirs.
    ///
    /// # Errors
    /// If the entries pass a dictionary's limits.
    pub fn to_dictionary(&self) -> Result<Dictionary> {
        let entries = self.by_source.values().map(|places| {
            let translations = places.iter().map(|&place| &self.translations[place]);
            Entry {
                headword: self.translations[places[0]].source.clone(),
                translations: translations.clone().map(|it| it.target.clone()).collect(),
                frequency: Some(translations.map(|it| it.frequency as u64).sum()),
                ..Entry::default()
            }
        });
        Dictionary::new(entries)
    }

    /// The plain table that the aligners take as a dictionary.
    pub fn to_word_pairs(&self) -> WordPairs {
        let pair = |it: &Translation| WordPair {
            frequency: it.frequency,
            score: it.score,
            ..WordPair::new(&it.source, &it.target)
        };
        self.iter().map(pair).collect()
    }
}
