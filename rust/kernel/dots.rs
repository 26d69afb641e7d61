//! Dot products of one sparse vector with a block of 512 others.
//!
//! When every value is 1, as with templated features, a dot product is a count. Each feature is
//! then a 512-bit mask of the targets that have it, and carry-save adders count all 512 at once in
//! a few instructions a feature. Other values use a dense column for a common feature and a list
//! of postings for a rare one.

use std::cell::Cell;

use pulp::{Simd, WithSimd, bytemuck};
use rustc_hash::FxHashMap;

use crate::examples::Vectors;
use crate::float::Float;
use crate::table::Lists;

pub const BLOCK: usize = 512;
/// A count must fit a byte.
pub const MAX_COUNT: usize = 255;
/// From this many postings in a block, one vectorised pass over a dense column is faster.
const FEWEST_DENSE: usize = BLOCK / 24;

/// Target `64 * k + i` is bit `k` of byte `i`.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Mask([u32; 16]);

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

/// Query vectors, with their features numbered afresh, so that each is looked up only once.
pub struct Probes {
    /// The distinct features. Number 0 is none of them, and pads each vector to whole eights.
    features: Vec<u32>,
    numbers: Lists<u32>,
    values: Vec<f32>,
}

impl Probes {
    pub fn new(vectors: &Vectors, rows: impl ExactSizeIterator<Item = usize>) -> Self {
        let mut numbering = Numbering::new(vectors.names.len());
        let (mut numbers, mut values) = (Lists::default(), Vec::new());
        for row in rows.map(|row| vectors.rows.get(row)) {
            numbers.items.extend(row.iter().map(|&(feature, _)| numbering.of(feature)));
            values.extend(row.iter().map(|&(_, value)| value));
            values.resize(values.len().next_multiple_of(8), 0.0);
            numbers.items.resize(values.len(), 0);
            numbers.push([]);
        }
        Self { features: numbering.finish(), numbers, values }
    }
}

/// Numbers features from 1, as they come.
struct Numbering {
    numbers: Vec<u32>,
    features: Vec<u32>,
}

thread_local! {
    /// All zeros, and kept because a new one for a few vectors would cost more than they do.
    static SPARE: Cell<Vec<u32>> = const { Cell::new(Vec::new()) };
}

impl Numbering {
    fn new(features: usize) -> Self {
        let mut numbers = SPARE.take();
        if numbers.len() < features {
            numbers = vec![0; features];
        }
        Self { numbers, features: Vec::new() }
    }

    #[inline(always)]
    fn of(&mut self, feature: u32) -> u32 {
        let number = &mut self.numbers[feature as usize];
        if *number == 0 {
            self.features.push(feature);
            *number = self.features.len() as u32;
        }
        *number
    }

    /// The features, in the order of their numbers.
    fn finish(mut self) -> Vec<u32> {
        self.features.iter().for_each(|&feature| self.numbers[feature as usize] = 0);
        SPARE.set(self.numbers);
        self.features
    }
}

impl Columns {
    /// One block's columns, and the feature of each after the first.
    fn new(vectors: &Vectors, rows: &[usize], binary: bool) -> (Self, Vec<u32>) {
        let mut numbering = Numbering::new(vectors.names.len());
        let (mut masks, mut postings) = (vec![Mask::default()], Vec::new());
        for (at, &row) in rows.iter().enumerate() {
            let row = vectors.rows.get(row);
            if binary {
                masks.resize(numbering.features.len() + 1 + row.len(), Mask::default());
                let mut bytes = [0; 4];
                bytes[at % 4] = 1 << (at / 64);
                for &(feature, _) in row {
                    masks[numbering.of(feature) as usize].0[at % 64 / 4] |=
                        u32::from_ne_bytes(bytes);
                }
            } else {
                postings.extend(row.iter().map(|&(f, x)| (numbering.of(f), (at as u16, x))));
            }
        }
        let features = numbering.finish();
        if binary {
            masks.truncate(features.len() + 1);
            masks.shrink_to_fit();
            return (Self::Masks(masks), features);
        }
        let postings = Lists::grouped(features.len() + 1, &postings);
        let spread = |list: &[(u16, f32)]| {
            (list.len() >= FEWEST_DENSE).then(|| {
                let mut column = Box::new(Block([0.0; BLOCK]));
                list.iter().for_each(|&(at, value)| column.0[at as usize] = value);
                column
            })
        };
        let dense = postings.iter().map(spread).collect();
        (Self::Values { postings, dense }, features)
    }
}

/// Target vectors by feature, in blocks.
pub struct Index {
    /// Numbers the features from 1.
    features: FxHashMap<u32, u32>,
    /// With the column that holds each feature, or 0.
    blocks: Vec<(Columns, Vec<u32>)>,
}

/// Some queries, ready to meet one block.
pub struct Meeting<'m> {
    probes: &'m Probes,
    columns: &'m Columns,
    /// The column of each of the queries' features.
    places: Vec<u32>,
}

impl Index {
    /// `translation` turns these vectors' features into the queries'.
    pub fn new(
        vectors: &Vectors,
        rows: &[usize],
        binary: bool,
        translation: Option<&[Option<u32>]>,
    ) -> Self {
        let mut features = FxHashMap::with_capacity_and_hasher(2 * rows.len(), Default::default());
        let block = |rows: &[usize]| {
            let (columns, own) = Columns::new(vectors, rows, binary);
            let mut places = vec![0; 1 + features.len() + own.len()];
            for (column, own) in (1..).zip(own) {
                if let Some(feature) = translation.map_or(Some(own), |to| to[own as usize]) {
                    let fresh = features.len() as u32 + 1;
                    places[*features.entry(feature).or_insert(fresh) as usize] = column;
                }
            }
            places.truncate(1 + features.len());
            (columns, places)
        };
        let blocks = rows.chunks(BLOCK).map(block).collect();
        Self { features, blocks }
    }

    /// A meeting with each block in turn, whose columns then stay in the processor's cache.
    pub fn meetings<'m>(&'m self, probes: &'m Probes) -> impl Iterator<Item = Meeting<'m>> {
        let number = |feature| self.features.get(feature).copied().unwrap_or(0);
        let numbers: Vec<u32> = [0].into_iter().chain(probes.features.iter().map(number)).collect();
        self.blocks.iter().map(move |(columns, places)| {
            let place = |&number: &u32| places.get(number as usize).copied().unwrap_or(0);
            Meeting { probes, columns, places: numbers.iter().map(place).collect() }
        })
    }
}

impl Meeting<'_> {
    /// Sets `out` to `of` one query's dot product with each target.
    #[inline(always)]
    pub fn dots<F: Float>(&self, query: usize, Block(out): &mut Block<F>, of: impl Fn(F) -> F) {
        let Self { probes: Probes { numbers, values, .. }, places, columns } = self;
        let (values, query) = (&values[numbers.range(query)], numbers.get(query));
        match columns {
            Columns::Masks(masks) => {
                let mut counts = [[0; 16]; 8];
                crate::simd::with(Count { masks, places, query, counts: &mut counts });
                let counts: &[u8] = bytemuck::cast_slice(&counts);
                out.iter_mut().zip(counts).for_each(|(out, &count)| *out = of(count.into()));
            }
            Columns::Values { postings, dense } => {
                out.fill(F::default());
                for (&number, &value) in query.iter().zip(values) {
                    let column = places[number as usize] as usize;
                    if let Some(column) = &dense[column] {
                        out.iter_mut()
                            .zip(&column.0)
                            .for_each(|(out, &x)| *out += F::from(value) * x.into());
                    } else {
                        for &(at, x) in postings.get(column) {
                            out[at as usize % BLOCK] += F::from(value) * x.into();
                        }
                    }
                }
                out.iter_mut().for_each(|dot| *dot = of(*dot));
            }
        }
    }
}

/// Counts, for each target of a block, the query's masks that have its bit.
struct Count<'a> {
    masks: &'a [Mask],
    places: &'a [u32],
    query: &'a [u32],
    /// One byte a target.
    counts: &'a mut [[u32; 16]; 8],
}

impl WithSimd for Count<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let zero = simd.splat_u32s(0);
        for part in 0..16 / S::U32_LANES {
            // Bit `p` of each count is in `planes[p]`. Masks go in by eights (Harley and Seal).
            let mut planes = [zero; 8];
            for eight in self.query.as_chunks::<8>().0 {
                let mut masks = [zero; 8];
                for (mask, &number) in masks.iter_mut().zip(eight) {
                    *mask = S::as_simd_u32s(&self.masks[self.places[number as usize] as usize].0).0
                        [part];
                }
                let [ones, twos, fours, higher @ ..] = &mut planes;
                let (a, b) =
                    (add(simd, ones, masks[0], masks[1]), add(simd, ones, masks[2], masks[3]));
                let (c, d) =
                    (add(simd, ones, masks[4], masks[5]), add(simd, ones, masks[6], masks[7]));
                let (low, high) = (add(simd, twos, a, b), add(simd, twos, c, d));
                let mut carry = add(simd, fours, low, high);
                for plane in higher {
                    carry = add(simd, plane, carry, zero);
                }
            }
            // From planes to bytes: an 8 × 8 transposition of bits, within each byte.
            exchange::<S, 4>(simd, &mut planes, [0, 1, 2, 3], 0x0f0f_0f0f);
            exchange::<S, 2>(simd, &mut planes, [0, 1, 4, 5], 0x3333_3333);
            exchange::<S, 1>(simd, &mut planes, [0, 2, 4, 6], 0x5555_5555);
            for (counts, plane) in self.counts.iter_mut().zip(planes) {
                S::as_mut_simd_u32s(counts).0[part] = plane;
            }
        }
    }
}

/// Adds two masks to a bit plane, and returns the carry.
#[inline(always)]
fn add<S: Simd>(simd: S, plane: &mut S::u32s, a: S::u32s, b: S::u32s) -> S::u32s {
    let either = simd.xor_u32s(a, b);
    let carry = simd.or_u32s(simd.and_u32s(a, b), simd.and_u32s(either, *plane));
    *plane = simd.xor_u32s(*plane, either);
    carry
}

/// Swaps the bits outside `keep` of each low plane with those inside it of the plane `SHIFT` up.
#[inline(always)]
fn exchange<S: Simd, const SHIFT: usize>(
    simd: S,
    planes: &mut [S::u32s; 8],
    lows: [usize; 4],
    keep: u32,
) {
    let (shift, keep) = (simd.splat_u32s(SHIFT as u32), simd.splat_u32s(keep));
    for low in lows {
        let (a, b) = (planes[low], planes[low + SHIFT]);
        let differ = simd.and_u32s(simd.xor_u32s(simd.wrapping_dyn_shr_u32s(a, shift), b), keep);
        planes[low] = simd.xor_u32s(a, simd.wrapping_dyn_shl_u32s(differ, shift));
        planes[low + SHIFT] = simd.xor_u32s(b, differ);
    }
}
