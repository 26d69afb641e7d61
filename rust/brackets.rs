//! Trees to and from brackets, as SVM-Light-TK writes them.
//!
//! `(N dog)` and `(N (dog))` are the same tree. A bare leaf runs to the next bracket, so
//! `(N hot dog)` has one leaf.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::examples::Trees;
use crate::forest::{Forest, MAX_DEPTH, MAX_NODES, NodeId};
use crate::progress::Monitor;
use crate::{Error, Result, ensure};

/// A column of trees. A blank text is an absent tree.
pub fn read<S: AsRef<str> + Sync>(texts: &[S], monitor: &Monitor) -> Result<Trees> {
    const PIECE: usize = 8192;
    let read = |(piece, texts): (usize, &[S])| {
        let (mut parser, mut trees) = (Parser::default(), Trees::default());
        for (row, text) in (piece * PIECE..).zip(texts) {
            monitor.check()?;
            let root = parser.parse(&mut trees.forest, text.as_ref().as_bytes());
            trees.roots.push(root.map_err(|error| error.at(format_args!("example {row}")))?);
        }
        Ok(trees)
    };
    let pieces: Vec<Result<Trees>> = texts.par_chunks(PIECE).enumerate().map(read).collect();
    let mut whole = Trees::default();
    for piece in pieces {
        let (piece, ()) = (piece?, monitor.check()?);
        whole.roots.extend(whole.forest.import(&piece.forest, &piece.roots));
    }
    Ok(whole)
}

/// Reads trees into one forest.
///
/// Examples repeat the same subtrees over and over, so the parser remembers the text of each and
/// does not look inside it again.
#[derive(Default)]
pub struct Parser<'text> {
    seen: FxHashMap<&'text [u8], Parsed>,
    children: Vec<NodeId>,
}

#[derive(Clone, Copy)]
struct Parsed {
    node: NodeId,
    depth: u32,
    size: u32,
}

impl<'text> Parser<'text> {
    /// Reads one whole tree. Blank text is no tree.
    #[inline]
    pub fn parse(&mut self, forest: &mut Forest, text: &'text [u8]) -> Result<Option<NodeId>> {
        let text = text.trim_ascii();
        if text.is_empty() {
            return Ok(None);
        }
        ensure!(text[0] == b'(', Input, "a tree must start with \"(\"");
        ensure!(
            bracket_length(text)? == text.len(),
            Input,
            "there is text after the tree's last \")\". Write a bracket inside a word as -LRB- or \
             -RRB-"
        );
        self.children.clear();
        Ok(Some(self.subtree(forest, text, 1)?.node))
    }

    /// `text` is one balanced pair of brackets.
    fn subtree(&mut self, forest: &mut Forest, text: &'text [u8], level: usize) -> Result<Parsed> {
        if let Some(&parsed) = self.seen.get(text) {
            return Ok(parsed);
        }
        let too_deep = || Error::Input(format!("a tree is nested deeper than {MAX_DEPTH} levels"));
        if level > MAX_DEPTH {
            return Err(too_deep());
        }
        let inside = text[1..text.len() - 1].trim_ascii();
        let label_end = inside.iter().position(|&b| b == b'(' || b.is_ascii_whitespace());
        let (label, mut rest) = inside.split_at(label_end.unwrap_or(inside.len()));
        let (first, mut depth, mut size) = (self.children.len(), 0, 1);
        loop {
            rest = rest.trim_ascii_start();
            let length;
            let child = match rest.first() {
                None => break,
                Some(b'(') => {
                    length = bracket_length(rest)?;
                    self.subtree(forest, &rest[..length], level + 1)?
                }
                Some(_) => {
                    length = memchr::memchr(b'(', rest).unwrap_or(rest.len());
                    let word = forest.symbol(rest[..length].trim_ascii_end());
                    Parsed { node: forest.node(word, &[]), depth: 0, size: 1 }
                }
            };
            self.children.push(child.node);
            (depth, size) = (depth.max(child.depth + 1), size + child.size);
            ensure!(size as usize <= MAX_NODES, Input, "a tree has more than {MAX_NODES} nodes");
            rest = &rest[length..];
        }
        if depth as usize > MAX_DEPTH {
            return Err(too_deep());
        }
        let label = forest.symbol(label);
        let parsed = Parsed { node: forest.node(label, &self.children[first..]), depth, size };
        self.children.truncate(first);
        self.seen.insert(text, parsed);
        Ok(parsed)
    }
}

/// The length of `text` up to and including the bracket that closes its first.
#[inline]
fn bracket_length(text: &[u8]) -> Result<usize> {
    const ONES: u64 = u64::MAX / 255;
    let (mut depth, mut start) = (1, 1);
    // Eight bytes at a time: one multiplication sums the steps in depth up to each byte.
    while start < text.len() {
        let word = u64::from_le_bytes(match text[start..].first_chunk() {
            Some(&bytes) => bytes,
            None => std::array::from_fn(|i| text.get(start + i).copied().unwrap_or(0)),
        });
        let matches = |byte: u8| {
            let differ = word ^ (ONES * u64::from(byte));
            !((((differ & (ONES * 127)) + ONES * 127) | differ) >> 7) & ONES
        };
        let opened = matches(b'(').wrapping_mul(ONES);
        let closed = matches(b')').wrapping_mul(ONES);
        // A byte keeps its top bit while the depth there is above zero.
        let shut = !(ONES * (127 + depth.min(9)) + opened - closed) & (ONES * 128);
        if shut != 0 {
            return Ok(start + shut.trailing_zeros() as usize / 8 + 1);
        }
        depth = depth + (opened >> 56) - (closed >> 56);
        start += 8;
    }
    Err(Error::Input(format!("a tree ends with {depth} \"(\" still open")))
}

/// Appends a tree with every leaf in brackets of its own, the one form that holds any tree.
pub fn write(forest: &Forest, node: NodeId, out: &mut Vec<u8>) {
    out.push(b'(');
    out.extend_from_slice(forest.label(node));
    if !forest.is_leaf(node) {
        out.push(b' ');
    }
    for child in forest.children(node) {
        write(forest, child, out);
    }
    out.push(b')');
}
