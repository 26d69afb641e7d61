//! Dot products of one sparse vector with a block of 512 others.
//!
//! When every value is 1, as with templated features, a dot product is a count. Each feature is
//! then a 512-bit mask of the targets that have it, and carry-save adders count all 512 at once in
//! a few instructions a feature. Other values use a dense column for a common feature and a list
//! of postings for a rare one.

use rustc_hash::FxHashMap;

use crate::examples::Vectors;
use crate::table::Lists;

pub const BLOCK: usize = 512;
/// A count must fit a byte.
pub const MAX_COUNT: usize = 255;

/// Target `64 * k + i` is bit `k` of byte `i`.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Mask([u64; 8]);

impl Mask {
    #[inline(always)]
    fn each(value: impl Fn(usize) -> u64) -> Self {
        Self([value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)])
    }

    /// Adds two masks to this bit plane, and returns the carry.
    #[inline(always)]
    fn add(&mut self, a: &Self, b: &Self) -> Self {
        let carry = Self::each(|i| (a.0[i] & b.0[i]) | ((a.0[i] ^ b.0[i]) & self.0[i]));
        *self = Self::each(|i| self.0[i] ^ a.0[i] ^ b.0[i]);
        carry
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block<T>(pub [T; BLOCK]);

enum Columns {
    /// Column 0 is empty.
    Masks(Vec<Mask>),
    Values {
        postings: Lists<(u16, f32)>,
        dense: Vec<Option<Box<Block<f32>>>>,
    },
}

/// Target vectors by feature, in blocks.
pub struct Index {
    /// Numbers the features from 1.
    features: FxHashMap<u32, u32>,
    /// For each feature and block, the column that holds it, or 0.
    places: Vec<u32>,
    columns: Columns,
    pub blocks: usize,
}

impl Index {
    /// `translation` turns these vectors' features into the queries'.
    pub fn new(
        vectors: &Vectors,
        rows: &[usize],
        binary: bool,
        translation: Option<&[Option<u32>]>,
    ) -> Self {
        let blocks = rows.len().div_ceil(BLOCK);
        let mut features = FxHashMap::with_capacity_and_hasher(2 * rows.len(), Default::default());
        let mut places = vec![0; blocks];
        let (mut masks, mut postings) = (vec![Mask::default()], Vec::new());
        let mut count = 1;
        for (target, &row) in rows.iter().enumerate() {
            let (block, at) = (target / BLOCK, target % BLOCK);
            for &(own, value) in vectors.rows.get(row) {
                let Some(feature) = translation.map_or(Some(own), |to| to[own as usize]) else {
                    continue;
                };
                let number = *features.entry(feature).or_insert_with(|| {
                    places.resize(places.len() + blocks, 0);
                    (places.len() / blocks - 1) as u32
                });
                let column = &mut places[number as usize * blocks + block];
                if *column == 0 {
                    *column = count;
                    count += 1;
                    masks.extend(binary.then(Mask::default));
                }
                if binary {
                    masks[*column as usize].0[at % 64 / 8] |= 1 << (at % 8 * 8 + at / 64);
                } else {
                    postings.push((*column, (at as u16, value)));
                }
            }
        }
        let columns = if binary {
            Columns::Masks(masks)
        } else {
            let postings = Lists::grouped(count as usize, &postings);
            let spread = |list: &[(u16, f32)]| {
                (list.len() >= BLOCK / 24).then(|| {
                    let mut column = Box::new(Block([0.0; BLOCK]));
                    list.iter().for_each(|&(at, value)| column.0[at as usize] = value);
                    column
                })
            };
            let dense = postings.iter().map(spread).collect();
            Columns::Values { postings, dense }
        };
        Self { features, places, columns, blocks }
    }

    /// Keeps the query's features that some target has, in the form that `dots` takes.
    #[inline(always)]
    pub fn look_up(&self, query: &[(u32, f32)], found: &mut Vec<(usize, f32)>) {
        found.clear();
        for (feature, value) in query {
            if let Some(&number) = self.features.get(feature) {
                found.push((number as usize * self.blocks, *value));
            }
        }
        found.resize(found.len().next_multiple_of(8), (0, 0.0));
    }

    #[inline(always)]
    pub fn dots(&self, query: &[(usize, f32)], block: usize, Block(out): &mut Block<f32>) {
        let places = &self.places[block..];
        match &self.columns {
            Columns::Masks(masks) => {
                let mut planes = [Mask::default(); 8];
                for eight in query.as_chunks::<8>().0 {
                    add_eight(&mut planes, |i| &masks[places[eight[i].0] as usize]);
                }
                transpose(&mut planes);
                let mut counts = Block([0u8; BLOCK]);
                for (bytes, plane) in counts.0.as_chunks_mut::<64>().0.iter_mut().zip(&planes) {
                    for (bytes, word) in bytes.as_chunks_mut::<8>().0.iter_mut().zip(plane.0) {
                        *bytes = word.to_le_bytes();
                    }
                }
                // Through memory, where widening a byte is free.
                let Block(counts) = std::hint::black_box(&counts);
                out.iter_mut().zip(counts).for_each(|(out, &count)| *out = count.into());
            }
            Columns::Values { postings, dense } => {
                out.fill(0.0);
                for &(place, value) in query {
                    let column = places[place] as usize;
                    if let Some(column) = &dense[column] {
                        out.iter_mut().zip(&column.0).for_each(|(out, &x)| *out += value * x);
                    } else {
                        for &(at, x) in postings.get(column) {
                            out[at as usize % BLOCK] += value * x;
                        }
                    }
                }
            }
        }
    }
}

/// Adds eight masks to counts whose bit `p` is in `planes[p]` (the Harley–Seal scheme).
#[inline(always)]
fn add_eight<'m>(planes: &mut [Mask; 8], mask: impl Fn(usize) -> &'m Mask) {
    let [ones, twos, fours, higher @ ..] = planes;
    let (a, b) = (ones.add(mask(0), mask(1)), ones.add(mask(2), mask(3)));
    let first = twos.add(&a, &b);
    let (a, b) = (ones.add(mask(4), mask(5)), ones.add(mask(6), mask(7)));
    let mut carry = fours.add(&first, &twos.add(&a, &b));
    for plane in higher {
        carry = plane.add(&carry, &Mask::default());
    }
}

/// Turns eight bit planes into eight vectors of byte counts: an 8 × 8 transposition in each byte.
#[inline(always)]
fn transpose(planes: &mut [Mask; 8]) {
    #[inline(always)]
    fn exchange<const SHIFT: usize>(planes: &mut [Mask; 8], low: usize, keep: u64) {
        let (a, b) = (planes[low], planes[low + SHIFT]);
        planes[low] = Mask::each(|i| (a.0[i] & keep) | (b.0[i] << SHIFT & !keep));
        planes[low + SHIFT] = Mask::each(|i| (a.0[i] >> SHIFT & keep) | (b.0[i] & !keep));
    }
    for low in [0, 1, 2, 3] {
        exchange::<4>(planes, low, 0x0f0f_0f0f_0f0f_0f0f);
    }
    for low in [0, 1, 4, 5] {
        exchange::<2>(planes, low, 0x3333_3333_3333_3333);
    }
    for low in [0, 2, 4, 6] {
        exchange::<1>(planes, low, 0x5555_5555_5555_5555);
    }
}
