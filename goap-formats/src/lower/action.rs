use goap_core::{Action, Effect, Flaw, Operand, Part, Place, Value};

use super::{
    condition,
    scope::{Scope, each},
};
use crate::{
    file::{self, Change, ExtraCost, Preference, Shape},
    mistake::{Checked, Mistake, Under},
};

/// The action that will stand at `index` in the domain.
pub fn lower(
    scope: &mut Scope<'_>,
    entry: &file::Action,
    arguments: Vec<String>,
    index: usize,
) -> Checked<Action> {
    let is = |wanted: Part| move |place: &Place| matches!(place, Place::Action { index: at, part, .. } if (*at, *part) == (index, wanted));
    let name = scope.section("name", is(Part::Name), |scope| scope.text(&entry.name))?;
    // With arguments, the core would see `(kitchen)` and take that for a name.
    if name.is_empty() {
        return Err(Mistake::new(Flaw::EmptyName)).under("name");
    }
    let mut action = Action::new(&entry.name).arguments(arguments);
    if name != entry.name {
        action = action.named(name);
    }

    let mut amount = |key, part, amount| scope.section(key, is(part), |scope| scope.amount(amount));
    action = action
        .cost(amount("cost", Part::Cost, &entry.cost)?)
        .benefit(amount("benefit", Part::Benefit, &entry.benefit)?)
        .failure_cost(amount("failure_cost", Part::FailureCost, &entry.failure_cost)?)
        .risk(amount("risk", Part::Risk, &entry.risk)?);

    action = scope.section("pre", is(Part::Precondition), |scope| {
        Ok(action.requires(condition::lower(scope, &entry.pre)?))
    })?;
    action = scope.section("effects", is(Part::Effect), |scope| {
        entry.effects.0.iter().try_fold(action, |action, (key, changes)| {
            effects(scope, action, key, changes).under(key.as_str())
        })
    })?;
    action = scope.section("prefers", is(Part::Preference), |scope| {
        extend(scope, action, &entry.prefers, preference)
    })?;
    scope.section("extra_costs", is(Part::ExtraCost), |scope| {
        extend(scope, action, &entry.extra_costs, extra_cost)
    })
}

fn extend<T>(
    scope: &mut Scope<'_>,
    action: Action,
    items: &[T],
    add: fn(&mut Scope<'_>, Action, &T) -> Checked<Action>,
) -> Checked<Action> {
    let mut items = items.iter().enumerate();
    items.try_fold(action, |action, (index, item)| add(scope, action, item).under(index))
}

fn effects(
    scope: &mut Scope<'_>,
    action: Action,
    key: &str,
    changes: &Shape<Box<Change>, Vec<Change>>,
) -> Checked<Action> {
    let fact = scope.fact_name(key).map_err(Mistake::in_key)?;
    Ok(match changes {
        Shape::Plain(value) => {
            let value = scope.constant(&fact, value)?;
            action.sets(fact, value)
        }
        Shape::Table(change) => action.effect(effect(scope, &fact, change)?),
        Shape::List(changes) => {
            let effects = each(changes, |change| effect(scope, &fact, change))?;
            effects.into_iter().fold(action, Action::effect)
        }
    })
}

fn effect(scope: &mut Scope<'_>, fact: &str, change: &Change) -> Checked<Effect> {
    scope.weigh(fact.len())?;
    let mut amount = |operand| {
        expect_number(scope, fact).map_err(Mistake::in_key)?;
        scope.operand(fact, operand)
    };
    let effect = match (&change.set, &change.add, &change.subtract, &change.sense, change.forget) {
        (None, Some(more), None, None, false) => Effect::add(fact, amount(more).under("add")?),
        (None, None, Some(less), None, false) => {
            Effect::subtract(fact, amount(less).under("subtract")?)
        }
        (Some(to), None, None, None, false) => {
            Effect::set(fact, scope.operand(fact, to).under("set")?)
        }
        (None, None, None, Some(expected), false) => {
            Effect::sense(fact, scope.constant(fact, &expected.0).under("sense")?)
        }
        (None, None, None, None, true) => Effect::set(fact, Value::Unknown),
        _ => {
            return Err(Mistake::new(format!(
                "a change to `{fact}` needs exactly one of `set`, `add`, `subtract`, `sense` and \
                 `forget = true`"
            )));
        }
    };
    Ok(effect.when(condition::lower(scope, &change.when).under("when")?))
}

fn preference(scope: &mut Scope<'_>, action: Action, preference: &Preference) -> Checked<Action> {
    let that = condition::lower(scope, &preference.that).under("that")?;
    Ok(action.prefers(that, scope.amount(&preference.penalty).under("penalty")?))
}

fn extra_cost(scope: &mut Scope<'_>, action: Action, extra: &ExtraCost) -> Checked<Action> {
    let cost = scope.amount(&extra.cost).under("cost")?;
    match (&extra.when, &extra.per, &extra.from) {
        (Some(when), None, None) => {
            Ok(action.extra_cost_when(condition::lower(scope, when).under("when")?, cost))
        }
        (None, Some(per), from) => {
            let fact = scope.fact_name(per).under("per")?;
            expect_number(scope, &fact).under("per")?;
            let from = from.as_ref().map(|from| scope.operand(&fact, from).under("from"));
            Ok(action.extra_cost_per(fact, from.transpose()?.unwrap_or(Operand::from(0)), cost))
        }
        _ => Err(Mistake::new("an extra cost needs either `when`, or `per` and perhaps `from`")),
    }
}

fn expect_number(scope: &Scope<'_>, fact: &str) -> Checked<()> {
    scope.blame(|error| matches!(error.flaw(), Flaw::NotANumber(name, _) if name == fact))
}
