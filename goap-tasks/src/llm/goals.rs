//! From words to a checked goal.

use goap_core::{Comparison, Condition, Domain, Goal, Kind, State, Value, fact, likely_meant};
use serde::Deserialize;
use serde_json::json;

use super::{Error, Model, schema};

const MAX_CONDITIONS: usize = 32;

const INSTRUCTIONS: &str = "\
You turn a request into a goal for a planner. Reply with JSON and nothing else: \
{\"conditions\": [{\"fact\": ..., \"op\": \"==\", \"value\": ...}]}. \
List only what must be true at the end, not the steps on the way. Use only the given facts and \
symbols; numbers also allow !=, <, <=, > and >=. If they cannot express the request, list nothing.";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reply {
    conditions: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Test {
    fact: String,
    op: Comparison,
    value: Value<'static>,
}

impl Test {
    fn condition(&self) -> Condition {
        fact(&self.fact).compare(self.op, self.value.clone())
    }

    fn contradicts(&self, other: &Self) -> bool {
        self.fact == other.fact
            && if self.value == other.value {
                self.op == other.op.opposite()
            } else {
                [self.op, other.op] == [Comparison::Equal; 2]
            }
    }
}

impl Model {
    /// The goal that the words ask for, in the state's domain. It uses only that domain's facts
    /// and symbols. Whether it is what was meant is for a person to judge, so show it.
    ///
    /// # Errors
    /// A call failed, the model found no goal, or its replies stayed unusable.
    pub async fn goal(&self, words: &str, state: &State) -> Result<Goal, Error> {
        let domain = state.domain();
        let symbols: Vec<_> = domain.symbols().collect();
        let mut lines = vec![format!("Facts now: {}", json!(state))];
        lines.extend((!symbols.is_empty()).then(|| format!("Symbols: {}", json!(symbols))));
        lines.push(format!("Request: {words}"));
        let (schema, mut retries) = (conditions(domain), self.endpoint.options.retries);
        loop {
            let reply = self.complete(INSTRUCTIONS, &lines.join("\n"), &schema).await;
            match reply.and_then(|reply| self.compile(reply, domain)) {
                Err(error) if error.is_models_slip() && retries > 0 => {
                    lines.push(format!("Last time, {error}"));
                    retries -= 1;
                }
                settled => return settled,
            }
        }
    }

    fn compile(&self, Reply { conditions }: Reply, domain: &Domain) -> Result<Goal, Error> {
        let unusable = |why: String| Error::Unusable(self.endpoint.quote(&why));
        match conditions.len() {
            0 => return Err(Error::NoGoal),
            1..=MAX_CONDITIONS => {}
            _ => return Err(unusable(format!("it has more than {MAX_CONDITIONS} conditions"))),
        }
        let mut tests = Vec::new();
        for test in &conditions {
            if let Value::Symbol(symbol) = &test.value
                && !domain.symbols().any(|known| known == symbol)
            {
                let likely = likely_meant(symbol, domain.symbols());
                let hint = likely.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
                return Err(unusable(format!("the domain has no symbol `{symbol}`{hint}")));
            }
            let (rival, test) =
                (conditions.iter().find(|it| it.contradicts(test)), test.condition());
            if let Some(rival) = rival {
                return Err(unusable(format!("`{test}` contradicts `{}`", rival.condition())));
            }
            if !tests.contains(&test) {
                tests.push(test);
            }
        }
        domain.goal(Condition::all(tests)).map_err(|error| unusable(error.to_string()))
    }
}

fn conditions(domain: &Domain) -> serde_json::Value {
    let (equality, order) = (&["==", "!="][..], &["==", "!=", "<", "<=", ">", ">="][..]);
    let kinds = [
        (Kind::Flag, &equality[..1], Some(json!({"type": "boolean"}))),
        (Kind::Symbol, equality, schema::one_of(domain.symbols())),
        (Kind::Number, order, Some(json!({"type": "number"}))),
    ];
    let tests = kinds.into_iter().filter_map(|(kind, ops, value)| {
        let facts = domain.facts().filter(|&fact| domain.fact_kind(fact) == Some(kind));
        let facts = schema::one_of(facts.map(|fact| domain.fact_name(fact)))?;
        let ops = schema::one_of(ops.iter().copied());
        Some(schema::object([("fact", Some(facts)), ("op", ops), ("value", Some(value?))]))
    });
    let test = json!({"anyOf": tests.collect::<Vec<_>>()});
    let most = MAX_CONDITIONS.min(2 * domain.facts().len());
    schema::object([("conditions", Some(schema::list(test, most)))])
}
