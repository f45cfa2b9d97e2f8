//! A view's function words, and the set that its tags belong to.

use lexometry_language::{StopWords, TagSet, WordUse, is_punctuation};

use crate::{Case, View};

impl View {
    /// The stop words of the language that the corpus records or, where there are none, the words
    /// that the view uses like function words.
    pub fn stop_words(&self) -> StopWords {
        let listed = self
            .corpus()
            .language()
            .and_then(|it| StopWords::for_language(it).ok());
        listed.unwrap_or_else(|| self.function_words())
    }

    pub(crate) fn function_words(&self) -> StopWords {
        let stream = self.stream();
        let is_mark: Vec<_> = self
            .vocabulary()
            .iter()
            .map(|(_, word)| is_punctuation(word))
            .collect();
        let mut at_ends = vec![0; is_mark.len()];
        for at in self.spans().iter().flat_map(|span| span.positions()) {
            let is_end = stream.ends_segment(at) || is_mark[stream.id(at + 1).index()];
            at_ends[stream.id(at).index()] += u32::from(is_end);
        }
        let uses = self.word_counts().zip(&at_ends);
        StopWords::from_usage(uses.map(|((word, frequency), &at_ends)| WordUse {
            word,
            frequency,
            at_ends,
        }))
    }

    /// The set that the tags on this view's layer belong to, if it is one that we know.
    ///
    /// ```
    /// # use lexometry_corpus_index::Corpus;
    /// let corpus = Corpus::from_segments(["die Presse"])?.with_layer("pos", ["ART", "NN"])?;
    /// assert_eq!(corpus.view().layer("pos")?.tag_set().unwrap().name(), "stts");
    /// # Ok::<(), lexometry_corpus_index::Error>(())
    /// ```
    pub fn tag_set(&self) -> Option<TagSet> {
        TagSet::identify(self.case(Case::Written).word_counts())
    }
}
