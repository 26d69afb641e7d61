//! SVM-Light-TK's example lines: `LABEL |BT| tree |BT| tree |ET| 3:1 17:0.5 |BV| 2:1 |EV|`.
//!
//! A model file's support vectors have the same form, with a coefficient for the label.

use std::io::Write;

use memchr::memmem::Finder;
use rayon::prelude::*;

use crate::brackets::{self, Parser};
use crate::examples::{Examples, Vectors};
use crate::progress::Monitor;
use crate::{Error, Result, ensure};

/// The most trees, and the most vectors, of one example.
const MAX_COLUMNS: usize = 1_000;
/// Named features are hashed to numbers below this, so that separate files agree on them.
const HASHED_FEATURES: u64 = 1 << 24;

/// Examples with the number that starts each line.
#[derive(Default)]
pub struct Labelled {
    pub labels: Vec<f64>,
    pub examples: Examples,
}

/// Text to read, and where it stands, for messages.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub text: &'a [u8],
    pub name: &'a str,
    pub first_line: usize,
    /// Whether a label of 0, which asks SVM-Light-TK for transduction, is an error.
    pub needs_class: bool,
}

impl Source<'_> {
    /// Reads runs of whole lines side by side, and hands each to `then` while it is in the cache.
    pub fn map_pieces<T: Send>(
        &self,
        monitor: &Monitor,
        then: impl Fn(Labelled) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let text = self.text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(self.text);
        let size = (text.len() / (2 * rayon::current_num_threads())).clamp(1 << 16, 1 << 22);
        let mut pieces = Vec::new();
        let mut start = 0;
        while start < text.len() {
            let from = text.len().min(start + size);
            let end = memchr::memchr(b'\n', &text[from..]).map_or(text.len(), |at| from + at + 1);
            pieces.push(start..end);
            start = end;
        }
        let read = |piece: std::ops::Range<usize>| {
            let mut reader = Reader::new(self.needs_class);
            let mut start = piece.start;
            for length in
                memchr::memchr2_iter(b'\n', b'\r', &text[piece.clone()]).chain([piece.len()])
            {
                monitor.check()?;
                let end = piece.start + length;
                reader.line(&text[start.min(end)..end]).map_err(|error| {
                    let ends = |end| memchr::memchr_iter(end, &text[..start]).count();
                    let before = ends(b'\n').max(ends(b'\r'));
                    error.at(format_args!("{}:{}", self.name, self.first_line + before))
                })?;
                start = end + 1;
            }
            then(reader.read)
        };
        // Collected in two steps, so that the error reported is the first in the file.
        let results: Vec<_> = pieces.into_par_iter().with_max_len(1).map(read).collect();
        results.into_iter().collect()
    }

    pub fn read(&self, monitor: &Monitor) -> Result<Labelled> {
        let mut pieces = self.map_pieces(monitor, Ok)?.into_iter();
        let mut whole = pieces.next().unwrap_or_default();
        let pieces: Vec<_> = pieces.collect();
        let rest: Vec<_> = pieces.iter().map(|piece| &piece.examples).collect();
        whole.examples.append(&rest, monitor)?;
        whole.labels.extend(pieces.iter().flat_map(|piece| &piece.labels));
        Ok(whole)
    }
}

struct Reader<'text> {
    read: Labelled,
    needs_class: bool,
    parsers: Vec<Parser<'text>>,
    begin_tree: Finder<'static>,
    end_trees: Finder<'static>,
}

impl<'text> Reader<'text> {
    fn new(needs_class: bool) -> Self {
        let (begin_tree, end_trees) = (Finder::new("|BT|"), Finder::new("|ET|"));
        Self { read: Labelled::default(), needs_class, parsers: Vec::new(), begin_tree, end_trees }
    }

    fn line(&mut self, line: &'text [u8]) -> Result<()> {
        let (word, mut rest) = first_word(line);
        if word.is_empty() || word[0] == b'#' {
            return Ok(());
        }
        let label = parse::<f64>(word).filter(|label| label.is_finite()).ok_or_else(|| {
            Error::Input(format!("a line must start with a number, not {:?}", excerpt(word)))
        })?;
        ensure!(
            label != 0.0 || !self.needs_class,
            Input,
            "the label 0 asks for transduction, which is not supported. Use +1 and -1"
        );
        if let Some(trees) = rest.strip_prefix(b"|BT|") {
            let Some(end) = self.end_trees.find(trees) else {
                return Err(Error::Input("the trees do not end with |ET|".into()));
            };
            self.trees(&trees[..end])?;
            rest = trees[end + 4..].trim_ascii_start();
        } else if let Some(after) = rest.strip_prefix(b"|ET|") {
            rest = after.trim_ascii_start();
        }
        self.vectors(rest)?;
        self.read.labels.push(label);
        self.read.examples.pad(self.read.labels.len());
        Ok(())
    }

    fn trees(&mut self, text: &'text [u8]) -> Result<()> {
        let examples = &mut self.read.examples;
        let mut start = 0;
        for (column, end) in self.begin_tree.find_iter(text).chain([text.len()]).enumerate() {
            if column == examples.trees.len() {
                ensure!(column < MAX_COLUMNS, Input, "there are over {MAX_COLUMNS} trees");
                examples.trees.push(Default::default());
                examples.trees[column].roots.resize(examples.len, None);
                self.parsers.push(Parser::default());
            }
            let trees = &mut examples.trees[column];
            trees.roots.push(self.parsers[column].parse(&mut trees.forest, &text[start..end])?);
            start = end + 4;
        }
        Ok(())
    }

    fn vectors(&mut self, mut text: &[u8]) -> Result<()> {
        let examples = &mut self.read.examples;
        let mut column = 0;
        let mut more = text.first().is_some_and(|&byte| byte != b'#');
        while more {
            if column == examples.vectors.len() {
                ensure!(column < MAX_COLUMNS, Input, "there are over {MAX_COLUMNS} vectors");
                examples.vectors.push(Vectors::default());
                examples.vectors[column].pad(examples.len);
            }
            let vectors = &mut examples.vectors[column];
            let mut previous = 0;
            more = loop {
                let word;
                (word, text) = first_word(text);
                match word {
                    b"|BV|" => break true,
                    b"|EV|" | [] | [b'#', ..] => break false,
                    _ => {}
                }
                let (number, value) = feature(word).ok_or_else(|| {
                    Error::Input(format!(
                        "{:?} is not a feature such as 17:0.5. Trees stand between |BT| and |ET|, \
                         and qid: and cost: are not supported",
                        excerpt(word)
                    ))
                })?;
                ensure!(
                    number > previous,
                    Input,
                    "feature {number} is out of order. Numbers start at 1 and must increase"
                );
                vectors.add_numbered(number, value);
                previous = number;
            };
            vectors.finish_row();
            column += 1;
        }
        Ok(())
    }
}

#[inline]
fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    let end = text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len());
    (&text[..end], text[end..].trim_ascii_start())
}

#[inline]
fn feature(word: &[u8]) -> Option<(u32, f32)> {
    let (digits, value) = word.split_at(word.iter().position(|byte| !byte.is_ascii_digit())?);
    let digit = |number: u32, &byte: &u8| number.checked_mul(10)?.checked_add((byte - b'0').into());
    let value = match value.strip_prefix(b":")? {
        b"1" => 1.0,
        value => parse::<f32>(value).filter(|value| value.is_finite())?,
    };
    Some((digits.iter().try_fold(0, digit)?, value))
}

fn parse<T: std::str::FromStr>(word: &[u8]) -> Option<T> {
    std::str::from_utf8(word).ok()?.parse().ok()
}

fn excerpt(word: &[u8]) -> String {
    String::from_utf8_lossy(word).chars().take(30).collect()
}

/// How features get their numbers in a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Numbering {
    /// They were added by number.
    Given,
    /// They were added by name.
    Hashed,
}

impl Numbering {
    pub fn of(self, name: &[u8]) -> u32 {
        match (self, name.try_into()) {
            (Self::Given, Ok(bytes)) => u32::from_le_bytes(bytes),
            _ => {
                // FNV-1a, which unlike the tables' hash is the same on every platform and release.
                let step =
                    |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
                let hash = name.iter().fold(0xcbf2_9ce4_8422_2325, step);
                1 + ((hash ^ hash >> 32) % (HASHED_FEATURES - 1)) as u32
            }
        }
    }
}

/// One line for each example, starting with its label.
pub fn write(
    examples: &Examples,
    labels: &[String],
    numbering: Numbering,
    monitor: &Monitor,
) -> Result<Vec<u8>> {
    ensure!(labels.len() == examples.len, Input, "there must be one label for each example");
    ensure!(examples.dense.is_empty(), Option, "an example file cannot hold a dense column");
    let piece = |(piece, labels): (usize, &[String])| {
        monitor.check()?;
        let mut out = Vec::new();
        for (row, label) in (piece * 256..).zip(labels) {
            out.extend_from_slice(label.as_bytes());
            write_example(examples, row, numbering, &mut out);
        }
        Ok(out)
    };
    Ok(labels.par_chunks(256).enumerate().map(piece).collect::<Result<Vec<_>>>()?.concat())
}

fn write_example(examples: &Examples, row: usize, numbering: Numbering, out: &mut Vec<u8>) {
    for trees in &examples.trees {
        out.extend_from_slice(b" |BT| ");
        if let Some(root) = trees.roots[row] {
            brackets::write(&trees.forest, root, out);
        }
    }
    if !examples.trees.is_empty() {
        out.extend_from_slice(b" |ET|");
    }
    let present = examples.vectors.iter().take_while(|vectors| vectors.present[row]);
    let count = present.clone().count();
    for (column, vectors) in present.enumerate() {
        let mut features: Vec<_> =
            vectors.features(row).map(|(name, value)| (numbering.of(name), value)).collect();
        features.sort_by_key(|feature| feature.0);
        features.dedup_by_key(|feature| feature.0);
        for (number, value) in features {
            let written = match value {
                1.0 => write!(out, " {number}:1"),
                _ => write!(out, " {number}:{value}"),
            };
            written.expect("writing to memory cannot fail");
        }
        out.extend_from_slice(if column + 1 == count { b" |EV|" } else { b" |BV|" });
    }
    out.extend_from_slice(b" \n");
}
