//! Bilingual lexicons.
