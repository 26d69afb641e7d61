//! What the tagger reads: words with their features hashed, so that one serves many sentences.

use std::borrow::Borrow;

use crate::linear::weights::Feature;
use crate::{Result, ensure};

fn hashed(features: &str) -> Vec<Feature> {
    features.split_ascii_whitespace().map(Feature::named).collect()
}

/// One token of one way to split a word.
pub struct Piece {
    tags: Vec<usize>,
    features: Vec<Feature>,
    anchors: usize,
}

impl Piece {
    /// `tags` has a bit for each tag that the piece may have, lowest first. `features` are
    /// separated by spaces, and the first `anchors` are also conjoined with the context.
    pub fn new(tags: &[u8], features: &str, anchors: usize) -> Self {
        let bytes = tags.iter().enumerate().filter(|(_, byte)| **byte != 0);
        let tags = bytes.flat_map(|(at, byte)| {
            (0..8).filter(move |bit| byte >> bit & 1 == 1).map(move |bit| at * 8 + bit)
        });
        let features = hashed(features);
        Self { tags: tags.collect(), anchors: anchors.min(features.len()), features }
    }

    pub(super) fn tags(&self) -> &[usize] {
        &self.tags
    }

    pub(super) fn anchors(&self) -> &[Feature] {
        &self.features[..self.anchors]
    }
}

/// The features that a word gives to those around it.
#[derive(Default)]
pub struct Shown {
    to_next: Vec<Feature>,
    to_previous: Vec<Feature>,
    to_second_previous: Vec<Feature>,
}

impl Shown {
    pub fn new(to_next: &str, to_previous: &str, to_second_previous: &str) -> Self {
        Self {
            to_next: hashed(to_next),
            to_previous: hashed(to_previous),
            to_second_previous: hashed(to_second_previous),
        }
    }
}

/// The ways to split one word, each a list of pieces.
pub struct Word {
    splits: Vec<Vec<Piece>>,
    shown: Shown,
    highest_tag: usize,
}

impl Word {
    pub fn new(splits: Vec<Vec<Piece>>, shown: Shown) -> Result<Self> {
        let sound =
            |split: &Vec<Piece>| !split.is_empty() && split.iter().all(|p| !p.tags.is_empty());
        let sound = !splits.is_empty() && splits.iter().all(sound);
        ensure!(sound, Input, "a word needs pieces, each with a choice of tags");
        let highest = splits.iter().flatten().filter_map(|piece| piece.tags.last()).max();
        Ok(Self { highest_tag: highest.copied().unwrap_or(0), splits, shown })
    }

    pub(super) fn splits(&self) -> &[Vec<Piece>] {
        &self.splits
    }

    pub(super) fn highest_tag(&self) -> usize {
        self.highest_tag
    }
}

/// Which split a word takes, and the tag of each piece.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reading {
    pub split: usize,
    pub tags: Vec<usize>,
}

/// A word in its sentence.
pub(super) struct Placed<'a> {
    pub splits: &'a [Vec<Piece>],
    around: Vec<Feature>,
}

impl Placed<'_> {
    /// All the features of one of the word's pieces that do not depend on other tags.
    pub fn features(&self, piece: &Piece) -> impl Iterator<Item = Feature> {
        let joined = self.around.iter().flat_map(|&shown| {
            piece.anchors().iter().map(move |&anchor| shown.and(anchor)).chain([shown])
        });
        piece.features.iter().copied().chain(joined)
    }
}

pub(super) fn placed<W: Borrow<Word>>(words: &[W]) -> Vec<Placed<'_>> {
    let nothing = Shown::default();
    let shown = |at: usize| words.get(at).map_or(&nothing, |word| &word.borrow().shown);
    let around = |at: usize| {
        let before = &shown(at.wrapping_sub(1)).to_next[..];
        [before, &shown(at + 1).to_previous, &shown(at + 2).to_second_previous].concat()
    };
    let words = words.iter().enumerate();
    words.map(|(at, word)| Placed { splits: &word.borrow().splits, around: around(at) }).collect()
}
