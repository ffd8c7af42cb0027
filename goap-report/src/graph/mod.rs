//! Domains and plans as nodes and arrows.

mod domain;
mod layout;
mod plan;
mod source;
mod svg;

/// A domain or a plan, ready to write as SVG, DOT or Mermaid.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// In the order in which they are drawn, from the top.
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub label: String,
    /// A second, smaller line; may be empty.
    pub caption: String,
    pub look: Look,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    Action,
    /// A step that often fails.
    Shaky,
    /// A step that an earlier plan lacked.
    Fresh,
    Fact,
    /// A value that the start state has.
    Held,
    Goal,
}

#[derive(Clone, Debug)]
struct Edge {
    from: usize,
    to: usize,
    label: String,
    is_dashed: bool,
}

/// A graph is too large for the way in which it was to be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the graph has {found} {what}, and {purpose} takes at most {limit}")]
pub struct TooLarge {
    found: usize,
    limit: usize,
    what: &'static str,
    purpose: &'static str,
}

impl TooLarge {
    fn check(
        found: usize,
        limit: usize,
        what: &'static str,
        purpose: &'static str,
    ) -> Result<(), Self> {
        if found > limit { Err(Self { found, limit, what, purpose }) } else { Ok(()) }
    }
}

impl Look {
    const ALL: [Self; 6] =
        [Self::Action, Self::Shaky, Self::Fresh, Self::Fact, Self::Held, Self::Goal];

    /// Its fill and its outline.
    fn colours(self) -> (&'static str, &'static str) {
        match self {
            Self::Action => ("#eef2fb", "#7f93c4"),
            Self::Shaky => ("#fde9e4", "#d1492e"),
            Self::Fresh => ("#dff5ee", "#0b8a6b"),
            Self::Fact => ("#ffffff", "#a9afba"),
            Self::Held => ("#dff5ee", "#63b39e"),
            Self::Goal => ("#ffefc2", "#c08a00"),
        }
    }

    fn is_round(self) -> bool {
        matches!(self, Self::Fact | Self::Held | Self::Goal)
    }
}
