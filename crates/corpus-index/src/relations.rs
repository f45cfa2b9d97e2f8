//! The dependency trees that the layers `head` and `deprel` describe.

use crate::{Case, Corpus, Error, Position, Result, Span, index::BLOCK};

/// The head of each token. The layer `head` numbers the tokens of a sentence from one, as CoNLL-U
/// does, and `deprel` names each token's relation to its head.
///
/// ```
/// # use lexometry_corpus_index::{Corpus, Position};
/// let corpus = Corpus::from_segments(["foxes run"])?
///     .with_layer("head", ["2", "0"])?
///     .with_layer("deprel", ["nsubj", "root"])?;
/// let relations = corpus.relations()?;
/// let mut head_of = relations.heads();
/// assert_eq!((head_of(Position(0)), head_of(Position(1))), (Some(Position(1)), None));
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Relations {
    corpus: Corpus,
    layer: usize,
    /// For each written id of `head`, the head's distance from the start of its sentence.
    offsets: Vec<u32>,
}

/// The offset of a root's head, which lies beyond any sentence.
const NO_HEAD: u32 = u32::MAX;

impl Corpus {
    /// The dependencies between its tokens.
    ///
    /// # Errors
    /// If it lacks the layer `head` or `deprel`.
    pub fn relations(&self) -> Result<Relations> {
        let find = |name| self.layers().position(|known| known == name);
        let (Some(layer), Some(_)) = (find("head"), find("deprel")) else {
            return Err(Error::parameter(
                "the corpus has no dependencies; they need the layers `head` and `deprel`, as a \
                 parsed CoNLL-U file has them",
            ));
        };
        let offset = |number: &str| number.trim().parse::<u32>().ok()?.checked_sub(1);
        let numbers = self.layers[layer].written.iter();
        Ok(Relations {
            offsets: numbers
                .map(|(_, number)| offset(number).unwrap_or(NO_HEAD))
                .collect(),
            corpus: self.clone(),
            layer,
        })
    }
}

impl Relations {
    /// A function from a token to its head. A root has none, nor has a token whose `head` is not
    /// another token of its sentence. Asking in corpus order takes constant time a token.
    pub fn heads(&self) -> impl FnMut(Position) -> Option<Position> {
        let numbers = self.corpus.layers[self.layer].stream(Case::Written);
        let (ends, mut sentence) = (self.corpus.sentence_ends(), Span::default());
        move |at| {
            if !(sentence.start..sentence.end).contains(&at) {
                sentence = sentence_at(ends, at);
            }
            let offset = self.offsets[numbers.id(at).index()];
            let head = ((offset as usize) < sentence.len()).then(|| sentence.start + offset);
            head.filter(|&head| head != at)
        }
    }

    /// For each token of a whole sentence, how many of its tokens stand before the head.
    #[inline]
    #[doc(hidden)]
    pub fn heads_in(&self, sentence: Span) -> impl Iterator<Item = Option<usize>> {
        let numbers = self.corpus.layers[self.layer].stream(Case::Written);
        numbers.ids(sentence).enumerate().map(move |(own, number)| {
            let head = self.offsets[number.index()] as usize;
            (head < sentence.len() && head != own).then_some(head)
        })
    }
}

/// The sentence that holds a token, from the bits of the tokens that end one.
#[inline]
fn sentence_at(ends: &[u64], at: Position) -> Span {
    let (own, from_here) = (at.index() / BLOCK, u64::MAX << (at.index() % BLOCK));
    let (mut block, mut earlier) = (own, ends[own] & !from_here);
    while earlier == 0 && block > 0 {
        block -= 1;
        earlier = ends[block];
    }
    let start = (block + 1) * BLOCK - earlier.leading_zeros() as usize;
    let (mut block, mut later) = (own, ends[own] & from_here);
    while later == 0 {
        block += 1;
        later = ends[block];
    }
    let last = block * BLOCK + later.trailing_zeros() as usize;
    Span::new(Position(start as u32), Position(last as u32 + 1))
}
