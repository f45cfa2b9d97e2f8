//! Japanese words, tags and lemmas from a MeCab dictionary.

use std::{borrow::Cow, fmt, fs, ops::Range, path::Path};

use lexometry_base::{Encoding, Source};
use rayon::prelude::*;
use vibrato::SystemDictionaryBuilder;

use super::{Tokenizer, foreign::keep_other_scripts};
use crate::{Error, Result};

/// Japanese words by the `vibrato` crate, an implementation of Taku Kudo's MeCab. The layer `pos`
/// joins the dictionary's first tags with hyphens (`名詞-固有名詞-地域-国`), and `lemma` is the base form.
///
/// ```no_run
/// # use lexometry_language::{Tokenizer, tokenizer::Vibrato};
/// assert_eq!(Vibrato::read("ipadic/")?.split("保存する"), ["保存", "する"]);
/// # Ok::<(), lexometry_language::Error>(())
/// ```
pub struct Vibrato(vibrato::Tokenizer);

impl Vibrato {
    /// Compiles the sources of a MeCab dictionary such as IPADIC: a folder with `*.csv`,
    /// `matrix.def`, `char.def` and `unk.def`, in the encoding that its `dicrc` names.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let encoding = declared_encoding(folder)?;

        let entries = fs::read_dir(folder).map_err(Error::io(folder))?;
        let mut lexicons: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        lexicons.retain(|path| path.extension().is_some_and(|extension| extension == "csv"));
        lexicons.sort();
        let read = |path: &Path| {
            Source::path(path)
                .decode(encoding)
                .map(|text| text.as_str().trim_end().to_owned() + "\n")
        };
        let lexicon: String = lexicons
            .par_iter()
            .map(|path| read(path))
            .collect::<Result<_>>()?;
        let [matrix, characters, unknown] =
            ["matrix.def", "char.def", "unk.def"].map(|name| read(&folder.join(name)));

        let (matrix, characters, unknown) = (matrix?, characters?, unknown?);
        let tokenizer = SystemDictionaryBuilder::from_readers(
            lexicon.as_bytes(),
            matrix.as_bytes(),
            characters.as_bytes(),
            unknown.as_bytes(),
        )
        .and_then(|dictionary| vibrato::Tokenizer::new(dictionary).ignore_space(true));
        let unusable = |error| {
            Error::io(folder)(std::io::Error::other(format!(
                "not a MeCab dictionary: {error}"
            )))
        };
        // MeCab's own limit on the length of an unknown word.
        Ok(Self(tokenizer.map_err(unusable)?.max_grouping_len(24)))
    }
}

fn declared_encoding(folder: &Path) -> Result<Encoding> {
    let settings = fs::read(folder.join("dicrc")).unwrap_or_default();
    let settings = String::from_utf8_lossy(&settings);
    let label = settings
        .lines()
        .find_map(|line| line.strip_prefix("config-charset")?.split('=').nth(1));
    Ok(label.map(str::parse).transpose()?.unwrap_or_default())
}

/// IPADIC has nine features with the base form seventh; UniDic has more, with the lemma eighth.
fn tag_and_lemma<'a>(word: &'a str, features: &'a str) -> [Cow<'a, str>; 2] {
    let features: Vec<_> = features.split(',').collect();
    let tag: Vec<_> = features
        .iter()
        .copied()
        .take(4)
        .take_while(|&part| part != "*")
        .collect();
    let lemma = features
        .get(if features.len() > 9 { 7 } else { 6 })
        .filter(|&&lemma| lemma != "*");
    [tag.join("-").into(), lemma.copied().unwrap_or(word).into()]
}

impl Tokenizer for Vibrato {
    fn name(&self) -> &str {
        "vibrato"
    }

    fn layers(&self) -> &[&str] {
        &["pos", "lemma"]
    }

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        let mut worker = self.0.new_worker();
        worker.reset_sentence(text);
        worker.tokenize();
        let pieces = worker.token_iter().map(|word| {
            (
                word.range_byte(),
                tag_and_lemma(word.surface(), word.feature()),
            )
        });
        // IPADIC calls every symbol that it lacks a noun, and a rejoined foreign word is its own
        // lemma.
        keep_other_scripts(
            text,
            pieces,
            &mut |bytes, values| match &text[bytes.clone()] {
                word if crate::is_punctuation(word) && values[0].starts_with("名詞") => {
                    emit(bytes, &["記号-一般", word])
                }
                word if !word.contains(crate::is_unspaced) => emit(bytes, &[values[0], word]),
                _ => emit(bytes, values),
            },
        );
    }
}

impl fmt::Debug for Vibrato {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Vibrato")
    }
}
