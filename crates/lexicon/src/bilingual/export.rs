//! A lexicon in the forms that other tools take.

use std::io::Write;

use lexometry_alignment::{WordPair, WordPairs};
use lexometry_base::{Cell, Record, Tabular, escape::xml, row};
use lexometry_language::Language;

use super::{Lexicon, Translation};
use crate::dictionary::{Dictionary, Entry};
use crate::{Result, evidence};

impl Record for Translation {
    const COLUMNS: &[&str] = WordPair::COLUMNS;

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![&self.source, &self.target, self.frequency, self.score]
    }
}

impl Tabular for Lexicon {
    fn columns(&self) -> Vec<&str> {
        self.translations.columns()
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.translations.table_rows()
    }

    fn total_rows(&self) -> usize {
        self.len()
    }
}

impl Lexicon {
    /// Writes a header and the columns `source`, `target`, `frequency` and `score`. Unlike the
    /// tables of [`Tabular`], it has every digit of the scores.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_tsv(&self, out: impl Write) -> Result<()> {
        let rows = self
            .iter()
            .map(|it| row![&it.source, &it.target, it.frequency, it.score.to_string()]);
        lexometry_base::TableFormat::Tsv.write(out, Translation::COLUMNS, rows)
    }

    /// Writes a term base in TBX (ISO 30042:2008), with an entry for each translation. Examples
    /// are its terms' contexts.
    ///
    /// # Errors
    /// If the bitext did not name its languages, the lexicon is empty, or writing fails.
    pub fn write_tbx(&self, mut out: impl Write) -> Result<()> {
        let languages = evidence::required(self.languages.as_ref(), "TBX")?;
        if self.is_empty() {
            let problem = "no translation was found, and TBX must have at least one entry";
            return Err(crate::Error::parameter(problem));
        }
        writeln!(
            out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<martif type=\"TBX\" xml:lang=\"{}\">\n\
             <martifHeader><fileDesc><sourceDesc><p>Extracted from parallel text by Lexometry</p>\
             </sourceDesc></fileDesc></martifHeader>\n<text><body>",
            languages[0]
        )?;
        for (number, translation) in (1..).zip(self) {
            writeln!(out, "<termEntry id=\"t{number}\">")?;
            write_term_entry(translation, languages, &mut out)?;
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

/// The inside of a TBX entry.
fn write_term_entry(
    translation: &Translation,
    languages: &[Language; 2],
    out: &mut impl Write,
) -> Result<()> {
    let (frequency, score) = (translation.frequency, translation.score);
    writeln!(
        out,
        "  <note>frequency {frequency}, score {score:.3}</note>"
    )?;
    for (side, language) in languages.iter().enumerate() {
        let term = xml([&translation.source, &translation.target][side]);
        write!(
            out,
            "  <langSet xml:lang=\"{language}\"><tig><term>{term}</term>"
        )?;
        for example in &translation.examples {
            let context = xml([&example.source, &example.target][side]);
            write!(out, "<descrip type=\"context\">{context}</descrip>")?;
        }
        writeln!(out, "</tig></langSet>")?;
    }
    Ok(())
}
