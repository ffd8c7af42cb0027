use std::path::Path;

use goap_agent::{Agent, AgentError, Memory, Playbook, PlaybookBuilder};
use goap_core::{ActionId, Condition, Domain, DomainBuilder, Goal, ModelError, State};
use goap_enrich::{Learner, SettingsError};

use crate::{
    LoadError,
    conduct::Conduct,
    file::ProblemFile,
    lower::lower,
    mistake::{Checked, Mistake, Under},
    source::Source,
    syntax::Syntax,
};

/// What a file describes, checked and ready to plan.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Problem {
    /// The facts, actions and invariants.
    pub domain: Domain,
    /// The state to plan from.
    pub start: State,
    /// What to reach.
    pub goal: Goal,
    /// The settings of whatever learns and acts on this problem.
    pub sections: Sections,
    conduct: Conduct,
    exclusions: Vec<Vec<ActionId>>,
}

/// The sections of a file that other crates own. One that a file leaves out has its defaults.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sections {
    /// `[learning]`
    pub learning: goap_enrich::Settings,
    /// `[agent]`
    pub agent: goap_agent::Settings,
    /// `[simulation]`
    pub simulation: goap_sim::Scenario,
}

impl Sections {
    fn of(file: ProblemFile) -> Checked<Self> {
        let located = |error: goap_enrich::SettingsError| Mistake {
            path: error.path.iter().rev().map(|key| key.as_str().into()).collect(),
            ..Mistake::new(&error)
        };
        file.learning.check().map_err(located).under("learning")?;
        Ok(Self { learning: file.learning, agent: file.agent, simulation: file.simulation })
    }
}

impl Problem {
    /// A problem that says nothing about learning or agents.
    pub(crate) fn plain(goal: Goal) -> Self {
        Self {
            domain: goal.domain().clone(),
            start: goal.domain().initial_state(),
            goal,
            sections: Sections::default(),
            conduct: Conduct::default(),
            exclusions: vec![Vec::new()],
        }
    }

    /// Reads a TOML or JSON file.
    ///
    /// # Errors
    /// The file cannot be read, or holds a mistake.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Draft::load(path)?.build()
    }

    /// Reads a problem written in TOML.
    ///
    /// # Errors
    /// The text holds a mistake.
    pub fn from_toml(text: &str) -> Result<Self, LoadError> {
        Draft::parse(Source::decode("<toml>".into(), text.as_bytes())?, Syntax::Toml)?.build()
    }

    /// Reads a problem written in JSON.
    ///
    /// # Errors
    /// The text holds a mistake.
    pub fn from_json(text: &str) -> Result<Self, LoadError> {
        Draft::parse(Source::decode("<json>".into(), text.as_bytes())?, Syntax::Json)?.build()
    }

    /// The playbook of this problem's agents, with its goals, settings and handling of actions.
    /// All of that is already checked, so [`build`](PlaybookBuilder::build) fails only on what
    /// the caller changes.
    pub fn playbook(&self) -> PlaybookBuilder {
        self.conduct.builder(&self.domain, self.goal.condition(), &self.sections.agent)
    }

    /// An agent of that playbook, in the state [`start`](Self::start). Clone it for a crowd.
    ///
    /// # Errors
    /// The caller has changed the problem, and made a mistake.
    pub fn agent(&self) -> Result<Agent, AgentError> {
        let mut agent = Agent::new(&self.playbook().build()?);
        agent.restart(&self.start).map(|()| agent)
    }

    /// An empty memory, with the settings of `[learning]`.
    ///
    /// # Errors
    /// The caller has changed those, and made a mistake.
    pub fn memory(&self) -> Result<Memory, SettingsError> {
        Learner::new(self.sections.learning.clone()).map(Memory::from)
    }

    /// To plan as an agent does, [disable](goap_core::Query::disabled) each of these lists in
    /// turn, for as long as there is no plan. The first holds every finer action. There is always
    /// one, which may be empty.
    pub fn exclusions(&self) -> &[Vec<ActionId>] {
        &self.exclusions
    }
}

/// A problem that is read but not yet compiled. Every reader gives one, and
/// [`build`](Self::build) does the rest.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Draft {
    domain: DomainBuilder,
    goal: Condition,
    sections: Sections,
    conduct: Conduct,
    origin: Origin,
}

impl Draft {
    /// Reads a TOML or JSON file, and expands its templates.
    ///
    /// # Errors
    /// The file cannot be read, or is not shaped like a problem.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let source = Source::read(path.as_ref())?;
        let syntax = Syntax::of(path.as_ref(), &source.text);
        Self::parse(source, syntax)
    }

    fn parse(source: Source, syntax: Syntax) -> Result<Self, LoadError> {
        let file = syntax.parse(&source)?;
        let locate = |mistake| syntax.locate(&source, &mistake);
        let (domain, goal, conduct) = lower(&file, None).map_err(locate)?;
        let sections = Sections::of(file).map_err(locate)?;
        Ok(Self { domain, goal, sections, conduct, origin: Origin { source, syntax } })
    }

    /// Checks names, kinds and ranges, and compiles the domain and the goal.
    ///
    /// # Errors
    /// The first mistake found, with its place in the file.
    pub fn build(self) -> Result<Problem, LoadError> {
        let explain = |error| self.origin.explain(&error);
        let domain = self.domain.build().map_err(explain)?;
        let goal = domain.goal(self.goal).map_err(explain)?;
        let scenario = self.sections.simulation.check(&domain).map_err(Mistake::from);
        let Origin { source, syntax } = &self.origin;
        scenario.under("simulation").map_err(|mistake| syntax.locate(source, &mistake))?;
        let (start, sections, conduct) = (domain.initial_state(), self.sections, self.conduct);
        let exclusions = vec![Vec::new()];
        let mut problem = Problem { domain, start, goal, sections, conduct, exclusions };
        // A file that says nothing about agents does not pay for a playbook.
        if !problem.conduct.is_empty() || problem.sections.agent != goap_agent::Settings::default()
        {
            let playbook = self.origin.playbook(&problem)?;
            problem.exclusions = vec![playbook.held_back().to_vec(), playbook.too_deep()];
            problem.exclusions.dedup();
        }
        Ok(problem)
    }
}

/// Where a draft came from, kept to point at mistakes that only compiling finds.
#[derive(Clone, Debug)]
struct Origin {
    source: Source,
    syntax: Syntax,
}

impl Origin {
    fn playbook(&self, problem: &Problem) -> Result<Playbook, LoadError> {
        let (Self { source, syntax }, Problem { conduct, domain, .. }) = (self, problem);
        conduct.check_finer(domain).map_err(|mistake| syntax.locate(source, &mistake))?;
        problem.playbook().build().map_err(|error| {
            match syntax.parse(source).map(|file| conduct.blame(&error, &file, domain)) {
                Ok(Err(mistake)) => syntax.locate(source, &mistake),
                _ => source.error(&error, None),
            }
        })
    }

    fn explain(&self, error: &ModelError) -> LoadError {
        let Self { source, syntax } = self;
        match syntax.parse(source).map(|file| lower(&file, Some(error))) {
            Ok(Err(mistake)) => syntax.locate(source, &mistake),
            _ => source.error(error, None),
        }
    }
}
