//! Each tree's kernel value with itself.
//!
//! For a root r with children c₁ … cₙ,
//!
//! ```text
//! K(r, r) = Δ(r, r) + 2 Σ Δ(r, b) + Σᵢ K(cᵢ, cᵢ) + 2 Σᵢ<ⱼ K(cᵢ, cⱼ)      (b below r)
//! ```
//!
//! `K(c, c)` is remembered for each distinct subtree, so a candidate pays only for its new nodes.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::TreeKernel;
use crate::Result;
use crate::examples::Trees;
use crate::forest::{Forest, NodeId};
use crate::kernel::number::{Number, Wide};
use crate::progress::Monitor;

#[derive(Clone, Copy)]
struct Summary {
    /// Nodes match only if these are equal.
    group: u32,
    /// One bit for the group of each node in the subtree; 0 for a leaf that does not count.
    signature: u128,
    is_inner: bool,
    /// Δ of the node with itself.
    own: Wide,
}

#[inline(always)]
fn bit(group: u32) -> u128 {
    1 << (group.wrapping_mul(0x9e37_79b9) >> 25)
}

pub struct Norms<'f> {
    forest: &'f Forest,
    decay: Wide,
    nodes: Vec<Summary>,
}

impl<'f> Norms<'f> {
    pub fn new(forest: &'f Forest, kernel: &TreeKernel) -> Self {
        let decay = Wide::from_f64(kernel.decay);
        let mut nodes: Vec<Summary> = Vec::with_capacity(forest.nodes().len());
        for node in forest.nodes() {
            let group = kernel.group(forest, node);
            let is_inner = !forest.is_leaf(node);
            let signature = if is_inner || kernel.leaves { bit(group) } else { 0 };
            let mut summary = Summary { group, signature, is_inner, own: decay };
            for child in forest.children(node).map(|child| &nodes[child.0 as usize]) {
                summary.signature |= child.signature;
                if child.is_inner {
                    let factor = if kernel.subsets { Wide::ONE + child.own } else { child.own };
                    summary.own = summary.own * factor;
                }
            }
            nodes.push(summary);
        }
        Self { forest, decay, nodes }
    }

    /// `K(t, t)` for each tree of the column; 0 where there is none.
    pub fn of(&self, trees: &Trees, monitor: &Monitor) -> Result<Vec<Wide>> {
        let piece = |roots: &[Option<NodeId>]| {
            let mut known =
                FxHashMap::with_capacity_and_hasher(2 * roots.len(), Default::default());
            let of = |root: &Option<NodeId>| {
                root.map_or(Ok(Wide::ZERO), |root| self.with_itself(root, &mut known, monitor))
            };
            roots.iter().map(of).collect::<Result<Vec<_>>>()
        };
        Ok(trees.roots.par_chunks(2048).map(piece).collect::<Result<Vec<_>>>()?.concat())
    }

    #[inline(always)]
    fn summary(&self, node: NodeId) -> &Summary {
        &self.nodes[node.0 as usize]
    }

    fn with_itself(
        &self,
        root: NodeId,
        known: &mut FxHashMap<NodeId, Wide>,
        monitor: &Monitor,
    ) -> Result<Wide> {
        if self.summary(root).signature == 0 {
            return Ok(Wide::ZERO);
        }
        if let Some(&value) = known.get(&root) {
            return Ok(value);
        }
        let (mut same, mut across) = (self.summary(root).own, Wide::ZERO);
        let mut children = self.forest.children(root);
        while let Some(child) = children.next() {
            same = same + self.with_itself(child, known, monitor)?;
            self.add_node_with_tree(root, child, &mut across);
            for later in children.clone() {
                // The tree with fewer kinds of node leads: it asks fewer questions of the other.
                let kinds = |node| self.summary(node).signature.count_ones();
                let (a, b) =
                    if kinds(child) <= kinds(later) { (child, later) } else { (later, child) };
                self.add_tree_with_tree(a, b, &mut across, monitor)?;
            }
        }
        let value = same + across + across;
        known.insert(root, value);
        Ok(value)
    }

    fn add_tree_with_tree(
        &self,
        a: NodeId,
        b: NodeId,
        sum: &mut Wide,
        monitor: &Monitor,
    ) -> Result<()> {
        if self.summary(a).signature & self.summary(b).signature != 0 {
            monitor.check()?;
            self.add_node_with_tree(a, b, sum);
            for child in self.forest.children(a) {
                self.add_tree_with_tree(child, b, sum, monitor)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_node_with_tree(&self, node: NodeId, tree: NodeId, sum: &mut Wide) {
        if self.summary(tree).signature & bit(self.summary(node).group) != 0 {
            self.add_matches(node, tree, sum);
        }
    }

    fn add_matches(&self, node: NodeId, tree: NodeId, sum: &mut Wide) {
        if self.summary(tree).group == self.summary(node).group {
            *sum = *sum + self.delta(node, tree);
        }
        for child in self.forest.children(tree) {
            self.add_node_with_tree(node, child, sum);
        }
    }

    /// Δ of two nodes of one group.
    fn delta(&self, a: NodeId, b: NodeId) -> Wide {
        if a == b {
            return self.summary(a).own;
        }
        let pairs = self.forest.children(a).zip(self.forest.children(b));
        pairs.fold(self.decay, |product, (a, b)| {
            let matched = self.summary(a).group == self.summary(b).group;
            if matched && self.summary(a).is_inner {
                product * (Wide::ONE + self.delta(a, b))
            } else {
                product
            }
        })
    }
}
