//! From the shards to a corpus.

use std::sync::Arc;

use lexometry_base::{array::Array, check};
use lexometry_language::Folding;

use super::{CorpusBuilder, MAX_TOKENS, column::Column, merge::Draft, sentences::mark_sentences};
use crate::{
    Corpus, Error, Result, corpus::Structure, layer::WORD_IS_TAKEN, origin::Origin,
    strings::Strings,
};

impl CorpusBuilder {
    /// The corpus. Its suffix array is built when it is first needed. A layer whose every value is
    /// `_` is left out.
    ///
    /// # Errors
    /// If there are more than [`MAX_TOKENS`] tokens, or a further layer is called `word`.
    pub fn finish(mut self) -> Result<Corpus> {
        self.close_open_segment();
        self.flush();
        let segment_count = self.outline.lines.len();
        check::limit(
            "tokens or segments in one corpus",
            self.tokens.max(segment_count),
            MAX_TOKENS,
        )?;
        if self.layers.iter().any(|name| name == "word") {
            return Err(Error::parameter(WORD_IS_TAKEN));
        }
        self.outline.document_starts.push(segment_count as u32);
        self.pad_shards();

        let segments = self.segment_starts();
        let folding = Folding::for_language(self.language.as_ref());
        let columns: Vec<_> = self.shards.iter().map(|shard| &shard.words).collect();
        let merge_words = || -> Result<_> {
            let mut words = Draft::merge("word", &columns, &self.pieces, folding)?;
            mark_sentences(&mut words, &segments, &self.outline, self.language.as_ref());
            Ok(Arc::new(words.finish("word")))
        };
        let (words, further) = rayon::join(merge_words, || self.merge_layers(folding));
        let mut layers = vec![words?];
        for (name, draft) in further? {
            layers.push(Arc::new(
                draft.with_flags_of(&layers[0].tokens).finish(name),
            ));
        }
        Ok(Corpus {
            layers: layers.into(),
            structure: Arc::new(self.into_structure(segments.into())?),
        })
    }

    /// The further layers that have any value, with their names.
    fn merge_layers(&self, folding: Folding) -> Result<Vec<(&str, Draft)>> {
        let mut drafts = Vec::new();
        for (layer, name) in self.layers.iter().enumerate() {
            self.progress
                .report("numbering words", layer + 1, self.layers.len() + 1)?;
            let columns: Vec<_> = self
                .shards
                .iter()
                .map(|shard| &shard.layers[layer])
                .collect();
            if !columns.iter().all(|column| column.is_blank()) {
                drafts.push((
                    &**name,
                    Draft::merge(name, &columns, &self.pieces, folding)?,
                ));
            }
        }
        Ok(drafts)
    }

    /// Gives every token a value on every layer, and offsets if any token has them.
    fn pad_shards(&mut self) {
        let has_offsets = self.shards.iter().any(|shard| !shard.offsets.is_empty());
        for shard in &mut self.shards {
            shard.settle();
            let len = shard.len();
            shard.layers.resize_with(self.layers.len(), Column::default);
            shard.layers.iter_mut().for_each(|column| column.pad(len));
            if has_offsets {
                shard.offsets.resize(len, [0; 2]);
            }
        }
    }

    fn segment_starts(&self) -> Vec<u32> {
        let mut starts = vec![0];
        for piece in &self.pieces {
            for len in &self.shards[piece.shard].segment_lens[piece.segments.clone()] {
                starts.push(starts[starts.len() - 1] + len);
            }
        }
        starts
    }

    fn line_breaks_and_offsets(&self) -> (Vec<u32>, Vec<[u64; 2]>) {
        let (mut line_breaks, mut offsets) = (Vec::new(), Vec::new());
        let mut piece_start = 0;
        for piece in &self.pieces {
            let (shard, tokens) = (&self.shards[piece.shard], &piece.tokens);
            let first_from =
                |token: usize| shard.line_breaks.partition_point(|&after| after < token);
            let own = &shard.line_breaks[first_from(tokens.start)..first_from(tokens.end)];
            line_breaks.extend(
                own.iter()
                    .map(|after| (piece_start + after - tokens.start) as u32),
            );
            offsets.extend_from_slice(shard.offsets.get(tokens.clone()).unwrap_or_default());
            piece_start += tokens.len();
        }
        (line_breaks, offsets)
    }

    fn into_structure(self, segments: Array<u32>) -> Result<Structure> {
        let (line_breaks, offsets) = self.line_breaks_and_offsets();
        let characters = self.characters.finish(&segments, &offsets);
        let mut attributes = self.outline.attributes(&segments)?;
        let (elements, of_elements) = self.marks.finish(&segments)?;
        attributes.extend(of_elements);
        let contractions = self
            .contractions
            .iter()
            .map(|(tokens, _)| [tokens.start as u32, tokens.end as u32]);
        Ok(Structure {
            origin: Origin {
                tokenizer: self.made_by.unwrap_or_else(|| self.tokenizer.name().into()),
                language: self.language.clone(),
                is_saved: false,
            },
            language: self.language,
            segments,
            attributes,
            elements,
            documents: self.outline.document_starts.into(),
            document_names: Strings::new(self.outline.document_names.iter().map(String::as_str))?,
            lines: self.outline.lines.into(),
            line_breaks: line_breaks.into(),
            offsets: offsets.into(),
            characters: characters.into(),
            contractions: contractions.collect::<Vec<_>>().into(),
            contracted_forms: Strings::new(
                self.contractions.iter().map(|(_, form)| form.as_str()),
            )?,
            document_finder: Default::default(),
            seams: None,
        })
    }
}
