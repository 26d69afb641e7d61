//! Dot products of one sparse vector with a block of 512 others.
//!
//! When every value is 1, as with templated features, a dot product is a count. Each feature is
//! then a 512-bit mask of the targets that have it, and carry-save adders count all 512 at once in
//! a few instructions a feature. Other values use a dense column for a common feature and a list
//! of postings for a rare one.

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
                    let mut bytes = [0; 4];
                    bytes[at % 4] = 1 << (at / 64);
                    masks[*column as usize].0[at % 64 / 4] |= u32::from_ne_bytes(bytes);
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
                (list.len() >= FEWEST_DENSE).then(|| {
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
    pub fn dots<F: Float>(&self, query: &[(usize, f32)], block: usize, Block(out): &mut Block<F>) {
        let places = &self.places[block..];
        match &self.columns {
            Columns::Masks(masks) => {
                let mut counts = [[0; 16]; 8];
                crate::simd::with(Count { masks, places, query, counts: &mut counts });
                let counts: &[u8] = bytemuck::cast_slice(&counts);
                out.iter_mut().zip(counts).for_each(|(out, &count)| *out = count.into());
            }
            Columns::Values { postings, dense } => {
                out.fill(F::default());
                for &(place, value) in query {
                    let column = places[place] as usize;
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
            }
        }
    }
}

/// Counts, for each target of a block, the query's masks that have its bit.
struct Count<'a> {
    masks: &'a [Mask],
    places: &'a [u32],
    query: &'a [(usize, f32)],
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
                for (mask, &(place, _)) in masks.iter_mut().zip(eight) {
                    *mask = S::as_simd_u32s(&self.masks[self.places[place] as usize].0).0[part];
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
