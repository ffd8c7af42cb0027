use std::fmt::Write;

use maud::{Markup, html};

use super::{
    Graph, Node, TooLarge,
    layout::{Layout, Place},
};
use crate::text::{px, short};

const ARROW: &str = "#7b8494";
const MARGIN: f64 = 8.0;

impl Graph {
    /// The graph as an SVG image. Names are cut at 60 characters.
    ///
    /// # Errors
    /// It has over 150 nodes or 300 arrows, or its arrows pass over 2,500 rows in all.
    pub fn svg(&self) -> Result<String, TooLarge> {
        self.picture("graph").map(Markup::into_string)
    }

    /// `id` sets it apart from the other pictures of a page.
    pub(crate) fn picture(&self, id: &str) -> Result<Markup, TooLarge> {
        let Layout { places, routes } = Layout::of(self)?;
        let (left, width) = span(places.iter().map(|place| (place.middle.x, place.reach.x)));
        let (top, height) = span(places.iter().map(|place| (place.middle.y, place.reach.y)));
        let (head, edges) = (format!("url(#{id}-head)"), self.edges.iter().zip(&routes));
        Ok(html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={(left) " " (top) " " (width) " " (height)} text-anchor="middle"
                font-family="system-ui, sans-serif" font-size="11" {
                marker id={(id) "-head"} viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6"
                    markerHeight="6" orient="auto-start-reverse" {
                    path d="M0 0L8 4L0 8z" fill=(ARROW) {}
                }
                rect x=(left) y=(top) width=(width) height=(height) fill="#fff" {}
                @for (edge, route) in edges.clone() {
                    path d=(path(route, &places)) fill="none" stroke=(ARROW) stroke-width="1.2"
                        stroke-dasharray=[edge.is_dashed.then_some("4 3")]
                        marker-start=[(edge.from > edge.to).then_some(&head)]
                        marker-end=[(edge.from < edge.to).then_some(&head)] {}
                }
                @for (edge, route) in edges.filter(|(edge, _)| !edge.label.is_empty()) {
                    @let at = places[route[route.len() / 2]].middle;
                    text x=(px(at.x)) y=(px(at.y + 4.0)) fill="#414a5a" stroke="#fff"
                        stroke-width="5" paint-order="stroke" { (short(&edge.label)) }
                }
                @for (node, place) in self.nodes.iter().zip(&places) { (shape(node, place)) }
            }
        })
    }
}

/// The start and the length of a stretch around things with these middles and reaches.
fn span(things: impl Iterator<Item = (f64, f64)>) -> (f64, f64) {
    let ends = things.map(|(middle, reach)| ((middle - reach).round(), (middle + reach).round()));
    let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    (low - MARGIN, high - low + 2.0 * MARGIN)
}

fn shape(node: &Node, &Place { middle, reach, .. }: &Place) -> Markup {
    let ((fill, line), x, top) = (node.look.colours(), px(middle.x), middle.y - reach.y);
    html! {
        rect x=(px(x - reach.x)) y=(px(top)) width=(2.0 * reach.x) height=(2.0 * reach.y)
            rx=(if node.look.is_round() { 13 } else { 5 }) fill=(fill) stroke=(line) {}
        text x=(x) y=(px(top + 17.0)) font-size="12" font-family="ui-monospace, monospace"
            fill="#1c2330" { (short(&node.label)) }
        @if !node.caption.is_empty() {
            text x=(x) y=(px(top + 31.0)) font-size="10" fill="#566072" { (short(&node.caption)) }
        }
    }
}

/// Goes straight down through rows and turns only between them, so that it crosses no box.
fn path(route: &[usize], places: &[Place]) -> String {
    /// Arrows fan out along the side of a node.
    fn port(own: &Place, other: &Place) -> f64 {
        let room = (own.reach.x - 13.0).max(0.0);
        let pull = (other.middle.x - own.middle.x) / 4.0;
        own.middle.x + pull * room / (room + pull.abs() + 1.0)
    }
    let (mut path, last) = (String::new(), route.len() - 2);
    for (index, pair) in route.windows(2).enumerate() {
        let (upper, lower) = (&places[pair[0]], &places[pair[1]]);
        let from = px(if index == 0 { port(upper, lower) } else { upper.middle.x });
        let to = px(if index == last { port(lower, upper) } else { lower.middle.x });
        let (start, end) = (px(upper.row.1 + 2.0), px(lower.row.0 - 4.0));
        if index == 0 {
            _ = write!(path, "M{from} {}", px(upper.middle.y + upper.reach.y));
        }
        if from != to {
            let turn = px(start.midpoint(end));
            _ = write!(path, "V{start}C{from} {turn} {to} {turn} {to} {end}");
        }
        if index == last {
            _ = write!(path, "V{}", px(lower.middle.y - lower.reach.y));
        }
    }
    path
}
