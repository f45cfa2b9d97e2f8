//! The crate as its users see it.

mod chunks;
mod encoders;
mod floors;
mod memories;
mod parts;
mod phrases;
mod sentences;
mod words;

use lexometry_corpus_index::Bitext;

/// Made-up sentences of 3 to 14 words, as numbers below `vocabulary`, the low ones commoner.
fn sentences(count: usize, vocabulary: u64, mut seed: u64) -> Vec<Vec<u64>> {
    let mut below = move |limit: u64| {
        seed = seed
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (seed >> 33) % limit
    };
    (0..count)
        .map(|_| {
            (0..3 + below(12))
                .map(|_| below(vocabulary).min(below(vocabulary)))
                .collect()
        })
        .collect()
}

/// A sentence in Latin (side 0) or Cyrillic (side 1) letters, so that no word is spelled alike.
fn spell(sentence: &[u64], side: usize) -> String {
    let word = |number: &u64| {
        let letter =
            |digit: u64| char::from_u32([0x61, 0x430][side] + (digit % 20) as u32).unwrap();
        [*number, number / 20, number / 400]
            .map(letter)
            .iter()
            .cycle()
            .take(3 + *number as usize % 7)
            .collect()
    };
    sentence.iter().map(word).collect::<Vec<String>>().join(" ")
}

/// Word-for-word translations.
fn bitext(sentences: &[Vec<u64>]) -> Bitext {
    Bitext::from_pairs(
        sentences
            .iter()
            .map(|sentence| (spell(sentence, 0), spell(sentence, 1))),
    )
    .unwrap()
}

fn assert_same_on_any_threads<T: PartialEq + Send>(work: impl Fn() -> T + Sync) {
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(&work)
    };
    assert!(on(1) == on(4));
}
