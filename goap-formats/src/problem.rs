use std::path::Path;

use goap_core::{Condition, Domain, DomainBuilder, Goal, ModelError, State};

use crate::{
    LoadError,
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
}

/// The sections of a file that other crates own. One that a file leaves out has its defaults.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sections {
    /// `[learning]`
    pub learning: goap_enrich::Settings,
}

impl Sections {
    fn of(file: ProblemFile) -> Checked<Self> {
        let located = |error: goap_enrich::SettingsError| Mistake {
            path: error.path.iter().rev().map(|key| key.as_str().into()).collect(),
            ..Mistake::new(&error)
        };
        file.learning.check().map_err(located).under("learning")?;
        Ok(Self { learning: file.learning })
    }
}

impl Problem {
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
}

/// A problem that is read but not yet compiled. Every reader gives one, and
/// [`build`](Self::build) does the rest.
#[derive(Clone, Debug)]
pub struct Draft {
    domain: DomainBuilder,
    goal: Condition,
    sections: Sections,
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
        let (domain, goal) = lower(&file, None).map_err(locate)?;
        let sections = Sections::of(file).map_err(locate)?;
        Ok(Self { domain, goal, sections, origin: Origin { source, syntax } })
    }

    /// Checks names, kinds and ranges, and compiles the domain and the goal.
    ///
    /// # Errors
    /// The first mistake found, with its place in the file.
    pub fn build(self) -> Result<Problem, LoadError> {
        let explain = |error| self.origin.explain(&error);
        let domain = self.domain.build().map_err(explain)?;
        let goal = domain.goal(self.goal).map_err(explain)?;
        Ok(Problem { start: domain.initial_state(), domain, goal, sections: self.sections })
    }
}

/// Where a draft came from, kept to point at mistakes that only compiling finds.
#[derive(Clone, Debug)]
struct Origin {
    source: Source,
    syntax: Syntax,
}

impl Origin {
    fn explain(&self, error: &ModelError) -> LoadError {
        let Self { source, syntax } = self;
        match syntax.parse(source).map(|file| lower(&file, Some(error))) {
            Ok(Err(mistake)) => syntax.locate(source, &mistake),
            _ => source.error(error, None),
        }
    }
}
