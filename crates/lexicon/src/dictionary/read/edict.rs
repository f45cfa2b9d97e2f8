//! Breen's EDICT and its offspring CC-CEDICT: a line of spellings, `[readings]` and `/glosses/` for
//! each entry.

use std::borrow::Cow;

use lexometry_base::Text;
use lexometry_language::is_cjk;
use rayon::prelude::*;

use super::{extend_distinct, filled_lines, split_list};
use crate::{
    Result,
    dictionary::{Entry, Sense},
};

/// A longer gloss is an explanation, not a translation.
const MAX_TRANSLATION_WORDS: usize = 4;
/// Words at the start of a gloss that are no part of the translation.
const LEADING_WORDS: [&str; 7] = ["to", "a", "an", "the", "surname", "fig.", "lit."];
/// The headword of the line in which EDICT describes itself.
const EDICT_TITLE: &str = "？？？";
/// EDICT's parts of speech, as far as a hyphen or digit.
const PARTS_OF_SPEECH: &str =
    "adj adv aux conj cop ctr exp int n num pn pref prt suf unc v vi vk vn vr vs vt vz";
/// EDICT's fields, which EDICT2 writes in braces.
const DOMAINS: &str = "anat archit astron baseb biochem biol bot Buddh bus chem Christn comp econ \
    elec engr finc food geol geom gramm law ling logic MA mahj math med mil music pharm phil \
    physics Shinto shogi sports stat sumo zool";
/// EDICT's other tags: of usage, spelling and minor fields, and the kinds of name in ENAMDICT. Any
/// other word in parentheses is part of the gloss.
const FEATURES: &str = "P X abbr arch ateji chn col dated derog eK ek euph fam fem form gikun hist \
    hon hum id iK ik io iv joc litf m-sl male male-sl net-sl obs obsc oK oik ok on-mim poet pol \
    proverb quote rare rK rk sens sK sk sl tradem uK uk vulg yoji \
    agric aviat cards cryst ecol electr embryo ent genet geogr hanaf mech met ornith paleo pathol \
    physiol psych rail telec vidg \
    c co f g h m o p pr s st u wk";
/// Notes without which a gloss means the opposite.
const NEGATIONS: [&str; 4] = ["(not)", "(not even)", "(cannot)", "(never)"];
/// EDICT's tag for "usually written in kana", where the reading is a spelling too.
const USUALLY_KANA: &str = "uk";

#[derive(Clone, Copy)]
pub(super) enum Dialect {
    Cedict,
    Edict,
}

/// The parts of a line.
struct Line<'a> {
    spellings: &'a str,
    readings: &'a str,
    glosses: &'a str,
}

impl<'a> Line<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (head, glosses) = line.split_once(" /")?;
        // Old EDICT files have a few entries with no gloss at all.
        let glosses = if glosses.is_empty() {
            glosses
        } else {
            glosses.strip_suffix('/')?
        };
        let (spellings, readings) = match head.split_once(" [") {
            Some((spellings, rest)) => (spellings, rest.trim_end().strip_suffix(']')?),
            None => (head, ""),
        };
        Some(Self {
            spellings: spellings.trim(),
            readings: readings.trim_matches(['[', ']']),
            glosses,
        })
    }

    fn glosses(&self) -> impl Iterator<Item = &'a str> {
        self.glosses
            .split('/')
            .map(str::trim)
            .filter(|gloss| !gloss.is_empty())
    }
}

impl Dialect {
    /// The dialect of the first entry among a file's top lines.
    pub fn of(top: &[&str]) -> Option<Self> {
        let mut lines = top.iter().filter_map(|line| Line::parse(line));
        let first =
            lines.find(|line| !line.glosses.is_empty() && !line.spellings.contains('\t'))?;
        Some(if first.spellings.contains(' ') {
            Self::Cedict
        } else {
            Self::Edict
        })
    }

    pub fn entries(self, text: &Text) -> Result<Vec<Entry>> {
        let (entry, expected): (fn(Line) -> Option<Entry>, _) = match self {
            Self::Cedict => (
                cedict_entry,
                "a CC-CEDICT entry, `traditional simplified [pinyin] /gloss/`",
            ),
            Self::Edict => (edict_entry, "an EDICT entry, `word [reading] /gloss/`"),
        };
        let lines: Vec<_> = filled_lines(text)
            .filter(|(_, line)| !line.starts_with(EDICT_TITLE))
            .collect();
        let entries: Vec<_> = lines
            .par_iter()
            .map(|(_, line)| entry(Line::parse(line)?))
            .collect();
        match entries.iter().position(Option::is_none) {
            Some(bad) => Err(text.error(lines[bad].0, format_args!("expected {expected}"))),
            None => Ok(entries.into_iter().flatten().collect()),
        }
    }
}

fn cedict_entry(line: Line) -> Option<Entry> {
    let (traditional, simplified) = line.spellings.split_once(' ')?;
    let mut entry = Entry::new(traditional);
    entry
        .variants
        .extend((simplified.trim() != traditional).then(|| simplified.trim().into()));
    entry.readings = split_list(line.readings, &[]);
    for gloss in line.glosses() {
        if gloss.starts_with("CL:") {
            entry.features.push(gloss.into());
        } else {
            entry.senses.push(Sense::new(gloss));
            extend_distinct(&mut entry.translations, translations(gloss));
        }
    }
    Some(entry)
}

fn edict_entry(line: Line) -> Option<Entry> {
    let mut spellings = split_list(&without_notes(line.spellings), &[';']).into_iter();
    let mut entry = Entry::new(spellings.next()?);
    entry.variants = spellings.collect();
    entry.readings = split_list(&without_notes(line.readings), &[';']);
    // EDICT2 ends each line with the entry's number.
    for gloss in line.glosses().filter(|gloss| !gloss.starts_with("EntL")) {
        add_edict_gloss(&mut entry, gloss);
    }
    entry.part_of_speech = entry
        .senses
        .first()
        .and_then(|first| first.part_of_speech.clone());
    if entry.features.iter().any(|tag| tag == USUALLY_KANA) {
        extend_distinct(&mut entry.variants, entry.readings.clone());
    }
    Some(entry)
}

/// Adds a gloss to the last sense, unless a number or a part of speech before it begins a new one.
fn add_edict_gloss(entry: &mut Entry, gloss: &str) {
    let (tags, gloss) = split_tags(gloss);
    let mut begins_sense = false;
    let mut part_of_speech = entry
        .senses
        .last()
        .and_then(|last| last.part_of_speech.clone());
    for tag in tags {
        match tag {
            Tag::SenseNumber => begins_sense = true,
            Tag::Domain(name) => _ = entry.domain.get_or_insert_with(|| name.into()),
            Tag::PartOfSpeech(name) => {
                begins_sense = true;
                part_of_speech = Some(name.into());
            }
            Tag::Feature(name) => extend_distinct(&mut entry.features, [name.into()]),
        }
    }
    match entry.senses.last_mut() {
        _ if gloss.is_empty() => {}
        Some(sense) if !begins_sense => sense.definition.extend(["; ", gloss]),
        _ => entry.senses.push(Sense {
            part_of_speech,
            ..Sense::new(gloss)
        }),
    }
    extend_distinct(&mut entry.translations, translations(gloss));
}

/// What stands in parentheses or braces before an EDICT gloss.
enum Tag<'a> {
    SenseNumber,
    Domain(&'a str),
    PartOfSpeech(&'a str),
    Feature(&'a str),
}

impl<'a> Tag<'a> {
    /// `None` if it is no tag, but a word of the gloss.
    fn new(name: &'a str, is_in_braces: bool) -> Option<Self> {
        let first = name.split(',').next()?;
        let stem = first.split(|c: char| !c.is_ascii_alphabetic()).next()?;
        let lists = |known: &str, name| known.split(' ').any(|it| it == name);
        let is_dialect = first.ends_with(':');
        if name.bytes().all(|byte| byte.is_ascii_digit()) {
            Some(Self::SenseNumber)
        } else if is_in_braces || lists(DOMAINS, first) {
            Some(Self::Domain(name))
        } else if lists(PARTS_OF_SPEECH, stem) {
            Some(Self::PartOfSpeech(name))
        } else {
            (is_dialect || lists(FEATURES, first)).then_some(Self::Feature(name))
        }
    }
}

/// Splits `(n,vs) (1) {comp} gloss` into its tags and the gloss.
fn split_tags(mut gloss: &str) -> (Vec<Tag<'_>>, &str) {
    let mut tags = Vec::new();
    while let Some(opened) = gloss.strip_prefix(['(', '{'])
        && let Some((name, rest)) = opened.split_once([')', '}'])
        && !name.is_empty()
        && !name.contains(' ')
        && (rest.is_empty() || rest.starts_with(' '))
        && let Some(tag) = Tag::new(name, gloss.starts_with('{'))
    {
        tags.push(tag);
        gloss = rest.trim_start();
    }
    (tags, gloss)
}

/// The equivalents in a gloss: `(coll.) to rout; to smash` has `rout` and `smash`. A
/// cross-reference has none.
fn translations(gloss: &str) -> Vec<String> {
    let equivalent = |phrase: &str| {
        let mut words: Vec<_> = phrase.split_whitespace().collect();
        if words.len() > 1 && LEADING_WORDS.contains(&words[0]) {
            words.remove(0);
        }
        let is_reference = phrase.contains(|c| c == '[' || is_cjk(c));
        (!is_reference && (1..=MAX_TRANSLATION_WORDS).contains(&words.len()))
            .then(|| words.join(" "))
    };
    let mut gloss = Cow::from(gloss);
    for negation in NEGATIONS {
        if gloss.contains(negation) {
            gloss = gloss
                .replace(negation, negation.trim_matches(['(', ')']))
                .into();
        }
    }
    without_notes(&gloss)
        .split(';')
        .filter_map(equivalent)
        .collect()
}

/// Text without what stands in parentheses.
fn without_notes(text: &str) -> String {
    let mut depth = 0usize;
    let outside = |&c: &char| {
        depth += usize::from(c == '(');
        let keep = depth == 0;
        depth = depth.saturating_sub(usize::from(c == ')'));
        keep
    };
    text.chars().filter(outside).collect()
}
