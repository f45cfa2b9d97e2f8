//! Which rules earn their place, and readable rules learned from examples.
//!
//! | To | Use |
//! |---|---|
//! | order rules or features by what each adds | [`ForwardSelection`], [`RuleSet`] |
//! | write tagging rules, and see which help | [`TagRules`] |
//! | choose a grammar checker's rules | [`CheckRules`] |
//! | learn yes-or-no questions from a [`Table`] or a [`Dataset`] | [`Cart`], [`Tree`] |
//! | describe tokens by their surroundings | [`LinFeatures`] |
//! | tag parts of speech | [`Tagger`], and the baseline [`TagLexicon`] |
//! | classify [`Vectors`] | [`LogisticRegression`] |
//! | measure a classifier | [`CrossValidation`], [`Confusion`] |
//!
//! ```
//! use lexometry_rulesel::{Cart, Labels, Pruning, Table};
//!
//! let table = Table::new().categorical("next word", ["of", "of", "the", "."])?;
//! let tags = Labels::new(["IN", "IN", "RP", "RP"]);
//! let tree = Cart::new().pruning(Pruning::None).classify(&table, &tags)?;
//! assert_eq!(tree.to_string(), "\
//! next word is \"of\"? (IN 2, RP 2)
//!   yes: IN (IN 2)
//!   no: RP (RP 2)
//! ");
//! # Ok::<(), lexometry_rulesel::Error>(())
//! ```
//!
//! Every result is the same on any number of threads. Models implement serde's traits and are
//! checked as they are deserialised, so they can be parts of your own files.

mod checks;
mod confusion;
mod dataset;
mod folds;
mod labels;
mod logistic;
mod select;
mod symbols;
mod table;
mod tagger;
mod tree;

pub use confusion::{ClassScores, Confusion};
pub use dataset::Dataset;
pub use folds::{CrossValidation, Fold};
pub use labels::Labels;
pub use lexometry_base::{Error, ErrorKind, Result};
pub use lexometry_corpus_index::write_conllu;
pub use logistic::{ClassWeights, LogisticModel, LogisticRegression, Vectors};
pub use ndarray;
pub use select::{CheckRule, CheckRules, ForwardSelection, RuleSet, Selection, Step, Verdict};
pub use table::Table;
pub use tagger::{
    Decider, LinFeatures, TagLexicon, TagRule, TagRules, Tagger, TaggerTrainer, rewrite_conllu,
};
pub use tree::{Cart, Classes, Criterion, Numbers, Outcome, Pruning, Rule, Tree};
