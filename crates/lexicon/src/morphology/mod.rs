//! Chinese word morphology.
