//! Turns a file's tables into the core's model.
//!
//! Only the core checks names, kinds and ranges. To point at a mistake that it finds, the file is
//! lowered again in search of that error, and lowering stops at the key or value that explains it.

mod action;
mod agent;
mod condition;
mod scope;
mod spellings;
mod template;

use goap_core::{Condition, Domain, DomainBuilder, Flaw, ModelError, Place, Value};

pub use self::agent::{Handled, aim, aims, goal_condition};
use self::{agent::goal_in, scope::Scope, spellings::Spellings, template::Template};
use crate::{
    conduct::Conduct,
    file::{MAIN_GOAL, ProblemFile, Shape},
    mistake::{Checked, Mistake, Under},
};

/// The domain, the goal, and what the file says about agents.
pub fn lower(
    file: &ProblemFile,
    sought: Option<&ModelError>,
) -> Checked<(DomainBuilder, Condition, Conduct)> {
    let mut scope = Scope::new(sought);
    let lowered = lower_in(file, &mut scope, sought)?;
    let Some(slip) = scope.spellings.slip() else { return Ok(lowered) };
    let mut scope = Scope::new(sought);
    scope.spellings = Spellings::seeking(slip);
    lower_in(file, &mut scope, sought)
}

fn lower_in<'a>(
    file: &'a ProblemFile,
    scope: &mut Scope<'a>,
    sought: Option<&ModelError>,
) -> Checked<(DomainBuilder, Condition, Conduct)> {
    let mut domain = facts(file, &mut scope.spellings, sought).under("state")?;

    let targets =
        file.targets.0.iter().map(|(name, list)| (name.as_str(), list.as_slice())).collect();
    let (mut count, mut handled) = (0, Vec::new());
    for (index, entry) in file.actions.iter().enumerate() {
        let expanded = Template::new(entry, &targets).and_then(|template| {
            let mut actions = Vec::new();
            template.expand(scope, |scope, arguments| {
                actions.push(action::lower(scope, entry, arguments, count)?);
                handled.extend(agent::handling(scope, entry, index, count)?);
                count += 1;
                Ok(())
            })?;
            Ok(actions)
        });
        domain = domain.actions(expanded.under(index).under("actions")?);
    }

    let invariants = scope.section(
        "invariants",
        |place| matches!(place, Place::Invariant(_)),
        |scope| condition::lower(scope, &file.invariants),
    )?;
    let goal = goal_in(scope, "goal", &file.goal)?;
    let aims = aims(&file.goals, &goal).under("goals")?;
    let has_main = file.goals.iter().any(|goal| goal.name() == MAIN_GOAL);
    Ok((domain.invariant(invariants), goal, Conduct { aims, has_main, handled }))
}

fn facts(
    file: &ProblemFile,
    spellings: &mut Spellings,
    sought: Option<&ModelError>,
) -> Checked<DomainBuilder> {
    if let Some(error) = sought
        && let Place::Fact(name) = error.place()
    {
        let in_key = *error.flaw() == Flaw::EmptyName;
        return Err(Mistake { in_key, ..Mistake::new(error) }).under(name.as_str());
    }
    file.state.0.iter().try_fold(Domain::builder(), |domain, (name, value)| match value {
        Shape::Plain(Value::Unknown) => Err(Mistake::new(format!(
            r#"`{name}` needs a kind: write {{"unknown": "flag"}}, or "symbol" or "number""#
        )))
        .under(name.as_str()),
        Shape::Plain(value) => {
            spellings.note(name, value).under(name.as_str())?;
            Ok(domain.fact(name, value.clone()))
        }
        Shape::Table(fact) => Ok(domain.unknown_fact(name, fact.unknown)),
        Shape::List(never) => match *never {},
    })
}
