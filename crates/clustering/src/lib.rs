//! Word classes, k-means, hierarchies and minimum cuts.
//!
//! | To | Use |
//! |---|---|
//! | put a corpus's words into classes | [`WordClusterer`] |
//! | describe words by their neighbours, and find similar words | [`Contexts`] |
//! | cluster the rows of any sparse or dense matrix | [`KMeans`], [`Hierarchy`] |
//! | score classes | [`Agreement`], [`WordClasses::mutual_information`] |
//! | find a graph's lightest cut, or split it along light cuts | [`mincut()`], [`Splitter`] |
//!
//! ```
//! use lexometry_clustering::WordClusterer;
//! use lexometry_corpus_index::Corpus;
//!
//! let corpus = Corpus::from_segments(["the cat ran", "a dog ran", "the dog sat", "a cat sat"])?;
//! let classes = WordClusterer::new(3).cluster(&corpus)?;
//! assert_eq!(classes.class_of("cat"), classes.class_of("dog"));
//! assert_ne!(classes.class_of("cat"), classes.class_of("ran"));
//! # Ok::<(), lexometry_clustering::Error>(())
//! ```
//!
//! Every result is the same on any number of threads.

mod agreement;
mod brown;
mod classes;
mod clusterer;
mod contexts;
mod dendrogram;
mod hierarchy;
mod kmeans;
mod labels;
mod linkage;
mod mincut;
mod points;
mod spelling;
mod text;
mod tile;

pub use agreement::Agreement;
pub use classes::{ClassSummary, Member, WordClasses};
pub use clusterer::{Method, WordClusterer};
pub use contexts::{ContextVectors, Contexts, Neighbours, Weighting};
pub use dendrogram::{Dendrogram, Merge};
pub use hierarchy::{Hierarchy, Linkage};
pub use kmeans::{Clusters, KMeans, Start};
pub use lexometry_base::{Error, ErrorKind, Result};
pub use mincut::{Cut, Partition, Splitter, Total, UndirectedGraph, Weight, mincut};
pub use points::{Metric, Points};
pub use {ndarray, petgraph, sprs};
