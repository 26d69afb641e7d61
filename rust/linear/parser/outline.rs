//! Spans that a parse must have as nodes, such as a sentence's known arguments.
//!
//! If no two spans cross, three rules put them all in the tree and always leave an action open: no
//! reduction crosses a span, no attachment extends one, and no shift leaves one unfinished.

use crate::{Result, ensure};

/// What the search pays, in the perceptron's units, for an argument that follows its predicate
/// and is not a child of a phrase over that predicate. It outweighs all but a clear preference.
const DETACHED: i64 = 4000;

/// Tokens `start` up to `end`, which are an argument of the token `predicate`.
#[derive(Clone, Copy, Debug)]
pub struct ArgumentSpan {
    pub start: usize,
    pub end: usize,
    pub predicate: usize,
}

#[derive(Default)]
pub struct Outline(Vec<ArgumentSpan>);

impl Outline {
    pub fn new(spans: &[ArgumentSpan], tokens: usize) -> Result<Self> {
        let mut outline = Self::default();
        for &span in spans {
            let inside = span.start < span.end && span.end <= tokens;
            let sound = inside && outline.may_reduce(span.start, span.end);
            ensure!(sound, Input, "spans must lie in their sentence, and not cross");
            outline.0.push(span);
        }
        Ok(outline)
    }

    /// Whether tokens `start` up to `end` may be a phrase.
    pub fn may_reduce(&self, start: usize, end: usize) -> bool {
        !self.0.iter().any(|span| {
            let enters = start < span.start && span.start < end && end < span.end;
            let leaves = span.start < start && start < span.end && span.end < end;
            enters || leaves
        })
    }

    /// Whether the phrase from `start` to `end` may take another child.
    pub fn may_extend(&self, start: usize, end: usize) -> bool {
        !self.0.iter().any(|span| (span.start, span.end) == (start, end))
    }

    /// Whether the next token may be shifted over the item from `start` to `end`.
    pub fn may_shift(&self, start: usize, end: usize) -> bool {
        !self.0.iter().any(|span| span.end == end && span.start < start)
    }

    /// The cost of that shift. At both edges of a later argument, the item should hold the predicate.
    pub fn shift_cost(&self, start: usize, end: usize) -> i64 {
        let detached = self.0.iter().filter(|span| {
            let is_edge = span.start == end || span.end == end;
            is_edge && span.predicate < span.start && span.predicate < start
        });
        DETACHED * detached.count() as i64
    }
}
