/// The planner's optimisations. All are on by default, and none changes the cost of a plan:
/// switching one off serves only to test or to measure it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "independent switches")]
pub struct Techniques {
    /// Leave out facts and actions that cannot matter to the goal.
    pub relevance: bool,
    /// Treat a counter that has passed its last threshold as one value.
    pub saturation: bool,
    /// Compile each alternative of a condition on its own.
    pub splitting: bool,
    /// Find applicable actions by table look-up in small tasks, rather than in a tree.
    pub tables: bool,
    /// Estimate the cost to the goal.
    pub heuristic: bool,
    /// Let that estimate see the learned multipliers.
    pub learned_heuristic: bool,
    /// Try independent actions in one order only.
    pub stubborn_sets: bool,
    /// The searches that a long search runs side by side.
    pub lanes: Lanes,
    /// Wait with those until the search has proved long, and make all the successors of a state at
    /// once unless they are many.
    pub patience: bool,
}

/// The searches that a long search runs side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    /// None: it goes on as it began.
    None,
    /// One under pattern databases.
    Tables,
    /// One under pattern databases and LM-cut.
    Cuts,
    /// One of each.
    Both,
}

impl Default for Techniques {
    fn default() -> Self {
        Self {
            relevance: true,
            saturation: true,
            splitting: true,
            tables: true,
            heuristic: true,
            learned_heuristic: true,
            stubborn_sets: true,
            lanes: Lanes::Both,
            patience: true,
        }
    }
}
