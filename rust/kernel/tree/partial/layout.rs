//! Targets' nodes by label, laid out so that their children line up across vector lanes.
//!
//! A label's nodes are sorted by their number of children, most first, and cut into *blocks* of
//! `LANES`. A block has one vector of *cells* for each position of a child in its first node.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::examples::Trees;
use crate::kernel::Side;
use crate::kernel::tree::groups::{Ascent, Link, NONE, Reached, map};
use crate::kernel::tree::scores::LANES;
use crate::table::Lists;

/// The nodes of one label.
pub struct Group {
    pub first: usize,
    pub size: usize,
    pub cells: usize,
    /// Its list in `Layout::widths`.
    pub number: usize,
}

/// A parent, one of its cells and the child there, each counted within its group.
#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub parent: u32,
    pub cell: u32,
    pub child: u32,
}

pub struct Layout {
    pub groups: FxHashMap<u32, Group>,
    /// For each group: each block's number of positions.
    pub widths: Lists<u32>,
    /// The position in a link is always 0.
    pub links: FxHashMap<Link, u32>,
    /// For each link. One parent's edges are in the order of its children.
    pub edges: Lists<Edge>,
    pub ascent: Ascent,
}

impl Layout {
    /// `translation` turns this forest's labels into those of the queries' forest.
    pub fn new(
        reached: &Reached,
        side: &Side<Trees>,
        rows: &[usize],
        translation: Option<&[Option<u32>]>,
    ) -> Self {
        let label = |&node| {
            let own = side.column.forest.symbol_of(node).0;
            translation.map_or(own, |labels| labels[own as usize].unwrap_or(NONE))
        };
        let labels: Vec<u32> = reached.nodes.iter().map(label).collect();
        let count = labels.len();
        let key =
            |node| (labels[node], Reverse(reached.children.get(node).len() as u32), node as u32);
        let mut order: Vec<_> = (0..count).map(key).collect();
        order.sort_unstable();

        let (mut groups, mut widths) = (map(count / 4), Lists::default());
        let (mut slots, mut places, mut cells) = (vec![0; count], vec![0; count], vec![0; count]);
        let mut first = 0;
        for nodes in order.chunk_by(|a, b| a.0 == b.0) {
            let mut group = Group { first, size: nodes.len(), cells: 0, number: widths.len() };
            for (block, nodes) in nodes.chunks(LANES).enumerate() {
                for (lane, &(.., node)) in nodes.iter().enumerate() {
                    let place = block * LANES + lane;
                    slots[node as usize] = (first + place) as u32;
                    places[node as usize] = place as u32;
                    cells[node as usize] = (group.cells + lane) as u32;
                }
                let (_, Reverse(width), _) = nodes[0];
                widths.items.push(width);
                group.cells += LANES * width as usize;
            }
            widths.push([]);
            first += nodes.len();
            groups.insert(nodes[0].0, group);
        }

        let (mut links, mut edges) = (map(count / 2), Vec::new());
        for &(label, _, node) in order.iter().filter(|node| node.0 != NONE) {
            for &(position, child) in reached.children.get(node as usize) {
                let (node, child) = (node as usize, child as usize);
                if labels[child] != NONE {
                    let fresh = links.len() as u32;
                    let link = *links.entry((label, 0, labels[child])).or_insert(fresh);
                    let cell = cells[node] + position * LANES as u32;
                    edges.push((link, Edge { parent: places[node], cell, child: places[child] }));
                }
            }
        }
        let edges = Lists::grouped(links.len(), &edges);
        Self {
            groups,
            widths,
            links,
            edges,
            ascent: Ascent::new(reached, &slots, rows, side.scales),
        }
    }
}
