//! Lists of lists in flat storage, plain and interned.

use std::hash::{BuildHasher, Hash};

use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxBuildHasher;

use crate::{Result, ensure};

/// Many short lists, end to end.
#[derive(Clone, Debug)]
pub struct Lists<T> {
    pub items: Vec<T>,
    /// List `i` is `items[bounds[i]..bounds[i + 1]]`.
    pub bounds: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }
}

impl<T> Lists<T> {
    /// Checks the two arrays as they come from a file.
    pub fn from_saved(items: Vec<T>, bounds: Vec<u32>) -> Result<Self> {
        let ends = bounds.first() == Some(&0) && bounds.last() == Some(&(items.len() as u32));
        ensure!(ends && bounds.is_sorted(), Model, "an array of offsets is out of order");
        Ok(Self { items, bounds })
    }

    /// Sorts items into `count` lists by their keys, keeping their order within each list.
    pub fn grouped(count: usize, keyed: &[(u32, T)]) -> Self
    where
        T: Copy + Default,
    {
        let mut bounds = vec![0; count + 2];
        for &(key, _) in keyed {
            bounds[key as usize + 2] += 1;
        }
        for key in 2..bounds.len() {
            bounds[key] += bounds[key - 1];
        }
        let mut items = vec![T::default(); keyed.len()];
        for &(key, item) in keyed {
            let next = &mut bounds[key as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        bounds.pop();
        Self { items, bounds }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline(always)]
    pub fn range(&self, index: usize) -> std::ops::Range<usize> {
        self.bounds[index] as usize..self.bounds[index + 1] as usize
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &[T] {
        &self.items[self.range(index)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        (0..self.len()).map(|index| self.get(index))
    }

    #[inline]
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.bounds.push(u32::try_from(self.items.len()).expect("fewer than 2^32 items"));
    }
}

/// Distinct lists, numbered in the order in which they were first seen.
#[derive(Clone, Debug)]
pub struct Table<T> {
    pub lists: Lists<T>,
    /// Numbers with their hashes, so that growing the index reads no list again.
    index: HashTable<(u32, u32)>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { lists: Lists::default(), index: HashTable::new() }
    }
}

#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<T: Copy + Eq + Hash> Table<T> {
    pub fn from_saved(lists: &Lists<T>) -> Result<Self> {
        let mut table = Self::default();
        table.index.reserve(lists.len(), |entry| spread(entry.1));
        for list in lists.iter() {
            table.intern(list);
        }
        ensure!(table.len() == lists.len(), Model, "a table holds the same entry twice");
        Ok(table)
    }

    pub fn len(&self) -> usize {
        self.lists.len()
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> &[T] {
        self.lists.get(number as usize)
    }

    #[inline]
    pub fn find(&self, list: &[T]) -> Option<u32> {
        let hash = FxBuildHasher.hash_one(list) as u32;
        let same = |entry: &(u32, u32)| entry.1 == hash && self.get(entry.0).iter().eq(list);
        self.index.find(spread(hash), same).map(|entry| entry.0)
    }

    #[inline]
    pub fn intern(&mut self, list: &[T]) -> u32 {
        let hash = FxBuildHasher.hash_one(list) as u32;
        let lists = &mut self.lists;
        let same =
            |entry: &(u32, u32)| entry.1 == hash && lists.get(entry.0 as usize).iter().eq(list);
        match self.index.entry(spread(hash), same, |entry| spread(entry.1)) {
            Entry::Occupied(entry) => entry.get().0,
            Entry::Vacant(entry) => {
                let number = lists.len() as u32;
                entry.insert((number, hash));
                lists.push(list.iter().copied());
                number
            }
        }
    }
}
