//! Word segmentation by dictionary.

use std::ops::Range;

use lexometry_language::{BestPath, Tokenizer, fold, tokenizer::UnicodeWords};

use super::Dictionary;

/// Splits unspaced text into a dictionary's words. It joins adjacent tokens of the default
/// tokeniser, so numbers and Latin words are never cut, and a character that begins no listed word
/// stands alone.
///
/// ```
/// use lexometry_corpus_index::Tokenizer;
/// use lexometry_lexicon::{Dictionary, Entry};
///
/// let dictionary = Dictionary::new(["研究", "研究生", "生命", "起源"].map(Entry::new))?;
/// assert_eq!(dictionary.longest_match().split("研究生命起源"), ["研究生", "命", "起源"]);
/// assert_eq!(dictionary.best_path().split("研究生命起源"), ["研究", "生命", "起源"]);
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct DictionaryTokenizer {
    dictionary: Dictionary,
    method: Method,
}

#[derive(Debug, Clone, Copy)]
enum Method {
    LongestMatch,
    /// With the logarithm of the sum of all words' counts.
    BestPath {
        log_total: f64,
    },
}

/// Times a word's squared length, a cost so small that it only breaks ties, in favour of even
/// lengths.
const UNEVENNESS: f64 = 1e-6;

impl Dictionary {
    /// The tokeniser that takes the longest listed word at each step, from the left.
    pub fn longest_match(&self) -> DictionaryTokenizer {
        DictionaryTokenizer {
            dictionary: self.clone(),
            method: Method::LongestMatch,
        }
    }

    /// The tokeniser that takes the likeliest sequence of words, each counting as its frequency
    /// plus one. Without frequencies that is the fewest words; of equals, the most even lengths,
    /// then the longest last words.
    pub fn best_path(&self) -> DictionaryTokenizer {
        let counts = self
            .entries()
            .iter()
            .map(|entry| entry.frequency.unwrap_or(0) as f64 + 1.0);
        let log_total = (counts.sum::<f64>() + 1.0).ln();
        DictionaryTokenizer {
            dictionary: self.clone(),
            method: Method::BestPath { log_total },
        }
    }
}

impl Tokenizer for DictionaryTokenizer {
    fn name(&self) -> &str {
        match self.method {
            Method::LongestMatch => "longest-match",
            Method::BestPath { .. } => "best-path",
        }
    }

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        let mut pieces = Vec::new();
        UnicodeWords::new().tokenize(text, &mut |bytes, _| pieces.push(bytes));
        let mut search = BestPath::new(UNEVENNESS / 2.0);
        for adjacent in pieces.chunk_by(|left, right| left.end == right.start) {
            let run = Run::new(
                &self.dictionary,
                adjacent.iter().map(|bytes| &text[bytes.clone()]),
            );
            let take = |word: Range<usize>| {
                emit(adjacent[word.start].start..adjacent[word.end - 1].end, &[]);
            };
            match self.method {
                Method::LongestMatch => run.longest_match(take),
                Method::BestPath { log_total } => {
                    search.cut(
                        run.len(),
                        |start, offer| run.score_words(start, log_total, offer),
                        take,
                    );
                }
            }
        }
    }
}

/// Pieces of text with no space between them.
struct Run<'a> {
    dictionary: &'a Dictionary,
    folded: String,
    /// Where each piece begins in `folded`, and where the last ends.
    edges: Vec<usize>,
}

impl<'a> Run<'a> {
    fn new<'t>(dictionary: &'a Dictionary, pieces: impl Iterator<Item = &'t str>) -> Self {
        let (mut folded, mut edges) = (String::new(), vec![0]);
        for piece in pieces {
            folded.push_str(&fold(piece));
            edges.push(folded.len());
        }
        Self {
            dictionary,
            folded,
            edges,
        }
    }

    fn len(&self) -> usize {
        self.edges.len() - 1
    }

    /// Offers the end and the entries of each word that may begin with piece `start`, that piece
    /// alone among them.
    fn words(&self, start: usize, mut offer: impl FnMut(usize, &[u32])) {
        offer(start + 1, &[]);
        let (from, later) = (self.edges[start], &self.edges[start + 1..]);
        self.dictionary
            .listed_prefixes(&self.folded[from..], |len, run| {
                if let Ok(more) = later[..later.len().min(len)].binary_search(&(from + len)) {
                    offer(start + 1 + more, self.dictionary.index.run(run));
                }
            });
    }

    fn longest_match(&self, mut take: impl FnMut(Range<usize>)) {
        let mut end = 0;
        while end < self.len() {
            let start = end;
            self.words(start, |offered, _| end = end.max(offered));
            take(start..end);
        }
    }

    /// Offers the length and the log probability of each word that may begin with piece `start`.
    fn score_words(&self, start: usize, log_total: f64, offer: &mut dyn FnMut(usize, f64)) {
        let frequency = |&entry: &u32| self.dictionary.entries()[entry as usize].frequency;
        self.words(start, |end, entries| {
            let count: f64 = entries
                .iter()
                .filter_map(frequency)
                .map(|count| count as f64)
                .sum();
            let len = end - start;
            let cost = log_total - count.ln_1p() + UNEVENNESS * (len as f64).powi(2);
            offer(len, -cost);
        });
    }
}
