//! A string, or none, for each of many rows, with each distinct string stored once.
//!
//! Feature templates are built from these. An attribute of tokens or nodes is interned once, and
//! gathering, choosing and joining then move only numbers.

use std::iter::successors;
use std::sync::Arc;

use crate::table::Table;
use crate::{Result, ensure};

const ABSENT: u32 = u32::MAX;
/// A prime, since addresses are multiples of 16.
const RECENT: usize = 509;
const OUT_OF_RANGE: &str = "a row is out of range";

#[derive(Clone, Debug, Default)]
pub struct Strings {
    /// It may hold strings that no row has.
    table: Arc<Table<u8>>,
    codes: Vec<u32>,
}

impl Strings {
    pub fn repeated(text: Option<&str>, len: usize) -> Self {
        let mut table = Table::default();
        let code = text.map_or(ABSENT, |text| table.intern(text.as_bytes()));
        Self { table: Arc::new(table), codes: vec![code; len] }
    }

    /// From `rows`, in which `text` finds each one's string. Rows of one `address` are the same.
    pub fn read<T, E>(
        rows: impl Iterator<Item = Result<T, E>>,
        address: impl Fn(&T) -> usize,
        text: impl Fn(&T) -> Result<Option<&str>, E>,
    ) -> Result<Self, E> {
        let mut table = Table::default();
        // A recent row is kept, so that no other can come to have its address.
        let mut recent: [Option<(T, u32)>; RECENT] = [const { None }; RECENT];
        let code = |row: Result<T, E>| {
            let row = row?;
            let slot = &mut recent[address(&row) % RECENT];
            if let Some((_, code)) = slot.as_ref().filter(|(old, _)| address(old) == address(&row))
            {
                return Ok(*code);
            }
            let code = text(&row)?.map_or(ABSENT, |text| table.intern(text.as_bytes()));
            *slot = Some((row, code));
            Ok(code)
        };
        let codes = rows.map(code).collect::<Result<_, E>>()?;
        Ok(Self { table: Arc::new(table), codes })
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.codes.is_empty()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<&[u8]>> {
        self.codes.iter().map(|&code| (code != ABSENT).then(|| self.table.get(code)))
    }

    /// Gives `of` each row's string, but calls it only once for each that is distinct.
    pub fn converted<T: Clone>(
        &self,
        mut of: impl FnMut(&[u8]) -> T,
    ) -> impl Iterator<Item = Option<T>> {
        let mut known = vec![None; self.table.len()];
        self.codes.iter().map(move |&code| {
            let slot = known.get_mut(code as usize)?;
            Some(slot.get_or_insert_with(|| of(self.table.get(code))).clone())
        })
    }

    /// The given rows, in their order.
    pub fn at(&self, rows: impl Iterator<Item = usize> + Clone) -> Result<Self> {
        ensure!(rows.clone().all(|row| row < self.len()), Input, "{OUT_OF_RANGE}");
        Ok(Self { table: self.table.clone(), codes: rows.map(|row| self.codes[row]).collect() })
    }

    /// Replaces each distinct string by what `of` makes of it.
    pub fn map<S: AsRef<[u8]>>(&self, mut of: impl FnMut(&[u8]) -> Option<S>) -> Self {
        let mut table = Table::default();
        let codes = self.converted(|text| of(text).map(|new| table.intern(new.as_ref())));
        let codes = codes.map(|code| code.flatten().unwrap_or(ABSENT)).collect();
        Self { table: Arc::new(table), codes }
    }

    /// Its own rows where `keep` is true, and those of `other` elsewhere.
    pub fn choose(&self, keep: &[bool], other: &Self) -> Result<Self> {
        check_lengths([self.len(), keep.len(), other.len()])?;
        let (mut table, mut known) = (self.table.clone(), vec![None; other.table.len()]);
        let mut adopted = |text: &[u8]| {
            table.find(text).unwrap_or_else(|| Arc::make_mut(&mut table).intern(text))
        };
        let code =
            |((&own, &keep), &theirs): ((_, &bool), &u32)| match known.get_mut(theirs as usize) {
                _ if keep => own,
                Some(slot) => *slot.get_or_insert_with(|| adopted(other.table.get(theirs))),
                None => ABSENT,
            };
        let codes = self.codes.iter().zip(keep).zip(&other.codes).map(code).collect();
        Ok(Self { table, codes })
    }

    /// Whether each row is the same in both, be it absent.
    pub fn equals(&self, other: &Self) -> Result<Vec<bool>> {
        check_lengths([self.len(), other.len()])?;
        let theirs = other.converted(|text| self.table.find(text));
        let same = |(&own, theirs): (&u32, Option<_>)| theirs.unwrap_or(Some(ABSENT)) == Some(own);
        Ok(self.codes.iter().zip(theirs).map(same).collect())
    }

    /// Each row's strings with `separator` between them. It is absent where one of them is.
    pub fn join(parts: &[&Self], separator: &str) -> Result<Self> {
        if let [only] = parts {
            return Ok(Self::clone(only));
        }
        check_lengths(parts.iter().map(|part| part.len()))?;
        let len = parts.first().map_or(0, |part| part.len());
        let codes = |row, key: &mut Vec<_>| key.extend(parts.iter().map(|part| part.codes[row]));
        Ok(Self::joined(len, codes, |place, code| parts[place].table.get(code), separator))
    }

    /// Takes its rows as the nodes of trees, and joins those from each of `starts` towards the root.
    pub fn paths(
        &self,
        parents: &[usize],
        starts: &[usize],
        lengths: &[usize],
        style: PathStyle,
    ) -> Result<Self> {
        check_lengths([self.len(), parents.len()])?;
        check_lengths([starts.len(), lengths.len()])?;
        let in_range = [parents, starts].iter().all(|rows| rows.iter().all(|&at| at < self.len()));
        ensure!(in_range && lengths.iter().all(|&n| n <= self.len()), Input, "{OUT_OF_RANGE}");
        let codes = |row: usize, key: &mut Vec<_>| {
            let nodes = successors(Some(starts[row]), |&node| Some(parents[node]));
            key.extend(nodes.take(lengths[row]).map(|node| self.codes[node]));
            if style.downward {
                key.reverse();
            }
            if style.compressed {
                key.dedup();
            }
        };
        Ok(Self::joined(starts.len(), codes, |_, code| self.table.get(code), style.separator))
    }

    /// Spells each distinct list of `codes` once.
    fn joined<'a>(
        len: usize,
        codes: impl Fn(usize, &mut Vec<u32>),
        string: impl Fn(usize, u32) -> &'a [u8],
        separator: &str,
    ) -> Self {
        let (mut table, mut combinations) = (Table::default(), Table::default());
        let (mut known, mut key, mut text) = (Vec::new(), Vec::new(), Vec::new());
        let code = |row: usize| {
            key.clear();
            codes(row, &mut key);
            if key.contains(&ABSENT) {
                return ABSENT;
            }
            let combination = combinations.intern(&key) as usize;
            if combination == known.len() {
                text.clear();
                for (place, &code) in key.iter().enumerate() {
                    text.extend(if place > 0 { separator.as_bytes() } else { &[] });
                    text.extend(string(place, code));
                }
                known.push(table.intern(&text));
            }
            known[combination]
        };
        let codes = (0..len).map(code).collect();
        Self { table: Arc::new(table), codes }
    }
}

#[derive(Clone, Copy)]
pub struct PathStyle<'a> {
    pub separator: &'a str,
    pub downward: bool,
    /// A run of one string counts once.
    pub compressed: bool,
}

pub fn check_lengths(lengths: impl IntoIterator<Item = usize>) -> Result<()> {
    let mut lengths = lengths.into_iter();
    let first = lengths.next();
    ensure!(lengths.all(|len| Some(len) == first), Input, "these must have as many rows each");
    Ok(())
}
