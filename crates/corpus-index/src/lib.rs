//! Corpora and their index.
