//! A goal-oriented action planner that learns which actions fail, and prices that into its plans.
//!
//! | Where | What |
//! |---|---|
//! | the root | Describing a [`Domain`], and planning for a [`Goal`] |
//! | [`agent`] | The [`Agent`](agent::Agent), which follows plans, learns, and deals with failures |
//! | [`cbr`] | Cases: what was tried, in what context, and how it went |
//! | [`enrich`] | The [`Learner`](enrich::Learner), which turns cases into [`Multipliers`] |
//! | `formats` | Problems in TOML, JSON and PDDL files; the feature `formats`, on by default |
//! | `sim` | Agents compared under hidden odds and faults; the feature `sim` |
//! | `store` | A memory file that outlives the process; the feature `store` |
//! | `tasks` | Task trees that revise themselves; the feature `tasks`, and `llm` for language models |
//! | `testing` | Checks for your own domains and cost functions; the feature `testing` |
//! | [`prelude`] | The names that most programs use |
//!
//! ```
//! use goap_kit::prelude::*;
//!
//! let domain = Domain::builder()
//!     .fact("inside", false)
//!     .action(Action::new("pick_lock").cost(2).sets("inside", true))
//!     .action(Action::new("climb_in").cost(3).sets("inside", true))
//!     .build()?;
//! let (goal, start) = (domain.goal(fact("inside"))?, domain.initial_state());
//! assert_eq!(goal.plan(&start)?.to_string(), "pick_lock (cost 2)");
//!
//! let (mut learner, now) = (Learner::default(), Time::from_ticks(0));
//! for _ in 0..5 {
//!     learner.record(&Case::new(now, Context::new()).with(Attempt::new("pick_lock", false)));
//! }
//! let learned = learner.multipliers(&domain, &Context::new(), now);
//! let answer = goal.query(&start).multipliers(&learned).plan()?;
//! assert_eq!(answer.plan().map(Plan::names), Some(vec!["climb_in"]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use goap_agent as agent;
pub use goap_cbr as cbr;
pub use goap_core::*;
pub use goap_enrich as enrich;
#[cfg(feature = "formats")]
pub use goap_formats as formats;
#[cfg(feature = "sim")]
pub use goap_sim as sim;
#[cfg(feature = "store")]
pub use goap_store as store;
#[cfg(feature = "tasks")]
pub use goap_tasks as tasks;

/// The names that most programs use.
pub mod prelude {
    pub use goap_agent::{
        Agent, Aim, Budget, Ending, FailureClass, Handling, Memory, Order, Playbook, Report,
        Scheduler, Workspace,
    };
    pub use goap_cbr::{Attempt, Case, Context, Outcome, Span, Time};
    pub use goap_core::{
        Action, ActionRef, Answer, Condition, CostFunction, Domain, Effect, Goal, Host, Kind,
        Multipliers, Plan, Planner, State, Value, fact,
    };
    pub use goap_enrich::Learner;
    #[cfg(feature = "formats")]
    pub use goap_formats::Problem;
}

#[cfg(any(test, doctest))]
mod manual;
