//! Corpus linguistics from one suffix-array index.

pub use lexometry_alignment as alignment;
pub use lexometry_association as association;
pub use lexometry_clustering as clustering;
pub use lexometry_concordance as concordance;
pub use lexometry_corpus_index as corpus_index;
pub use lexometry_lexicon as lexicon;
pub use lexometry_rulesel as rulesel;
pub use lexometry_termextract as termextract;
