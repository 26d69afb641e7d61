//! One linear learner, and the two searches that it serves: a tagger and a constituency parser.
//!
//! Features arrive as text, and labels as numbers. Nothing here knows any language.

pub mod parser;
pub mod perceptron;
pub mod tagger;
pub mod weights;
