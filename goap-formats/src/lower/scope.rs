//! The leaves of a file: names, values and numbers, with a template's parameters filled in.

use std::fmt::Write;

use goap_core::{Flaw, ModelError, Operand, Place, Value};

use super::spellings::Spellings;
use crate::{
    file::{self, Amount, Shape},
    mistake::{Checked, Mistake, Under, unknown},
};

/// The most actions that the templates of one file give.
const MAX_EXPANDED_ACTIONS: usize = 250_000;
/// The most that they may weigh: roughly their size if they were written out.
const MAX_EXPANDED_BYTES: usize = 64 << 20;
/// What a name, a value or a condition weighs beyond its text.
const ITEM_BYTES: usize = 12;

/// A template's parameter, and its value in one action.
pub type Binding<'a> = (&'a str, &'a Value<'static>);

pub struct Scope<'a> {
    /// Sorted by name. Outside a template there are none, and braces are ordinary characters.
    pub bindings: Vec<Binding<'a>>,
    pub spellings: Spellings,
    expanded_actions: usize,
    expanded_bytes: usize,
    sought: Option<&'a ModelError>,
    /// The error sought, while lowering the section that holds it.
    nearby: Option<&'a ModelError>,
}

impl<'a> Scope<'a> {
    pub fn new(sought: Option<&'a ModelError>) -> Self {
        Self {
            bindings: Vec::new(),
            spellings: Spellings::default(),
            expanded_actions: 0,
            expanded_bytes: 0,
            sought,
            nearby: None,
        }
    }

    /// Lowers what stands under `key`. If the error sought is there and no leaf explains it, the
    /// section as a whole does.
    pub fn section<T>(
        &mut self,
        key: &str,
        is_here: impl FnOnce(&Place) -> bool,
        lower: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.nearby = self.sought.filter(|error| is_here(error.place()));
        lower(self).and_then(|lowered| self.blame(|_| true).map(|()| lowered)).under(key)
    }

    /// Stops here if this is the cause of the error sought.
    pub fn blame(&self, explains: impl FnOnce(&ModelError) -> bool) -> Checked<()> {
        self.nearby.filter(|error| explains(error)).map_or(Ok(()), |error| Err(Mistake::new(error)))
    }

    pub fn count_actions(&mut self, count: usize) -> Checked<()> {
        self.expanded_actions = self.expanded_actions.saturating_add(count);
        if self.expanded_actions > MAX_EXPANDED_ACTIONS {
            let message = format!("the templates give more than {MAX_EXPANDED_ACTIONS} actions");
            return Err(Mistake::new(message));
        }
        Ok(())
    }

    /// Counts one item of an expanded action, so that a small file cannot fill the memory.
    pub fn weigh(&mut self, text_bytes: usize) -> Checked<()> {
        if !self.bindings.is_empty() {
            self.expanded_bytes += ITEM_BYTES + text_bytes;
        }
        if self.expanded_bytes > MAX_EXPANDED_BYTES {
            let message = format!("the templates expand to over {} MiB", MAX_EXPANDED_BYTES >> 20);
            return Err(Mistake::new(message));
        }
        Ok(())
    }

    fn parameter(&self, name: &str) -> Checked<&'a Value<'static>> {
        let found = self.bindings.binary_search_by_key(&name, |&(name, _)| name);
        found.map(|index| self.bindings[index].1).map_err(|_| {
            let known: Vec<_> = self.bindings.iter().map(|&(name, _)| name).collect();
            Mistake::new(unknown("parameter", name, &known))
        })
    }

    /// The text with each `{parameter}` replaced. `{{` stands for `{`.
    pub fn text(&mut self, mut rest: &str) -> Checked<String> {
        if self.bindings.is_empty() {
            return Ok(rest.into());
        }
        self.weigh(rest.len())?;
        let mut text = String::new();
        while let Some((before, after)) = rest.split_once('{') {
            text.push_str(before);
            let filled = text.len();
            if let Some(after) = after.strip_prefix('{') {
                text.push('{');
                rest = after;
            } else if let Some((name, after)) = after.split_once('}') {
                let _infallible = write!(text, "{}", self.parameter(name)?);
                rest = after;
            } else {
                return Err(Mistake::new("a `{` is not closed; for the character, write `{{`"));
            }
            self.weigh(text.len() - filled)?;
        }
        Ok(text + rest)
    }

    pub fn fact_name(&mut self, text: &str) -> Checked<String> {
        let name = self.text(text)?;
        self.blame(|error| {
            matches!(error.flaw(), Flaw::UndeclaredFact { name: given, .. } if *given == name)
        })?;
        Ok(name)
    }

    /// A string that is only a `{parameter}` gives that value, whatever its kind.
    pub fn value(&mut self, value: &Value<'static>) -> Checked<Value<'static>> {
        let Value::Symbol(text) = value else { return self.weigh(0).map(|()| value.clone()) };
        let name = text.strip_prefix('{').and_then(|text| text.strip_suffix('}'));
        match name.filter(|name| !self.bindings.is_empty() && !name.contains(['{', '}'])) {
            Some(name) if !matches!(self.parameter(name)?, Value::Symbol(_)) => {
                self.weigh(0)?;
                self.parameter(name).cloned()
            }
            _ => self.text(text).map(Value::from),
        }
    }

    pub fn amount(&mut self, amount: &Amount) -> Checked<f64> {
        let number = match self.value(&amount.0.0)? {
            Value::Number(number) => number,
            Value::Symbol(text) => {
                return Err(Mistake::new(format!("found string {text:?}, expected a number")));
            }
            Value::Flag(flag) => {
                return Err(Mistake::new(format!("found `{flag}`, expected a number")));
            }
            Value::Unknown => return Err(Mistake::new("found null, expected a number")),
        };
        self.blame(|error| {
            matches!(error.flaw(), Flaw::OutOfBounds { given, .. } if given.total_cmp(&number).is_eq())
        })?;
        Ok(number)
    }

    /// A constant that `fact` is compared with or given.
    pub fn constant(&mut self, fact: &str, value: &Value<'static>) -> Checked<Value<'static>> {
        let value = self.value(value)?;
        self.blame(|error| error.fact() == Some(fact) && is_flawed(&value, error.flaw()))?;
        self.spellings.note(fact, &value)?;
        Ok(value)
    }

    /// What `fact` is compared with or given.
    pub fn operand(&mut self, fact: &str, operand: &file::Operand) -> Checked<Operand<'static>> {
        match operand {
            Shape::Plain(value) => self.constant(fact, value).map(Operand::Value),
            Shape::Table(other) => {
                let other = self.fact_name(&other.fact).under("fact")?;
                self.blame(|error| {
                    error.fact() == Some(fact)
                        && matches!(error.flaw(), Flaw::WrongKind { given, .. } if *given == other)
                })?;
                Ok(Operand::Fact(other))
            }
            Shape::List(never) => match *never {},
        }
    }
}

fn is_flawed(value: &Value<'_>, flaw: &Flaw) -> bool {
    match (value, flaw) {
        (_, Flaw::WrongKind { given_kind, .. }) => value.kind() == Some(*given_kind),
        (Value::Number(number), Flaw::NumberOutOfRange(given) | Flaw::NumberTooPrecise(given)) => {
            given.total_cmp(number).is_eq()
        }
        (Value::Unknown, Flaw::UnknownValue(_)) => true,
        _ => false,
    }
}

/// Lowers each item of a list.
pub fn each<T, U>(items: &[T], mut lower: impl FnMut(&T) -> Checked<U>) -> Checked<Vec<U>> {
    items.iter().enumerate().map(|(index, item)| lower(item).under(index)).collect()
}
