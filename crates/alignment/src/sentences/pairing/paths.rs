//! Files whose paths differ only in what names their languages.

use foldhash::{HashMap, HashSet};
use lexometry_corpus_index::View;
use lexometry_language::Language;

use super::Files;
use crate::{
    Result,
    linking::winners,
    sentences::side::{Side, Splitting},
};

/// What people write for a language, besides its code and its English name.
const ALIASES: [(&str, &str); 14] = [
    ("ar", "ara"),
    ("cs", "cz ces cze"),
    ("da", "dk dan"),
    ("de", "deu ger deutsch"),
    ("el", "gr ell gre"),
    ("en", "eng"),
    ("es", "spa esp"),
    ("fr", "fra fre"),
    ("it", "ita"),
    ("ja", "jp jpn"),
    ("ko", "kr kor"),
    ("pt", "por"),
    ("ru", "rus"),
    ("zh", "cn zho chi chs cht"),
];
/// What may follow a language's code, besides a region of two letters or three digits.
const SCRIPTS: [&str; 5] = ["hans", "hant", "latn", "cyrl", "arab"];

/// The pairs, sorted. A lone file on each side needs no likeness of names.
pub(super) fn pair(sides: &[Side; 2]) -> Vec<Files> {
    let names = file_names(sides);
    if names.iter().all(|files| files.len() == 1) {
        return vec![[0, 0]];
    }
    let languages = sides.each_ref().map(|side| side.view.language());
    pair_names(&names, &languages)
}

/// Where both sides have the same files, as from one folder with `a.en.html` and `a.de.html`, each
/// loses those that are tagged with the other's language.
pub(in crate::sentences) fn parted(views: [View; 2], splitting: Splitting) -> Result<[Side; 2]> {
    let sides = views.map(|view| Side::new(view, splitting));
    let names = file_names(&sides);
    if names[0] != names[1] || !sides.iter().all(Side::is_collection) {
        return Ok(sides);
    }
    let (languages, paths) = (
        sides.each_ref().map(|side| side.view.language()),
        below_root(&names[0]),
    );
    let own_part = |side: usize| -> Result<Side> {
        let is_own =
            |path| !Keys::new(path, &languages[side], &languages[1 - side]).is_of_other_side;
        let own = names[side]
            .iter()
            .zip(&paths)
            .filter(|(_, path)| is_own(path));
        let view = sides[side]
            .view
            .with_attribute("file", own.map(|(name, _)| name))?;
        Ok(Side::new(view, splitting))
    };
    Ok([own_part(0)?, own_part(1)?])
}

fn file_names(sides: &[Side; 2]) -> [Vec<&str>; 2] {
    sides
        .each_ref()
        .map(|side| side.files.iter().map(|it| &*it.name).collect())
}

/// Tries ever looser keys, each only where it fits one file on each side.
fn pair_names(names: &[Vec<&str>; 2], languages: &[Language; 2]) -> Vec<Files> {
    let paths = [0, 1].map(|side| below_root(&names[side]));
    let mut keys = [0, 1].map(|side| {
        let of_path = |path: &String| Keys::new(path, &languages[side], &languages[1 - side]);
        Vec::from_iter(paths[side].iter().map(of_path))
    });
    drop_markers(&mut keys);
    let tiers: [fn(&Keys) -> Vec<&str>; 6] = [
        |keys| vec![&keys.path],
        |keys| strs(&keys.without_code).chain([keys.extension()]).collect(),
        |keys| strs(&keys.without_code).collect(),
        |keys| strs(&keys.without_tag).collect(),
        |keys| strs(&keys.without_markers).collect(),
        |keys| strs(&keys.name).collect(),
    ];
    let found = tiers.into_iter().flat_map(|key| unambiguous(&keys, key));
    let mut pairs = winners(names.each_ref().map(Vec::len), found);
    pairs.sort_unstable();
    pairs
}

fn unambiguous(keys: &[Vec<Keys>; 2], key: fn(&Keys) -> Vec<&str>) -> Vec<Files> {
    let mut files = HashMap::<_, [Vec<usize>; 2]>::default();
    for side in [0, 1] {
        for (file, keys) in keys[side]
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.is_of_other_side)
        {
            files.entry(key(keys)).or_default()[side].push(file);
        }
    }
    let is_alone = |holders: &[Vec<usize>; 2]| holders.iter().all(|it| it.len() == 1);
    files
        .into_values()
        .filter(is_alone)
        .map(|holders| holders.map(|it| it[0]))
        .collect()
}

/// The paths in lower case, without the folders that all of them are in.
fn below_root(names: &[&str]) -> Vec<String> {
    let paths: Vec<_> = names
        .iter()
        .map(|it| it.replace('\\', "/").to_lowercase())
        .collect();
    let mut root = paths.first().map_or("", |it| it);
    loop {
        root = &root[..root
            .strip_suffix('/')
            .unwrap_or(root)
            .rfind('/')
            .map_or(0, |at| at + 1)];
        if paths.iter().all(|path| path.starts_with(root)) {
            return paths.iter().map(|path| path[root.len()..].into()).collect();
        }
    }
}

/// The words of a path, less and less of them.
struct Keys {
    path: String,
    without_code: Vec<String>,
    /// Nor has it a region or script after the code.
    without_tag: Vec<String>,
    /// Nor the words that every path of its side has, such as `source` or `translated`.
    without_markers: Vec<String>,
    /// The file's name alone, without a tag.
    name: Vec<String>,
    /// It is tagged with the other language, as in a folder that holds both.
    is_of_other_side: bool,
}

impl Keys {
    fn new(path: &str, own: &Language, other: &Language) -> Self {
        let stem = path.trim_end_matches(".gz").trim_end_matches(".zst");
        let stem = stem
            .rsplit_once('.')
            .filter(|(_, end)| !end.contains('/'))
            .map_or(stem, |it| it.0);
        let without_code = words(stem).filter(|word| !names(word, own));
        Self {
            path: path.into(),
            without_code: without_code.map(String::from).collect(),
            without_tag: without_tag(stem, own),
            without_markers: without_tag(stem, own),
            name: without_tag(stem.rsplit('/').next().unwrap_or(stem), own),
            is_of_other_side: own.code() != other.code() && is_tagged(stem, other),
        }
    }

    fn extension(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }
}

fn strs(words: &[String]) -> impl Iterator<Item = &str> {
    words.iter().map(String::as_str)
}

fn words(path: &str) -> impl Iterator<Item = &str> {
    path.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

fn names(word: &str, language: &Language) -> bool {
    let code = language.code();
    word == code
        || Language::from_name(word).is_some_and(|named| named.code() == code)
        || ALIASES
            .iter()
            .any(|&(known, aliases)| known == code && aliases.split(' ').any(|it| it == word))
}

/// Whether a name ends like `index.fr`, where the code cannot be a word of a title.
fn is_tagged(stem: &str, language: &Language) -> bool {
    let last = stem
        .rsplit_once('.')
        .and_then(|(_, last)| words(last).next());
    last.is_some_and(|word| word == language.code())
}

fn without_tag(stem: &str, language: &Language) -> Vec<String> {
    let is_subtag = |word: &str| {
        word.len() == 2 && word.bytes().all(|it| it.is_ascii_lowercase())
            || word == "419"
            || SCRIPTS.contains(&word)
    };
    let mut kept = Vec::new();
    for piece in stem.split(['/', '.']) {
        let mut in_tag = false;
        for word in words(piece) {
            in_tag = names(word, language) || in_tag && is_subtag(word);
            kept.extend((!in_tag).then(|| word.into()));
        }
    }
    kept
}

fn drop_markers(keys: &mut [Vec<Keys>; 2]) {
    for side in keys.iter_mut().filter(|side| side.len() > 1) {
        let mut markers = HashSet::from_iter(side[0].without_tag.clone());
        markers.retain(|word| side.iter().all(|keys| keys.without_tag.contains(word)));
        for keys in side {
            keys.without_markers.retain(|word| !markers.contains(word));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_paired_whatever_marks_their_language() {
        for (sources, targets, expected) in [
            ("en/a.md en/b/a.md", "fr/b/a.md fr/a.md", "01 10"),
            (
                "s/a.en.html s/b.en.html",
                "t/B.FR.html t/a.fr.html t/c.fr.html",
                "01 10",
            ),
            (
                "s/a_en-US.docx s/b_en-US.docx",
                "t/b_fr_CA.txt t/a-French.txt",
                "01 10",
            ),
            ("s/en/a.md s/x/en/a.md", "t/x/fra/a.md t/fra/a.md", "01 10"),
            ("s/a.txt s/a.md", "t/a.fr.md t/a.fr.txt", "01 10"),
            (
                "s/1_orig.txt s/2_orig.txt",
                "t/2_trad.txt t/1_trad.txt",
                "01 10",
            ),
            ("s/doc/a.txt s/doc/b.txt", "t/doc/b.txt t/new/c.txt", "10"),
            ("d/a.en.md d/a.fr.md", "d/a.en.md d/a.fr.md", "01"),
            ("s/a/i.md s/b/i.md", "t/c/i.md t/d/i.md", ""),
        ] {
            let names = [sources, targets].map(|side| side.split(' ').collect());
            let pairs = pair_names(&names, &[Language::ENGLISH, Language::FRENCH]);
            let pairs: Vec<_> = pairs.iter().map(|[a, b]| format!("{a}{b}")).collect();
            assert_eq!(pairs.join(" "), expected, "{sources}");
        }
    }
}
