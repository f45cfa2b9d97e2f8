//! A lexicon as a term base in TBX.

use std::{cmp::Reverse, io::Write};

use foldhash::HashMap;
use lexometry_alignment::sides::{SOURCE, TARGET};
use lexometry_base::escape::xml;
use lexometry_language::Language;

use super::{Lexicon, Translation};
use crate::{Error, Result, evidence};

impl Lexicon {
    /// Writes TBX (ISO 30042:2008). In a [term base](super::LexiconBuilder::terms), synonyms share
    /// an entry, the commonest first. Otherwise each translation has its own. Each term has its
    /// frequency as a note, and examples as its contexts.
    ///
    /// # Errors
    /// If the bitext did not name its languages, the lexicon is empty, or writing fails.
    pub fn write_tbx(&self, mut out: impl Write) -> Result<()> {
        let languages = evidence::required(self.languages.as_ref(), "TBX")?;
        if self.is_empty() {
            let problem = "no translation was found, and TBX must have at least one entry";
            return Err(Error::parameter(problem));
        }
        writeln!(
            out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<martif type=\"TBX\" xml:lang=\"{}\">\n\
             <martifHeader><fileDesc><sourceDesc><p>Extracted from parallel text by Lexometry</p>\
             </sourceDesc></fileDesc></martifHeader>\n<text><body>",
            languages[SOURCE]
        )?;
        let concepts = match self.is_term_base {
            true => concepts(&self.translations),
            false => self.iter().map(|translation| vec![translation]).collect(),
        };
        for (number, concept) in (1..).zip(concepts) {
            writeln!(out, "<termEntry id=\"t{number}\">")?;
            write_concept(&concept, languages, &mut out)?;
            writeln!(out, "</termEntry>")?;
        }
        writeln!(out, "</body></text>\n</martif>")?;
        Ok(out.flush()?)
    }
}

fn term(translation: &Translation, side: usize) -> &str {
    [&translation.source, &translation.target][side]
}

/// Groups translations into concepts, in the order of their founders' ranks.
///
/// Two terms that are each other's commonest translation found a concept. A term whose commonest
/// translation is a founder is the other founder's synonym. Synonyms draw in no more, so a chain of
/// senses stays apart, and a term with two senses is in two entries.
fn concepts(translations: &[Translation]) -> Vec<Vec<&Translation>> {
    let mut commonest_first: Vec<_> = translations.iter().enumerate().collect();
    commonest_first.sort_by_key(|(_, it)| Reverse(it.frequency));
    let mut concepts = vec![Vec::new(); translations.len()];
    // For each term seen: the concept that it founded, if any.
    let mut seen: [HashMap<&str, Option<usize>>; 2] = Default::default();
    for (rank, translation) in commonest_first {
        let known = [SOURCE, TARGET].map(|side| seen[side].get(term(translation, side)).copied());
        let (concept, is_founder) = match known {
            [Some(Some(concept)), None] | [None, Some(Some(concept))] => (concept, false),
            _ => (rank, true),
        };
        concepts[concept].push(translation);
        for side in [SOURCE, TARGET] {
            seen[side]
                .entry(term(translation, side))
                .or_insert(is_founder.then_some(concept));
        }
    }
    concepts.retain(|concept| !concept.is_empty());
    concepts
}

/// The inside of an entry.
fn write_concept(
    concept: &[&Translation],
    languages: &[Language; 2],
    out: &mut impl Write,
) -> Result<()> {
    let frequency: usize = concept.iter().map(|it| it.frequency).sum();
    writeln!(
        out,
        "  <note>frequency {frequency}, score {:.3}</note>",
        concept[0].score
    )?;
    for (side, language) in languages.iter().enumerate() {
        // Each term's frequency in the concept, and its first translation there.
        let mut terms: Vec<(usize, &Translation)> = Vec::new();
        for it in concept {
            match terms
                .iter_mut()
                .find(|(_, first)| term(first, side) == term(it, side))
            {
                Some((frequency, _)) => *frequency += it.frequency,
                None => terms.push((it.frequency, it)),
            }
        }
        write!(out, "  <langSet xml:lang=\"{language}\">")?;
        for (frequency, first) in terms {
            write!(out, "<tig><term>{}</term>", xml(term(first, side)))?;
            for example in &first.examples {
                let context = xml([&example.source, &example.target][side]);
                write!(out, "<descrip type=\"context\">{context}</descrip>")?;
            }
            write!(out, "<note>frequency {frequency}</note></tig>")?;
        }
        writeln!(out, "</langSet>")?;
    }
    Ok(())
}
