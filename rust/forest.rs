//! Trees, with each distinct subtree stored once.
//!
//! A node is a production and its children. A production is a label and its children's labels; a
//! leaf's production is its label alone. Children always have smaller ids than their parents.

use crate::table::{Lists, Table};
use crate::{Result, ensure};

/// Bounds every recursion over a tree.
pub const MAX_DEPTH: usize = 2_000;
/// Counted as written out, without sharing.
pub const MAX_NODES: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Production(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub u32);

#[derive(Clone, Debug, Default)]
pub struct Forest {
    pub(crate) symbols: Table<u8>,
    pub(crate) productions: Table<u32>,
    pub(crate) nodes: Table<u32>,
    labels: Vec<Symbol>,
    key: Vec<u32>,
}

impl Forest {
    pub fn symbol(&mut self, text: &[u8]) -> Symbol {
        Symbol(self.symbols.intern(text))
    }

    /// The one node with this label and these children.
    pub fn node(&mut self, label: Symbol, children: &[NodeId]) -> NodeId {
        self.key.clear();
        self.key.push(label.0);
        self.key.extend(children.iter().map(|child| self.labels[child.0 as usize].0));
        self.key[0] = self.productions.intern(&self.key);
        for (slot, child) in self.key[1..].iter_mut().zip(children) {
            *slot = child.0;
        }
        let node = self.nodes.intern(&self.key);
        if node as usize == self.labels.len() {
            self.labels.push(label);
        }
        NodeId(node)
    }

    /// Every node, children before parents.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.labels.len() as u32).map(NodeId)
    }

    pub fn label(&self, node: NodeId) -> &[u8] {
        self.symbols.get(self.labels[node.0 as usize].0)
    }

    #[inline(always)]
    pub fn symbol_of(&self, node: NodeId) -> Symbol {
        self.labels[node.0 as usize]
    }

    #[inline(always)]
    pub fn production(&self, node: NodeId) -> Production {
        Production(self.nodes.get(node.0)[0])
    }

    #[inline(always)]
    pub fn children(&self, node: NodeId) -> impl ExactSizeIterator<Item = NodeId> + Clone {
        self.nodes.get(node.0)[1..].iter().map(|&child| NodeId(child))
    }

    #[inline(always)]
    pub fn is_leaf(&self, node: NodeId) -> bool {
        self.nodes.lists.range(node.0 as usize).len() == 1
    }

    /// Copies the trees at `roots` from another forest, and returns their roots here.
    pub fn import(&mut self, other: &Self, roots: &[Option<NodeId>]) -> Vec<Option<NodeId>> {
        let mut needed = vec![false; other.labels.len()];
        for root in roots.iter().flatten() {
            needed[root.0 as usize] = true;
        }
        for node in (0..needed.len()).rev() {
            if needed[node] {
                for child in other.children(NodeId(node as u32)) {
                    needed[child.0 as usize] = true;
                }
            }
        }
        let mut symbols = vec![None; other.symbols.len()];
        let mut copies = vec![NodeId(0); needed.len()];
        let mut children = Vec::new();
        for node in other.nodes().filter(|node| needed[node.0 as usize]) {
            let label = *symbols[other.labels[node.0 as usize].0 as usize]
                .get_or_insert_with(|| self.symbol(other.label(node)));
            children.clear();
            children.extend(other.children(node).map(|child| copies[child.0 as usize]));
            copies[node.0 as usize] = self.node(label, &children);
        }
        roots.iter().map(|root| root.map(|root| copies[root.0 as usize])).collect()
    }

    /// For each label of `other`, the same label here, if there is one.
    pub fn find_symbols(&self, other: &Self) -> Vec<Option<u32>> {
        other.symbols.lists.iter().map(|text| self.symbols.find(text)).collect()
    }

    /// For each production of `other`, the same production here, if there is one.
    pub fn find_productions(&self, other: &Self) -> Vec<Option<u32>> {
        let symbols = self.find_symbols(other);
        let mut key = Vec::new();
        let find = |labels: &[u32]| {
            key.clear();
            for &label in labels {
                key.push(symbols[label as usize]?);
            }
            self.productions.find(&key)
        };
        other.productions.lists.iter().map(find).collect()
    }

    /// For each node of `other`, the same subtree here, if there is one.
    pub fn find_nodes(&self, other: &Self) -> Vec<Option<u32>> {
        let productions = self.find_productions(other);
        let mut found: Vec<Option<u32>> = Vec::with_capacity(other.labels.len());
        let mut key = Vec::new();
        for node in other.nodes() {
            let mut find = || {
                key.clear();
                key.push(productions[other.production(node).0 as usize]?);
                for child in other.children(node) {
                    key.push(found[child.0 as usize]?);
                }
                self.nodes.find(&key)
            };
            let same = find();
            found.push(same);
        }
        found
    }

    /// Each node as its label followed by its children.
    pub(crate) fn saved_nodes(&self) -> Lists<u32> {
        let mut lists = Lists::default();
        for (node, label) in self.nodes().zip(&self.labels) {
            lists.push([label.0].into_iter().chain(self.children(node).map(|child| child.0)));
        }
        lists
    }

    /// Undoes `saved_nodes`, checking every index and both limits.
    pub(crate) fn from_saved(symbols: &Lists<u8>, nodes: &Lists<u32>) -> Result<Self> {
        let mut forest = Self { symbols: Table::from_saved(symbols)?, ..Self::default() };
        let mut extents: Vec<(usize, usize)> = Vec::with_capacity(nodes.len());
        let mut children = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            let known = node.split_first().is_some_and(|(&label, children)| {
                (label as usize) < symbols.len() && children.iter().all(|&c| (c as usize) < index)
            });
            ensure!(known, Model, "a tree node points outside its forest");
            let below = node[1..].iter().map(|&child| extents[child as usize]);
            let (depth, size) = below.fold((0, 1), |(d, s), c| (d.max(c.0 + 1), s + c.1));
            ensure!(depth <= MAX_DEPTH && size <= MAX_NODES, Model, "a tree is too large");
            extents.push((depth, size));
            children.clear();
            children.extend(node[1..].iter().map(|&child| NodeId(child)));
            let id = forest.node(Symbol(node[0]), &children);
            ensure!(id.0 as usize == index, Model, "a forest holds the same node twice");
        }
        Ok(forest)
    }
}
