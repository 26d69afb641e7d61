//! Each tree's partial tree kernel value with itself.
//!
//! Only a tree's distinct subtrees are compared, each pair once, and weighed by how often they occur.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Constants, PartialTreeKernel};
use crate::examples::Trees;
use crate::float::LARGEST_DOUBLE;
use crate::forest::{Forest, NodeId};
use crate::kernel::number::{Number, Wide};
use crate::kernel::tree::groups::{Reached, map};
use crate::progress::Monitor;
use crate::{Result, ensure};

/// The children that one tree's distinct subtrees of one label may have between them. Time and
/// memory grow with the square of this.
const MAX_CHILDREN: usize = 10_000;
/// Trees whose subtrees are numbered together.
const PIECE: usize = 1024;

/// `K(t, t)` for each tree of the column; 0 where there is none.
pub fn of(kernel: &PartialTreeKernel, trees: &Trees, monitor: &Monitor) -> Result<Vec<Wide>> {
    let piece = |roots: &[Option<NodeId>]| {
        let reached = Reached::new(&trees.forest, roots.iter().copied(), true);
        let mut tree = Tree::new(&trees.forest, &reached);
        let mut known = vec![None; reached.nodes.len()];
        let (constants, mut table) = (kernel.constants::<f64>(), Vec::new());
        let of = |&root: &u32| {
            let Some(known) = known.get_mut(root as usize) else { return Ok(Wide::ZERO) };
            if let Some(value) = *known {
                return Ok(value);
            }
            tree.load(root)?;
            let value = tree.with_itself(constants, &mut table, monitor)?;
            Ok(*known.insert(if value < LARGEST_DOUBLE {
                Wide::from_f64(value)
            } else {
                tree.with_itself(kernel.constants(), &mut Vec::new(), monitor)?
            }))
        };
        reached.roots.iter().map(of).collect::<Result<Vec<_>>>()
    };
    Ok(trees.roots.par_chunks(PIECE).map(piece).collect::<Result<Vec<_>>>()?.concat())
}

/// What the tree at hand makes of a node.
#[derive(Clone, Copy, Default)]
struct Node {
    /// Numbered within the piece.
    label: u32,
    /// Its number among the tree's nodes of that label, which come children first.
    rank: u32,
    /// Where its Δ with those of them up to itself start in the table.
    row: u32,
    /// How often the tree holds it.
    count: u32,
}

/// The tree's nodes of one label, and their number of children.
#[derive(Clone, Default)]
struct Kin {
    nodes: Vec<u32>,
    children: usize,
}

/// One tree of a piece at a time.
struct Tree<'r> {
    reached: &'r Reached,
    nodes: Vec<Node>,
    labels: Vec<Kin>,
    /// Its distinct nodes, children first.
    order: Vec<u32>,
    pairs: usize,
}

impl<'r> Tree<'r> {
    fn new(forest: &Forest, reached: &'r Reached) -> Self {
        let mut numbers: FxHashMap<_, u32> = map(reached.nodes.len() / 4);
        let node = |&node| {
            let fresh = numbers.len() as u32;
            Node {
                label: *numbers.entry(forest.symbol_of(node)).or_insert(fresh),
                ..Node::default()
            }
        };
        let nodes = reached.nodes.iter().map(node).collect();
        let labels = vec![Kin::default(); numbers.len()];
        Self { reached, nodes, labels, order: Vec::new(), pairs: 0 }
    }

    fn load(&mut self, root: u32) -> Result<()> {
        for node in self.order.drain(..) {
            let Node { label, count, .. } = &mut self.nodes[node as usize];
            let Kin { nodes, children } = &mut self.labels[*label as usize];
            nodes.clear();
            (*count, *children) = (0, 0);
        }
        self.pairs = 0;
        self.visit(root)
    }

    fn visit(&mut self, index: u32) -> Result<()> {
        let children = self.reached.children.get(index as usize);
        children.iter().try_for_each(|&(_, child)| self.visit(child))?;
        let node = &mut self.nodes[index as usize];
        node.count += 1;
        if node.count == 1 {
            let kin = &mut self.labels[node.label as usize];
            (node.rank, node.row) = (kin.nodes.len() as u32, self.pairs as u32);
            kin.nodes.push(index);
            kin.children += children.len();
            self.pairs += kin.nodes.len();
            self.order.push(index);
            ensure!(
                kin.children <= MAX_CHILDREN,
                Input,
                "a tree is too large for the partial tree kernel: its distinct subtrees of one \
                 label have over {MAX_CHILDREN} children between them"
            );
        }
        Ok(())
    }

    fn with_itself<N: Number>(
        &self,
        Constants { decay, node_decay, start, missing }: Constants<N>,
        table: &mut Vec<N>,
        monitor: &Monitor,
    ) -> Result<N> {
        let (zero, one) = (N::default(), N::from_f64(1.0));
        let (mut total, mut earlier) = (zero, Vec::new());
        table.clear();
        for &a in &self.order {
            monitor.check()?;
            let (own, below) = (self.nodes[a as usize], self.reached.children.get(a as usize));
            for &b in &self.labels[own.label as usize].nodes[..=own.rank as usize] {
                let others = self.reached.children.get(b as usize);
                let delta = |x: u32, y: u32| {
                    let (x, y) = (&self.nodes[x as usize], &self.nodes[y as usize]);
                    let at = x.row.max(y.row) + x.rank.min(y.rank);
                    if x.label == y.label { table[at as usize] } else { zero }
                };
                let mut sum = zero;
                if let ([(_, only)], many) | (many, [(_, only)]) = (below, others) {
                    sum = many.iter().fold(sum, |sum, &(_, child)| sum + delta(*only, child));
                } else {
                    earlier.clear();
                    earlier.resize(others.len(), zero);
                    for &(_, x) in below {
                        let mut left = zero;
                        for (&(_, y), earlier) in others.iter().zip(&mut earlier) {
                            let end = delta(x, y) * (one + *earlier);
                            *earlier = decay * *earlier + left;
                            (sum, left) = (sum + end, decay * left + end);
                        }
                    }
                }
                let value = start + node_decay * sum;
                let times = f64::from(own.count) * f64::from(self.nodes[b as usize].count);
                total = total + N::from_f64(if a == b { times } else { 2.0 * times }) * value;
                table.push(value + missing);
            }
        }
        Ok(total)
    }
}
