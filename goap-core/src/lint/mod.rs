//! Finds slips in a model that is valid, but probably not what its author meant.

mod actions;
mod facts;
mod finding;
mod twins;

pub use finding::{Finding, Severity, Slip};

use self::actions::Runnable;
use crate::{ActionId, Answer, FactId, Goal, Limits, PlanError, State};

/// A look over a domain for modelling slips.
///
/// ```
/// use goap_core::{Action, Domain, Lint, fact};
///
/// let domain = Domain::builder()
///     .fact("at", "hall")
///     .action(Action::new("climb").requires(fact("at").is("Hall")).sets("at", "attic"))
///     .build()?;
/// let findings = Lint::new(&domain.initial_state()).run()?;
/// assert_eq!(findings[0].likely.as_deref(), Some("hall"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Lint<'a> {
    start: &'a State,
    goals: Vec<(&'a str, &'a Goal)>,
    sensed: Vec<FactId>,
    held_back: &'a [ActionId],
    limits: Limits,
}

impl<'a> Lint<'a> {
    /// Looks at the state's domain, as it unfolds from that state.
    pub fn new(start: &'a State) -> Self {
        let limits = Limits { effort: 200_000, ..Limits::default() };
        Self { start, goals: Vec::new(), sensed: Vec::new(), held_back: &[], limits }
    }

    /// Adds a goal. It is an error if the first has no plan, and a warning if a later one has none,
    /// since those often wait for something to happen.
    pub fn goal(mut self, name: &'a str, goal: &'a Goal) -> Self {
        self.goals.push((name, goal));
        self
    }

    /// Says that sensors can give these facts any value.
    pub fn sensed(mut self, facts: impl IntoIterator<Item = FactId>) -> Self {
        self.sensed.extend(facts);
        self.sensed.sort_unstable();
        self
    }

    /// Says that a first plan does without these actions, so that they beat no twin.
    pub fn held_back(mut self, actions: &'a [ActionId]) -> Self {
        self.held_back = actions;
        self
    }

    /// Bounds the search for each goal; by default, at an effort of 200,000.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// The findings, the gravest first.
    ///
    /// # Errors
    /// A goal is of another domain, or a cost function misbehaves.
    pub fn run(&self) -> Result<Vec<Finding>, PlanError> {
        let mut findings = Vec::new();
        for (index, &(name, goal)) in self.goals.iter().enumerate() {
            let severity = if index == 0 { Severity::Error } else { Severity::Warning };
            findings.extend(self.search(name, goal, severity)?);
        }
        let runnable = Runnable::find(self);
        findings.extend(facts::findings(self));
        findings.extend(runnable.findings(self));
        findings.extend(twins::findings(self, &runnable));
        findings.sort_by_key(|finding| (finding.severity, finding.kind));
        Ok(findings)
    }

    fn search(
        &self,
        name: &str,
        goal: &Goal,
        severity: Severity,
    ) -> Result<Option<Finding>, PlanError> {
        let (kind, severity, message) = match goal.query(self.start).limits(self.limits).plan()? {
            Answer::Solved(_) | Answer::AlreadyMet => return Ok(None),
            Answer::Impossible(why) => {
                let may_change = self.sensed.iter().any(|&fact| goal.depends_on(fact));
                let severity = if may_change { Severity::Note } else { severity };
                let message = format!("`{name}` has no plan from the start state: {why}");
                (Slip::UnreachableGoal, severity, message)
            }
            Answer::Limit(limit) => {
                let message = format!("`{name}` may or may not have a plan: {limit}");
                (Slip::UndecidedGoal, Severity::Note, message)
            }
        };
        Ok(Some(Finding::new(kind, severity, name, message)))
    }

    fn is_sensed(&self, fact: FactId) -> bool {
        self.sensed.binary_search(&fact).is_ok()
    }
}
