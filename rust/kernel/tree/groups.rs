//! The distinct nodes of a set of trees, and targets' nodes laid out by group.

use rustc_hash::FxHashMap;

use super::TreeKernel;
use crate::examples::Trees;
use crate::forest::{Forest, NodeId};
use crate::kernel::number::Wide;
use crate::table::Lists;

pub const NONE: u32 = u32::MAX;

/// A parent's group, a position among its children, and that child's group.
pub type Link = (u32, u32, u32);

pub fn map<K, V>(capacity: usize) -> FxHashMap<K, V> {
    FxHashMap::with_capacity_and_hasher(capacity, Default::default())
}

/// The distinct inner nodes of some trees, children first.
pub struct Reached {
    pub nodes: Vec<NodeId>,
    /// For each node: the position and the index here of each inner child.
    pub children: Lists<(u32, u32)>,
    /// For each tree: the index here of its root.
    pub roots: Vec<u32>,
}

impl Reached {
    pub fn new(trees: &Trees, rows: impl ExactSizeIterator<Item = usize>) -> Self {
        let mut reached = Self { nodes: Vec::new(), children: Lists::default(), roots: Vec::new() };
        let (mut seen, mut stack) = (map(8 * rows.len() + 256), Vec::new());
        for root in rows.map(|row| trees.roots[row]) {
            let root = root.filter(|&root| !trees.forest.is_leaf(root));
            let index = root.map(|root| reached.visit(&trees.forest, root, &mut seen, &mut stack));
            reached.roots.push(index.unwrap_or(NONE));
        }
        reached
    }

    fn visit(
        &mut self,
        forest: &Forest,
        node: NodeId,
        seen: &mut FxHashMap<NodeId, u32>,
        stack: &mut Vec<(u32, u32)>,
    ) -> u32 {
        if let Some(&index) = seen.get(&node) {
            return index;
        }
        let first = stack.len();
        for (position, child) in (0..).zip(forest.children(node)) {
            if !forest.is_leaf(child) {
                let index = self.visit(forest, child, seen, stack);
                stack.push((position, index));
            }
        }
        let index = self.nodes.len() as u32;
        self.nodes.push(node);
        self.children.push(stack.drain(first..));
        seen.insert(node, index);
        index
    }
}

/// Target trees, with their nodes in *slots* that are consecutive within a group.
pub struct Targets {
    /// The first slot and the size of each group.
    pub groups: FxHashMap<u32, (u32, u32)>,
    pub links: FxHashMap<Link, u32>,
    /// For each link: the parents and children that it joins, counted within their groups.
    pub edges: Lists<(u32, u32)>,
    /// The slots of each parent and child, in an order that finishes children first.
    pub ascent: Vec<(u32, u32)>,
    pub roots: Vec<(u32, Wide)>,
    pub slots: usize,
}

impl Targets {
    /// `translation` turns this forest's groups into those of the queries' forest.
    pub fn new(
        kernel: &TreeKernel,
        trees: &Trees,
        rows: &[usize],
        scales: &[Wide],
        translation: Option<&[Option<u32>]>,
    ) -> Self {
        let reached = Reached::new(trees, rows.iter().copied());
        let mut groups: FxHashMap<u32, (u32, u32)> = map(reached.nodes.len() / 4);
        let place = |&node: &NodeId| {
            let own = kernel.group(&trees.forest, node);
            let group = translation.map_or(own, |groups| groups[own as usize].unwrap_or(NONE));
            let size = &mut groups.entry(group).or_default().1;
            *size += 1;
            (group, *size - 1)
        };
        let places: Vec<(u32, u32)> = reached.nodes.iter().map(place).collect();
        let mut next = 0;
        for (first, size) in groups.values_mut() {
            *first = next;
            next += *size;
        }
        let slots: Vec<u32> = places.iter().map(|(group, at)| groups[group].0 + at).collect();

        let count = reached.children.items.len();
        let mut links = map(count / 4);
        let (mut edges, mut ascent) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (node, &(group, at)) in places.iter().enumerate() {
            for &(position, child) in reached.children.get(node) {
                ascent.push((slots[node], slots[child as usize]));
                let (child_group, child_at) = places[child as usize];
                if group != NONE && child_group != NONE {
                    let fresh = links.len() as u32;
                    let link = *links.entry((group, position, child_group)).or_insert(fresh);
                    edges.push((link, (at, child_at)));
                }
            }
        }
        // A missing tree reads one extra slot, which stays 0.
        let slot = |root: u32| slots.get(root as usize).copied().unwrap_or(next);
        let roots = reached.roots.iter().zip(rows).map(|(&root, &row)| (slot(root), scales[row]));
        Self {
            groups,
            edges: Lists::grouped(links.len(), &edges),
            links,
            ascent,
            roots: roots.collect(),
            slots: next as usize + 1,
        }
    }
}
