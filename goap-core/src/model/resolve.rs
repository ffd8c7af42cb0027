//! Turns names into ids and values into raw numbers, checking kinds on the way.

use std::mem;

use super::{
    Action, Comparison, Condition, Effect, FactId, Flaw, Kind, ModelError, Operand, Part, Place,
    Value,
    action::Verb,
    condition::Node,
    domain::Names,
    number,
    price::{check, check_cost},
    rules::{Change, Formula, Function, Rate, Rule, Term, Test, UNKNOWN},
};

const MAX_NESTING: usize = 64;

/// A flaw, and the fact that it concerns.
pub struct Slip(Option<String>, Flaw);

impl Slip {
    pub fn at(self, place: Place) -> ModelError {
        ModelError::new(place, self.0.as_deref(), self.1)
    }
}

impl From<Flaw> for Slip {
    fn from(flaw: Flaw) -> Self {
        Self(None, flaw)
    }
}

fn about<T>(fact: &str, result: Result<T, Flaw>) -> Result<T, Slip> {
    result.map_err(|flaw| Slip(Some(fact.into()), flaw))
}

/// A domain under construction takes in new symbols; a goal cannot add to its domain.
pub trait Resolver: Sized {
    fn names(&self) -> &Names;
    fn symbol(&mut self, name: &str) -> i64;

    fn constant(&mut self, value: &Value<'_>) -> Result<i64, Flaw> {
        Ok(match value {
            Value::Flag(flag) => (*flag).into(),
            Value::Number(number) => number::exact(*number)?,
            Value::Symbol(name) => self.symbol(name),
            Value::Unknown => UNKNOWN,
        })
    }

    fn formula(&mut self, condition: &Condition) -> Result<Formula, Slip> {
        let mut formula = Formula::default();
        conjoin(self, condition, &mut formula, 0)?;
        Ok(formula)
    }
}

impl Resolver for Names {
    fn names(&self) -> &Names {
        self
    }

    fn symbol(&mut self, name: &str) -> i64 {
        let known = self.symbols.get_index_of(name);
        known.unwrap_or_else(|| self.symbols.insert_full(name.into()).0) as i64
    }
}

fn conjoin(
    resolver: &mut impl Resolver,
    condition: &Condition,
    formula: &mut Formula,
    depth: usize,
) -> Result<(), Slip> {
    if depth > MAX_NESTING {
        return Err(Flaw::TooLarge { limit: MAX_NESTING, what: "levels of nesting" }.into());
    }
    match &condition.0 {
        Node::Test(name, comparison, operand) => {
            formula.tests.push(about(name, test(resolver, name, *comparison, operand))?);
        }
        Node::All(parts) => {
            parts.iter().try_for_each(|part| conjoin(resolver, part, formula, depth + 1))?;
        }
        Node::Any(parts) => {
            let mut choice = vec![Formula::default(); parts.len()];
            for (part, option) in parts.iter().zip(&mut choice) {
                conjoin(resolver, part, option, depth + 1)?;
            }
            formula.choices.push(choice);
        }
    }
    Ok(())
}

fn test(
    resolver: &mut impl Resolver,
    name: &str,
    comparison: Comparison,
    operand: &Operand<'_>,
) -> Result<Test, Flaw> {
    let fact = resolver.names().fact(name)?;
    let kind = resolver.names().facts[fact.index()];
    if comparison.needs_order() && kind != Kind::Number {
        return Err(Flaw::NotOrdered(name.into(), kind, comparison));
    }
    Ok(match (kind, comparison, known(name, term(resolver, fact, operand)?)?) {
        // One spelling for each test of a flag lets the planner see that two are the same.
        (Kind::Flag, Comparison::NotEqual, Term::Constant(flag)) => {
            Test { fact, comparison: Comparison::Equal, operand: Term::Constant(1 - flag) }
        }
        (_, _, operand) => Test { fact, comparison, operand },
    })
}

fn term(resolver: &mut impl Resolver, fact: FactId, operand: &Operand<'_>) -> Result<Term, Flaw> {
    let (term, kind) = match operand {
        Operand::Value(value) => (Term::Constant(resolver.constant(value)?), value.kind()),
        Operand::Fact(name) => {
            let other = resolver.names().fact(name)?;
            (Term::Fact(other), Some(resolver.names().facts[other.index()]))
        }
    };
    kind.map_or(Ok(()), |kind| resolver.names().check_kind(fact, operand, kind))?;
    Ok(term)
}

fn known(name: &str, term: Term) -> Result<Term, Flaw> {
    if term == Term::Constant(UNKNOWN) { Err(Flaw::UnknownValue(name.into())) } else { Ok(term) }
}

impl Names {
    pub fn rule(&mut self, index: usize, mut action: Action) -> Result<Rule, ModelError> {
        let function = mem::take(&mut action.cost_function);
        let terms = &action.terms;
        let at = |part| {
            move |slip: Slip| slip.at(Place::Action { index, name: terms.name.clone(), part })
        };
        let share = 0.0..1.0;
        for (part, checked) in [
            (Part::Cost, check_cost(terms.cost)),
            (Part::FailureCost, check_cost(terms.failure_cost)),
            (
                Part::Benefit,
                check(share.contains(&terms.benefit), terms.benefit, "at least 0 and below 1"),
            ),
            (Part::Risk, check((0.0..=1.0).contains(&terms.risk), terms.risk, "from 0 to 1")),
        ] {
            checked.map_err(Slip::from).map_err(at(part))?;
        }
        let changes: Result<_, _> =
            action.effects.iter().map(|effect| self.change(effect)).collect();
        let rates: Result<_, _> = action
            .rates
            .iter()
            .map(|(name, origin, rate)| about(name, self.rate(name, origin, *rate)))
            .collect();
        Ok(Rule {
            precondition: self.formula(&action.precondition).map_err(at(Part::Precondition))?,
            changes: changes.map_err(at(Part::Effect))?,
            preferences: self.priced(&action.preferences).map_err(at(Part::Preference))?,
            surcharges: self.priced(&action.surcharges).map_err(at(Part::ExtraCost))?,
            rates: rates.map_err(at(Part::ExtraCost))?,
            function: function
                .map(|source| self.function(source))
                .transpose()
                .map_err(at(Part::CostFunction))?,
            terms: action.terms,
        })
    }

    fn change(&mut self, effect: &Effect) -> Result<Change, Slip> {
        let Effect { fact: name, verb, operand, when } = effect;
        let arithmetic = matches!(verb, Verb::Add | Verb::Subtract);
        let fact = about(name, if arithmetic { self.number(name) } else { self.fact(name) })?;
        let mut operand = about(name, term(self, fact, operand))?;
        if *verb != Verb::Set {
            operand = about(name, known(name, operand))?;
        }
        Ok(Change { fact, verb: *verb, operand, when: self.formula(when)? })
    }

    fn number(&self, name: &str) -> Result<FactId, Flaw> {
        let fact = self.fact(name)?;
        match self.facts[fact.index()] {
            Kind::Number => Ok(fact),
            kind => Err(Flaw::NotANumber(name.into(), kind)),
        }
    }

    fn priced(&mut self, conditions: &[(Condition, f64)]) -> Result<Vec<(Formula, f64)>, Slip> {
        let resolve = |(condition, cost): &(Condition, f64)| {
            check_cost(*cost)?;
            Ok((self.formula(condition)?, *cost))
        };
        conditions.iter().map(resolve).collect()
    }

    fn rate(&mut self, name: &str, origin: &Operand<'_>, rate: f64) -> Result<Rate, Flaw> {
        check_cost(rate)?;
        let fact = self.number(name)?;
        Ok(Rate { fact, origin: known(name, term(self, fact, origin)?)?, per_unit: rate })
    }

    fn function(&self, source: super::CostFunction) -> Result<Function, Slip> {
        check_cost(source.lower_bound)?;
        let find = |name: &String| about(name, self.fact(name)).map(|fact| (name.clone(), fact));
        let reads =
            source.reads.as_ref().map(|names| names.iter().map(find).collect()).transpose()?;
        Ok(Function { source, reads })
    }
}
