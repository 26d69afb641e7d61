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

/// The distinct nodes of some trees, children first.
pub struct Reached {
    pub nodes: Vec<NodeId>,
    /// For each node: the position and the index here of each child that is here.
    pub children: Lists<(u32, u32)>,
    /// For each tree: the index here of its root.
    pub roots: Vec<u32>,
    /// Whether leaves are here, or only inner nodes.
    leaves: bool,
}

impl Reached {
    pub fn new(
        forest: &Forest,
        roots: impl ExactSizeIterator<Item = Option<NodeId>>,
        leaves: bool,
    ) -> Self {
        let mut reached =
            Self { nodes: Vec::new(), children: Lists::default(), roots: Vec::new(), leaves };
        let (mut seen, mut stack) = (map(8 * roots.len() + 256), Vec::new());
        for root in roots {
            let root = root.filter(|&root| leaves || !forest.is_leaf(root));
            let index = root.map(|root| reached.visit(forest, root, &mut seen, &mut stack));
            reached.roots.push(index.unwrap_or(NONE));
        }
        reached
    }

    #[inline(always)]
    pub fn is_inner(&self, forest: &Forest, index: u32) -> bool {
        !self.leaves || !forest.is_leaf(self.nodes[index as usize])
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
            if self.leaves || !forest.is_leaf(child) {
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

/// How the scores of nodes, each in its *slot*, add up to those of trees.
pub struct Ascent {
    /// The slots of each parent and child, in an order that finishes children first.
    pub edges: Vec<(u32, u32)>,
    /// Each tree's slot and scale.
    pub roots: Vec<(u32, Wide)>,
    pub slots: usize,
}

impl Ascent {
    pub fn new(reached: &Reached, slots: &[u32], rows: &[usize], scales: &[Wide]) -> Self {
        let mut edges = Vec::with_capacity(reached.children.items.len());
        for (children, &slot) in reached.children.iter().zip(slots) {
            edges.extend(children.iter().map(|&(_, child)| (slot, slots[child as usize])));
        }
        // A missing tree reads one extra slot, which stays 0.
        let slot = |root: u32| slots.get(root as usize).copied().unwrap_or(slots.len() as u32);
        let roots = reached.roots.iter().zip(rows).map(|(&root, &row)| (slot(root), scales[row]));
        Self { edges, roots: roots.collect(), slots: slots.len() + 1 }
    }
}

/// Target trees, with their nodes in *slots* that are consecutive within a group.
pub struct Targets {
    /// The first slot and the size of each group.
    pub groups: FxHashMap<u32, (u32, u32)>,
    pub links: FxHashMap<Link, u32>,
    /// For each link: the parents and children that it joins, counted within their groups.
    pub edges: Lists<(u32, u32)>,
    pub ascent: Ascent,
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
        let roots = rows.iter().map(|&row| trees.roots[row]);
        let reached = Reached::new(&trees.forest, roots, kernel.leaves);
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
        let mut edges = Vec::with_capacity(count);
        for (node, &(group, at)) in places.iter().enumerate() {
            for &(position, child) in reached.children.get(node) {
                let (child_group, child_at) = places[child as usize];
                if group != NONE && child_group != NONE && reached.is_inner(&trees.forest, child) {
                    let fresh = links.len() as u32;
                    let link = *links.entry((group, position, child_group)).or_insert(fresh);
                    edges.push((link, (at, child_at)));
                }
            }
        }
        let ascent = Ascent::new(&reached, &slots, rows, scales);
        Self { groups, edges: Lists::grouped(links.len(), &edges), links, ascent }
    }
}
