//! Which words are forms of one another, where no lemmas say so.
//!
//! Porter's Snowball stemmers are made for search, and join *general*, *generation* and
//! *generator*. So in languages whose nouns have few endings, only those endings part the forms of
//! a word. Other languages use the stems.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};
use rust_stemmers::Algorithm;

use crate::{Language, fold, is_katakana, without_marks};

/// Shorter words have no other forms, so *bus* is no plural.
const MIN_LETTERS: usize = 3;

/// How the nouns and adjectives of a language inflect.
struct Endings {
    /// Each has the endings that one root can take, the base form's first. `0` is none.
    paradigms: &'static [&'static str],
    /// Those of words in lower case, where nouns have capitals.
    adjectives: &'static [&'static str],
    /// The ends of words that only look inflected.
    fixed: &'static [&'static str],
    /// Each has whole words that stand for the first.
    contractions: &'static [&'static str],
    /// What else a root may be when it has no ending.
    bare_root: fn(&str) -> Option<String>,
}

const PLAIN: Endings = Endings {
    paradigms: &[],
    adjectives: &[],
    fixed: &[],
    contractions: &[],
    bare_root: |_| None,
};

#[rustfmt::skip]
fn endings(language: &Language) -> Option<Endings> {
    let unaccented = |root: &str| Some(without_marks(root).into_owned());
    Some(match language.code() {
        "en" => Endings {
            paradigms: &[
                "0 s", "y ies", "ss sses", "us uses", "x xes", "ch ches", "sh shes", "o oes",
                "lf lves", "oof ooves", "dex dices", "tex tices", "rix rices", "sis ses",
                "foot feet", "tooth teeth", "child children",
            ],
            fixed: &["news", "means", "https"],
            ..PLAIN
        },
        "fr" => Endings {
            paradigms: &["0 s", "u ux", "al aux", "ail aux"],
            fixed: &["ss", "cours", "fois", "mois", "fils", "temps", "sens", "fonds"],
            contractions: &["de du des d'", "à au aux"],
            ..PLAIN
        },
        "de" => Endings {
            paradigms: &[
                "0 e en es s", "e en", "l ln", "r rn", "nis nisse nissen nisses", "in innen",
                "bild bilder bildern", "feld felder feldern", "wort wörter wörtern",
                "blatt blätter blättern", "buch bücher büchern", "rand ränder rändern",
                "land länder ländern", "haus häuser häusern", "glied glieder gliedern",
            ],
            adjectives: &["e em en er es"],
            bare_root: unaccented,
            ..PLAIN
        },
        "nl" => Endings {
            paradigms: &["0 s 's en e", "e en", "heid heden", "ie ieën"],
            bare_root: dutch_root,
            ..PLAIN
        },
        "es" | "pt" | "gl" | "ca" => Endings {
            paradigms: &["0 s es", "z ces", "ón ones", "ão ões", "al ais", "el eis", "m ns"],
            contractions: &["de del do da dos das"],
            ..PLAIN
        },
        "it" => Endings {
            paradigms: &["o i", "a e", "e i", "io i", "ca che", "co chi", "go ghi", "ema emi"],
            ..PLAIN
        },
        _ => return None,
    })
}

/// Dutch spells a root otherwise before an ending: *pennen* is of *pen*, *hoeven* of *hoef* and
/// *benen* of *been*.
fn dutch_root(root: &str) -> Option<String> {
    let mut letters: Vec<char> = root.chars().collect();
    let is_vowel = |c: char| "aeiou".contains(c);
    match letters[..] {
        [.., before, last] if before == last => drop(letters.pop()),
        [.., before, vowel, last] if !is_vowel(before) && "aeou".contains(vowel) => {
            letters.pop();
            letters.extend([vowel, last]);
        }
        _ => {}
    }
    match letters.last_mut()? {
        last @ 'v' => *last = 'f',
        last @ 'z' => *last = 's',
        _ => {}
    }
    Some(letters.into_iter().collect())
}

/// What two forms of a word share: whether it is an adjective, its paradigm and its root.
type Root<'a> = (bool, usize, Cow<'a, str>);

/// One ending of a paradigm.
struct Ending {
    text: &'static str,
    is_adjective: bool,
    paradigm: usize,
    /// Whether the root may be spelled otherwise before it.
    alters_root: bool,
}

impl Endings {
    /// The endings of all paradigms.
    fn list(&self) -> Vec<Ending> {
        let mut all = Vec::new();
        for (is_adjective, paradigms) in [(false, self.paradigms), (true, self.adjectives)] {
            for (paradigm, endings) in paradigms.iter().enumerate() {
                all.extend(
                    endings
                        .split(' ')
                        .enumerate()
                        .map(|(place, ending)| Ending {
                            text: ending.trim_start_matches('0'),
                            is_adjective,
                            paradigm,
                            alters_root: place > 0 && ending.starts_with('e'),
                        }),
                );
            }
        }
        all
    }

    /// Every way of reading a folded word as a root and one of the endings in `list`.
    fn roots<'a>(&self, list: &[Ending], word: &'a str, is_adjective: bool) -> Vec<Root<'a>> {
        let mut roots = Vec::new();
        let is_fixed = self.fixed.iter().any(|end| word.ends_with(end));
        if is_fixed || word.chars().count() < MIN_LETTERS {
            return roots;
        }
        for ending in list.iter().filter(|it| it.is_adjective == is_adjective) {
            // No plural doubles an `s`.
            let is_doubled = |root: &&str| ending.text == "s" && root.ends_with('s');
            let Some(root) = word
                .strip_suffix(ending.text)
                .filter(|root| !is_doubled(root))
            else {
                continue;
            };
            let bare = ending.alters_root.then(|| (self.bare_root)(root)).flatten();
            let spellings = [Some(root.into()), bare.map(Cow::Owned)]
                .into_iter()
                .flatten();
            roots.extend(spellings.map(|root| (is_adjective, ending.paradigm, root)));
        }
        roots
    }
}

/// The forms of the words of one text.
///
/// ```
/// # use lexometry_language::{Language, inflection::Inflection};
/// let words = ["generators", "generator", "generation", "bodies", "body"];
/// assert_eq!(Inflection::new(&Language::ENGLISH).bases(&words), [1, 1, 2, 4, 4]);
/// ```
pub struct Inflection {
    language: Language,
    endings: Option<Endings>,
    stemmer: Option<rust_stemmers::Stemmer>,
}

impl Inflection {
    /// For a language with neither endings nor a stemmer, each word is its own base.
    pub fn new(language: &Language) -> Self {
        Self {
            language: language.clone(),
            endings: endings(language),
            stemmer: algorithm(language).map(rust_stemmers::Stemmer::create),
        }
    }

    /// The Snowball stem of a folded word.
    pub fn stem<'a>(&self, word: &'a str) -> Cow<'a, str> {
        match &self.stemmer {
            Some(stemmer) => stemmer.stem(word),
            None => word.into(),
        }
    }

    /// Whether [`bases`](Self::bases) gives dictionary forms, and not just one form to stand for
    /// the others.
    pub fn knows_base_forms(&self) -> bool {
        self.endings.is_some()
    }

    /// For each of these distinct words, in their usual spellings, the place of its shortest form
    /// among them.
    pub fn bases(&self, words: &[&str]) -> Vec<usize> {
        let mut shortest_first: Vec<usize> = (0..words.len()).collect();
        shortest_first.sort_unstable_by_key(|&place| (words[place].len(), words[place]));
        if self.language.code() == "it" {
            // Its plurals are no longer than its singulars.
            shortest_first.sort_by_key(|&place| words[place].chars().last().map(italian_order));
        }
        let list = self.endings.as_ref().map(Endings::list).unwrap_or_default();
        let folded: Vec<_> = words.iter().map(|word| fold(word)).collect();
        let mut by_root = HashMap::with_capacity(2 * words.len());
        let mut bases = vec![0; words.len()];
        for place in shortest_first {
            let roots = match &self.endings {
                Some(endings) => {
                    let is_lower = !words[place].starts_with(char::is_uppercase);
                    endings.roots(
                        &list,
                        &folded[place],
                        is_lower && !endings.adjectives.is_empty(),
                    )
                }
                None => vec![(false, 0, self.stem(&folded[place]))],
            };
            let known = roots.iter().find_map(|root| by_root.get(root));
            bases[place] = known.copied().unwrap_or(place);
            for root in roots {
                by_root.entry(root).or_insert(bases[place]);
            }
        }
        bases
    }

    /// What all spellings of a folded word have in common: *off-shore* and *offshore*, *colour* and
    /// *color*, サーバー and サーバ, French *de* and *du*.
    pub fn plain_spelling(&self, word: &str) -> String {
        let contractions = self.endings.iter().flat_map(|it| it.contractions);
        let mut forms = contractions.map(|forms| forms.split(' '));
        if let Some(mut forms) = forms.find(|forms| forms.clone().any(|form| form == word)) {
            return forms.next().unwrap_or(word).into();
        }
        let mut plain = word.replace(['-', '‐', '・'], "");
        if self.language.code() == "en" {
            americanise(&mut plain);
        }
        let is_long_loanword =
            plain.starts_with(is_katakana) && plain.chars().count() > MIN_LETTERS;
        if is_long_loanword && plain.ends_with('ー') {
            plain.pop();
        }
        plain
    }
}

impl std::fmt::Debug for Inflection {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Inflection").field(&self.language).finish()
    }
}

fn italian_order(last_letter: char) -> u8 {
    match last_letter {
        'i' => 2,
        'e' => 1,
        _ => 0,
    }
}

fn americanise(word: &mut String) {
    /// Leaves *four* and *wise* alone.
    const MIN_LEN: usize = 6;
    const ENDINGS: [[&str; 2]; 8] = [
        ["isation", "ization"],
        ["ised", "ized"],
        ["iser", "izer"],
        ["ising", "izing"],
        ["our", "or"],
        ["centre", "center"],
        ["fence", "fense"],
        ["licence", "license"],
    ];
    let found = ENDINGS.iter().find(|[british, _]| word.ends_with(british));
    if let Some([british, american]) = found.filter(|_| word.len() >= MIN_LEN) {
        word.replace_range(word.len() - british.len().., american);
    }
}

fn algorithm(language: &Language) -> Option<Algorithm> {
    Some(match language.list_code() {
        "ar" => Algorithm::Arabic,
        "da" => Algorithm::Danish,
        "de" => Algorithm::German,
        "el" => Algorithm::Greek,
        "en" => Algorithm::English,
        "es" => Algorithm::Spanish,
        "fi" => Algorithm::Finnish,
        "fr" => Algorithm::French,
        "hu" => Algorithm::Hungarian,
        "it" => Algorithm::Italian,
        "nl" => Algorithm::Dutch,
        "no" => Algorithm::Norwegian,
        "pt" => Algorithm::Portuguese,
        "ro" => Algorithm::Romanian,
        "ru" => Algorithm::Russian,
        "sv" => Algorithm::Swedish,
        "ta" => Algorithm::Tamil,
        "tr" => Algorithm::Turkish,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each group, between commas, has the forms of one word with the base first.
    #[track_caller]
    fn assert_groups(code: &str, groups: &str) {
        let groups = groups.split(", ").map(|group| group.split(' '));
        let pairs = groups.flat_map(|group| {
            let base = group.clone().next().unwrap();
            group.map(move |word| (word, base))
        });
        let (words, expected): (Vec<_>, Vec<_>) = pairs.unzip();
        let bases = Inflection::new(&code.parse().unwrap()).bases(&words);
        let found: Vec<_> = bases.into_iter().map(|base| words[base]).collect();
        assert_eq!(found, expected);
    }

    #[test]
    fn inflections_join_and_derivations_stay_apart() {
        assert_groups(
            "en",
            "menu menus, box boxes, process processes, processor, plan plans, plane planes, \
             new, news, index indices, los, loss losses, wind winds, winding",
        );
        assert_groups(
            "fr",
            "réseau réseaux, signal signaux, marche, marché marchés, cour, cours",
        );
        assert_groups(
            "de",
            "Zahl Zahlen, Zähler Zählern, Druck, Drucker Druckers, Satz Sätze, Bild Bilder, \
             komplexe komplexen komplexer, Ergebnis Ergebnisse",
        );
        assert_groups(
            "nl",
            "paard paarden, been benen, hoef hoeven, pen pennen, optie opties",
        );
        assert_groups("es", "red redes, versión versiones, luz luces");
        assert_groups(
            "it",
            "pacchetto pacchetti, riga, finestra finestre, rete reti",
        );
    }

    #[test]
    fn other_languages_go_by_their_stems_or_not_at_all() {
        assert_groups("ru", "файл файла файлами, сеть сетью");
        assert_groups("pl", "plik, pliki");
    }

    #[test]
    fn spellings_have_one_plain_form() {
        let plain = |code: &str, word| Inflection::new(&code.parse().unwrap()).plain_spelling(word);
        assert_eq!(plain("en", "off-shore"), "offshore");
        assert_eq!(
            [plain("en", "colour"), plain("en", "tour")],
            ["color", "tour"]
        );
        assert_eq!(
            [plain("ja", "サーバー"), plain("ja", "キー")],
            ["サーバ", "キー"]
        );
        assert_eq!([plain("fr", "des"), plain("fr", "aux")], ["de", "à"]);
    }
}
