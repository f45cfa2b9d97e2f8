//! The saved form of a tagger.

use std::{collections::BTreeMap, path::Path};

use lexometry_base::envelope::{Archive, Kind, Writer};
use serde::{Deserialize, Serialize};

use super::{Lemmas, TagLexicon, Tagger, features};
use crate::{Result, Tree};

const KIND: Kind = Kind::new("tagger", 2);

/// Version 2. Its parts are written through layouts of their own.
#[derive(Serialize, Deserialize)]
pub(super) struct Layout {
    lexicon: TagLexicon,
    own: BTreeMap<String, Tree>,
    shared: Option<Tree>,
    unknown: Option<Tree>,
    #[serde(default)]
    lemmas: Lemmas,
}

impl Tagger {
    /// Saves the tagger to a file.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Writer::new(KIND).value("tagger", self).save(path)
    }

    /// Opens a saved tagger.
    ///
    /// # Errors
    /// The file cannot be read, holds something else, or is damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path, KIND)?;
        if archive.version() > 1 {
            return archive.value("tagger");
        }
        // Version 1 has the same fields, but for the lemmas.
        let (lexicon, own, shared, unknown) = archive.value("tagger")?;
        let layout = Layout {
            lexicon,
            own,
            shared,
            unknown,
            lemmas: Lemmas::default(),
        };
        layout
            .try_into()
            .map_err(|problem| archive.damaged(problem))
    }
}

impl From<Tagger> for Layout {
    fn from(tagger: Tagger) -> Self {
        Self {
            lexicon: tagger.lexicon,
            own: tagger.own,
            shared: tagger.shared,
            unknown: tagger.unknown,
            lemmas: tagger.lemmas,
        }
    }
}

impl TryFrom<Layout> for Tagger {
    type Error = &'static str;

    fn try_from(layout: Layout) -> Result<Self, Self::Error> {
        let tagger = Self {
            lexicon: layout.lexicon,
            own: layout.own,
            shared: layout.shared,
            unknown: layout.unknown,
            lemmas: layout.lemmas,
        };
        // Features are found by number, so a tree's must be the first of ours.
        for (_, tree) in tagger.trees() {
            let expected = features::names().take(tree.features().count());
            if !tree.features().eq(expected) {
                return Err("a tree asks about unknown features");
            }
        }
        Ok(tagger)
    }
}
