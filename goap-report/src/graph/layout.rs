//! Where nodes and arrows go.
//!
//! `layout-rs` orders and spaces the boxes of each row. The rows and the arrows are made here,
//! since its test for cycles tries every path, and its curves panic on parallel arrows.

use layout::{
    core::{
        base::Orientation,
        geometry::{Point, Position},
        style::StyleAttr,
    },
    std_shapes::shapes::{Element, ShapeKind},
    topo::{layout::VisualGraph, optimizer::EdgeCrossOptimizer, placer::Placer},
};
use unicode_width::UnicodeWidthStr;

use super::{Edge, Graph, Node, TooLarge};
use crate::text::short;

const MAX_NODES: usize = 150;
const MAX_EDGES: usize = 300;
/// An arrow takes a place in each row that it passes, and the time grows faster than the places.
const MAX_PASSES: usize = 2500;
/// With more passes than this, crossings are left as they are.
const MAX_UNTANGLED_PASSES: usize = 500;
const GAP: Point = Point { x: 16.0, y: 26.0 };

#[derive(Default)]
pub struct Layout {
    /// Those of the nodes, in order, and then those where arrows pass a row.
    pub places: Vec<Place>,
    /// For each edge, its places from the upper node to the lower.
    pub routes: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub middle: Point,
    /// Half the width, and half the height.
    pub reach: Point,
    /// The top and the bottom of its row.
    pub row: (f64, f64),
}

impl Layout {
    pub fn of(graph: &Graph) -> Result<Self, TooLarge> {
        TooLarge::check(graph.nodes.len(), MAX_NODES, "nodes", "SVG")?;
        TooLarge::check(graph.edges.len(), MAX_EDGES, "arrows", "SVG")?;
        let rows = rows(graph);
        let mut boxes: Vec<_> = rows.iter().copied().zip(graph.nodes.iter().map(size)).collect();
        let route = |edge: &Edge| {
            let ((upper, lower), first) = (edge.ends(), boxes.len());
            let passed = rows[upper] + 1..rows[lower];
            boxes.extend(passed.map(|row| (row, Point::splat(1.0))));
            let route: Vec<_> =
                [upper].into_iter().chain(first..boxes.len()).chain([lower]).collect();
            if !edge.label.is_empty() {
                boxes[route[route.len() / 2]].1 = Point::new(width(&edge.label, 6.4), 8.0);
            }
            route
        };
        let routes: Vec<_> = graph.edges.iter().map(route).collect();
        let passes = boxes.len() - rows.len();
        TooLarge::check(passes, MAX_PASSES, "places where an arrow passes a row", "SVG")?;
        if boxes.is_empty() {
            return Ok(Self::default());
        }
        Ok(Self { places: place(&boxes, &routes, passes <= MAX_UNTANGLED_PASSES), routes })
    }
}

/// Each box comes with its row and its size.
fn place(boxes: &[(usize, Point)], routes: &[Vec<usize>], untangles: bool) -> Vec<Place> {
    let mut visual = VisualGraph::new(Orientation::TopToBottom);
    visual.dag.set_validate(false);
    let add = |&(row, size): &(usize, Point)| {
        let (shape, look) = (ShapeKind::new_box(""), StyleAttr::simple());
        let handle = visual.add_node(Element {
            pos: Position::new(Point::zero(), size, Point::zero(), GAP),
            ..Element::create(shape, look, Orientation::TopToBottom, size)
        });
        visual.dag.update_node_rank_level(handle, row, None);
        handle
    };
    let handles: Vec<_> = boxes.iter().map(add).collect();
    for pair in routes.iter().flat_map(|route| route.windows(2)) {
        visual.dag.add_edge(handles[pair[0]], handles[pair[1]]);
    }
    if untangles {
        EdgeCrossOptimizer::new(&mut visual.dag).optimize();
    }
    Placer::new(&mut visual).layout(false);
    let place = |(&handle, &(row, size)): (_, &(usize, Point))| {
        let heights = visual.dag.row(row).iter().map(|&other| visual.pos(other).size(false).y);
        let (middle, half) = (visual.pos(handle).middle(), heights.fold(0.0, f64::max) / 2.0);
        Place { middle, reach: size.scale(0.5), row: (middle.y - half, middle.y + half) }
    };
    handles.iter().zip(boxes).map(place).collect()
}

impl Edge {
    /// The upper node and the lower one.
    fn ends(&self) -> (usize, usize) {
        (self.from.min(self.to), self.from.max(self.to))
    }

    /// The least number of rows from one end to the other. A label takes one of its own.
    fn length(&self) -> usize {
        1 + usize::from(!self.label.is_empty())
    }
}

/// Each node is as high as it can be, but one with nothing above it sits by what it leads to.
fn rows(graph: &Graph) -> Vec<usize> {
    let (mut rows, mut edges) = (vec![0; graph.nodes.len()], Vec::from_iter(&graph.edges));
    edges.sort_by_key(|edge| edge.ends());
    for edge in &edges {
        let (upper, lower) = edge.ends();
        rows[lower] = rows[lower].max(rows[upper] + edge.length());
    }
    for leaving in edges.chunk_by(|one, other| one.ends().0 == other.ends().0) {
        let upper = leaving[0].ends().0;
        if rows[upper] == 0 {
            let lowest = leaving.iter().map(|edge| rows[edge.ends().1] - edge.length()).min();
            rows[upper] = lowest.unwrap_or(0);
        }
    }
    rows
}

fn size(node: &Node) -> Point {
    let height = if node.caption.is_empty() { 26.0 } else { 38.0 };
    Point::new(width(&node.label, 7.3).max(width(&node.caption, 5.8)) + 24.0, height)
}

fn width(text: &str, letter: f64) -> f64 {
    (short(text).width() as f64 * letter).ceil().max(1.0)
}
