//! Thesauri.
