use goap_core::{Comparison, Condition, Flaw, fact};

use super::scope::{Scope, each};
use crate::{
    file::{self, Comparisons, Shape, Test},
    mistake::{Checked, Mistake, Under},
};

pub fn lower(scope: &mut Scope<'_>, condition: &file::Condition) -> Checked<Condition> {
    scope.weigh(0)?;
    condition.0.0.iter().try_fold(Condition::default(), |all, (key, test)| {
        Ok(all.and(entry(scope, key, test).under(key.as_str())?))
    })
}

/// Only a list of tables makes `any`, `all` or `none` a keyword. No test of a fact has that shape,
/// so facts can have these names too.
fn entry(scope: &mut Scope<'_>, key: &str, test: &Test) -> Checked<Condition> {
    if let Shape::List(items) = test {
        match items.first() {
            None => return Err(Mistake::new("the list is empty")),
            Some(Shape::Table(_)) => return group(scope, key, items),
            Some(_) => {}
        }
    }
    let name = scope.fact_name(key).map_err(Mistake::in_key)?;
    match test {
        Shape::Plain(value) => scope.constant(&name, value).map(|value| fact(name).is(value)),
        Shape::Table(comparisons) => compare(scope, &name, comparisons),
        Shape::List(values) => each(values, |item| match item {
            Shape::Plain(value) => {
                scope.weigh(name.len())?;
                Ok(fact(&name).is(scope.constant(&name, value)?))
            }
            _ => Err(mixed_list()),
        })
        .map(Condition::any),
    }
}

fn group(scope: &mut Scope<'_>, key: &str, items: &[Shape<file::Condition>]) -> Checked<Condition> {
    let join: fn(Vec<Condition>) -> Condition = match key {
        "any" => Condition::any,
        "all" => Condition::all,
        "none" => |parts| !Condition::any(parts),
        _ => {
            let message =
                format!("`{key}` cannot take a list of tables: use `any`, `all` or `none`");
            return Err(Mistake::new(message).in_key());
        }
    };
    each(items, |item| match item {
        Shape::Table(condition) => lower(scope, condition),
        _ => Err(mixed_list()),
    })
    .map(join)
}

fn compare(scope: &mut Scope<'_>, name: &str, comparisons: &Comparisons) -> Checked<Condition> {
    if comparisons.0.0.is_empty() {
        return Err(Mistake::new(format!("`{name}` needs a value, or a comparison such as `>=`")));
    }
    comparisons.0.0.iter().try_fold(Condition::default(), |all, (sign, operand)| {
        // The sign in the error is not compared, since `none` turns it round.
        let is_unordered = |flaw: &Flaw| matches!(flaw, Flaw::NotOrdered(fact, ..) if fact == name);
        let orders = !matches!(sign, Comparison::Equal | Comparison::NotEqual);
        let operand = scope
            .blame(|error| orders && is_unordered(error.flaw()))
            .map_err(Mistake::in_key)
            .and_then(|()| scope.operand(name, operand))
            .under(*sign)?;
        Ok(all.and(fact(name).compare(*sign, operand)))
    })
}

fn mixed_list() -> Mistake {
    Mistake::new("a list holds either values or conditions, not both")
}
