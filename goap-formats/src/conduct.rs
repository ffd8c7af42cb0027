//! What a file says about its agents, and the way from that to a playbook.

use foldhash::HashMap;
use goap_agent::{AgentError, Aim, Playbook, PlaybookBuilder, Settings};
use goap_core::{ActionRef, Condition, Domain};

use crate::{
    file::{MAIN_GOAL, ProblemFile},
    lower::{self, Handled},
    mistake::{Checked, Mistake, Under},
};

/// The most pairs of an action and one of its finer actions. A schema's name can stand for many.
const MAX_FINER_LINKS: usize = 10_000_000;

#[derive(Clone, Debug, Default)]
pub struct Conduct {
    /// One for each entry of `goals`.
    pub aims: Vec<Aim>,
    /// Whether the file's `goal` is among them.
    pub has_main: bool,
    pub handled: Vec<Handled>,
}

impl Conduct {
    pub fn is_empty(&self) -> bool {
        self.aims.is_empty() && self.handled.is_empty()
    }

    pub fn builder(
        &self,
        domain: &Domain,
        goal: &Condition,
        settings: &Settings,
    ) -> PlaybookBuilder {
        let main = (!self.has_main).then(|| Aim::new(MAIN_GOAL, goal.clone()));
        let builder = Playbook::builder(domain).settings(settings.clone());
        let builder = main.into_iter().chain(self.aims.clone()).fold(builder, PlaybookBuilder::aim);
        let names: Vec<_> = domain.actions().map(ActionRef::name).collect();
        self.handled.iter().fold(builder, |builder, handled| {
            builder.handle(names[handled.action], handled.handling.clone().finer(&handled.finer))
        })
    }

    pub fn check_finer(&self, domain: &Domain) -> Checked<()> {
        let mut instances = HashMap::<_, usize>::default();
        domain.actions().for_each(|action| *instances.entry(action.schema()).or_default() += 1);
        let mut links = 0;
        let mut check = |name: &str| {
            links += match instances.get(name) {
                Some(count) => *count,
                None => domain.action(name).map(|_| 1).map_err(Mistake::new)?,
            };
            if links > MAX_FINER_LINKS {
                let message =
                    format!("the lists of finer actions hold over {MAX_FINER_LINKS} in all");
                return Err(Mistake::new(message));
            }
            Ok(())
        };
        self.handled.iter().try_for_each(|handled| {
            let mut names = handled.finer.iter().enumerate();
            in_finer(names.try_for_each(|(index, name)| check(name).under(index)), handled)
        })
    }

    /// Finds the key that made building a playbook fail.
    pub fn blame(&self, error: &AgentError, file: &ProblemFile, domain: &Domain) -> Checked<()> {
        for (index, (aim, written)) in self.aims.iter().zip(&file.goals).enumerate() {
            let blamed = match Playbook::builder(domain).aim(aim.clone()).build() {
                Ok(_) => Ok(()),
                Err(AgentError::Model(error)) => {
                    lower::aim(written, &Condition::default(), Some(&error)).map(drop)
                }
                Err(error) => blame_number(&error),
            };
            blamed.under(index).under("goals")?;
        }
        let mistake = Err(Mistake::new(error));
        match error {
            AgentError::CircularDecomposition(name) => {
                let action = domain.action(name).map(|action| action.id().index()).ok();
                let handled = self.handled.iter().find(|handled| Some(handled.action) == action);
                handled.map_or(Ok(()), |handled| in_finer(mistake, handled))
            }
            AgentError::Model(_) => {
                let mut features = file.agent.features.iter().flatten();
                let index = features.position(|name| domain.fact(name).is_err());
                index.map_or(Ok(()), |index| mistake.under(index).under("features").under("agent"))
            }
            _ => blame_number(error).under("agent"),
        }
    }
}

fn in_finer(checked: Checked<()>, handled: &Handled) -> Checked<()> {
    checked.under("finer").under(handled.entry).under("actions")
}

/// The name of a number ends in its key, as in "a goal's budget".
fn blame_number(error: &AgentError) -> Checked<()> {
    let AgentError::OutOfBounds { name, .. } = error else { return Err(Mistake::new(error)) };
    Err(Mistake::new(error)).under(name.rsplit(' ').next().unwrap_or(name))
}
