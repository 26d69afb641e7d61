//! The part of a sentence's parse that joins a candidate to its predicate.
//!
//! The whole parse enters the forest once. Each candidate's tree then costs only the new nodes on
//! the two paths up to the lowest common ancestor.

use crate::forest::{Forest, MAX_DEPTH, NodeId, Symbol};
use crate::{Result, ensure};

/// Variations on the argument tree (AST) of Diab, Moschitti and Pighin (2008), the default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    /// Add `-ARG` to the candidate's label and `-PRED` to the predicate's.
    pub marked: bool,
    /// Keep only this many levels of phrases below the candidate.
    pub depth: Option<usize>,
    /// Keep the other children of the nodes on the paths, as leaves.
    pub siblings: bool,
}

/// One sentence's parse, with its nodes in preorder.
pub struct Parse<'f> {
    forest: &'f mut Forest,
    labels: Vec<Symbol>,
    parents: &'f [usize],
    levels: Vec<usize>,
    children: Vec<Vec<usize>>,
    whole: Vec<NodeId>,
}

impl<'f> Parse<'f> {
    /// `parents[0]`, the root's, is ignored. `words` gives each childless node, in order, the unary
    /// chains that hang from it: `[["dog"]]` in a plain tree, `[["FEAT", "Number", "S"], …]` in an
    /// enriched one, and none where the word is absent.
    pub fn new<S: AsRef<str>>(
        forest: &'f mut Forest,
        labels: &[S],
        parents: &'f [usize],
        words: &[Vec<Vec<S>>],
    ) -> Result<Self> {
        let count = labels.len();
        let ordered = parents.len() == count && (1..count).all(|node| parents[node] < node);
        ensure!(ordered, Input, "each node of a parse must come after its parent");
        let mut levels = vec![0; count];
        let mut children = vec![Vec::new(); count];
        for node in 1..count {
            levels[node] = levels[parents[node]] + 1;
            children[parents[node]].push(node);
            ensure!(levels[node] < MAX_DEPTH / 2, Input, "a parse is nested too deeply");
        }
        let tags = children.iter().filter(|below| below.is_empty()).count();
        ensure!(tags == words.len(), Input, "a parse has {tags} tags for {} words", words.len());

        let labels: Vec<_> = labels.iter().map(|label| escaped(forest, label.as_ref())).collect();
        let mut whole = vec![NodeId(0); count];
        let mut words = words.iter().rev();
        let mut below = Vec::new();
        for node in (0..count).rev() {
            below.clear();
            below.extend(children[node].iter().map(|&child| whole[child]));
            if below.is_empty() {
                for chain in words.next().into_iter().flatten() {
                    below.extend(chain.iter().rev().fold(None, |child: Option<NodeId>, label| {
                        let label = escaped(forest, label.as_ref());
                        Some(forest.node(label, child.as_slice()))
                    }));
                }
            }
            whole[node] = forest.node(labels[node], &below);
        }
        Ok(Self { forest, labels, parents, levels, children, whole })
    }

    /// The tree of each candidate. One that covers the predicate gives just the path down to it.
    pub fn join(
        &mut self,
        predicate: usize,
        candidates: &[usize],
        shape: Shape,
    ) -> Result<Vec<NodeId>> {
        let inside = candidates.iter().chain([&predicate]).all(|&node| node < self.labels.len());
        ensure!(inside, Input, "a candidate or its predicate is not a node of the parse");
        // By level: each ancestor of the predicate, and its tree with only the path down.
        let mut spine = vec![(predicate, self.marked(self.whole[predicate], shape, b"-PRED"))];
        while let Some(&(node, tree)) = spine.last().filter(|&&(node, _)| node != 0) {
            let parent = self.parents[node];
            spine.push((parent, self.keeping(parent, &[(node, tree)], shape)));
        }
        spine.reverse();
        let on_spine = |node: usize, level: usize| spine.get(level).is_some_and(|s| s.0 == node);

        let trees = candidates.iter().map(|&candidate| {
            let (mut node, mut level) = (candidate, self.levels[candidate]);
            if on_spine(node, level) {
                return spine[level].1;
            }
            let trimmed = shape.depth.map_or(self.whole[node], |depth| self.trimmed(node, depth));
            let mut tree = self.marked(trimmed, shape, b"-ARG");
            while !on_spine(self.parents[node], level - 1) {
                tree = self.keeping(self.parents[node], &[(node, tree)], shape);
                (node, level) = (self.parents[node], level - 1);
            }
            let mut both = [(node, tree), spine.get(level).copied().unwrap_or((node, tree))];
            both.sort_unstable_by_key(|&(node, _)| node);
            self.keeping(self.parents[node], &both, shape)
        });
        Ok(trees.collect())
    }

    /// `node` over the given trees of some of its children, which are in order.
    fn keeping(&mut self, node: usize, kept: &[(usize, NodeId)], shape: Shape) -> NodeId {
        if !shape.siblings {
            let trees = [kept[0].1, kept[kept.len() - 1].1];
            return self.forest.node(self.labels[node], &trees[..kept.len()]);
        }
        let children = self.children[node].iter().map(|&child| {
            let tree = kept.iter().find(|kept| kept.0 == child).map(|kept| kept.1);
            tree.unwrap_or_else(|| self.forest.node(self.labels[child], &[]))
        });
        let children: Vec<_> = children.collect();
        self.forest.node(self.labels[node], &children)
    }

    fn trimmed(&mut self, node: usize, depth: usize) -> NodeId {
        if self.children[node].is_empty() {
            return self.whole[node];
        }
        let count = if depth == 0 { 0 } else { self.children[node].len() };
        let children: Vec<_> =
            (0..count).map(|child| self.trimmed(self.children[node][child], depth - 1)).collect();
        self.forest.node(self.labels[node], &children)
    }

    fn marked(&mut self, tree: NodeId, shape: Shape, mark: &[u8]) -> NodeId {
        if !shape.marked {
            return tree;
        }
        let label = self.forest.symbol(&[self.forest.label(tree), mark].concat());
        let children: Vec<_> = self.forest.children(tree).collect();
        self.forest.node(label, &children)
    }
}

/// Interns a label in a form that can stand in an SVM-Light-TK file, which has no escapes.
fn escaped(forest: &mut Forest, label: &str) -> Symbol {
    if !label.is_empty() && label.bytes().all(|b| b > b' ' && !b"()|".contains(&b)) {
        return forest.symbol(label.as_bytes());
    }
    let mut label = label.replace('(', "-LRB-").replace(')', "-RRB-").replace(|c| c <= ' ', "_");
    // A bar is a Buckwalter letter, so only the file's own markers are changed.
    for marker in ["|BT|", "|ET|", "|BV|", "|EV|"] {
        label = label.replace(marker, &marker.replace('|', "¦"));
    }
    forest.symbol(if label.is_empty() { b"_" } else { label.as_bytes() })
}
