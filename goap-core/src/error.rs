use crate::Kind;

/// A mistake that shows only while planning. Finding no plan is an answer, not an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// A cost function broke its contract.
    #[error("the cost function of `{action}` {fault}")]
    Cost {
        /// The action's name.
        action: String,
        /// What the function did.
        fault: CostFault,
    },
    /// A step would take a number out of its range.
    #[error("`{action}` takes `{fact}` outside the range of numbers, -9e12 to 9e12")]
    OutOfRange {
        /// The action's name.
        action: String,
        /// The fact's name.
        fact: String,
    },
    /// A goal, a state, multipliers or ids of different domains were used together.
    #[error("the goal, state, multipliers and actions are not all of the same domain")]
    OtherDomain,
    /// A planner was resumed with no search to go on with.
    #[error("there is no search to resume: start one first")]
    NotStarted,
    /// A query with a veto was resumed without one.
    #[error("the query had a veto: lend it to `resume` too, with `Host::veto`")]
    MissingVeto,
}

/// How a [`CostFunction`](crate::CostFunction) broke its contract.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CostFault {
    /// It returned NaN.
    #[error("returned NaN")]
    NotANumber,
    /// It returned a negative cost.
    #[error("returned a negative cost, {0}")]
    Negative(f64),
    /// It returned less than it declared.
    #[error("returned {cost}, below its declared bound of {bound}")]
    BelowBound {
        /// What it returned.
        cost: f64,
        /// What it declared.
        bound: f64,
    },
    /// It gave a step a cost, and later none.
    #[error("gave different costs for the same state")]
    Unsteady,
    /// It read a fact that it did not declare, or that the domain lacks.
    #[error("read `{0}`, which is not among its declared facts")]
    UndeclaredRead(String),
    /// It read a fact as the wrong kind.
    #[error("read `{fact}` as a {read_as}, which it is not")]
    WrongKind {
        /// The fact's name.
        fact: String,
        /// The kind that it asked for.
        read_as: Kind,
    },
    /// The query did not pass data of the type that it takes.
    #[error("needs a `{0}`: pass one with `Host::data`")]
    MissingData(&'static str),
}
