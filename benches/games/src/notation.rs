//! The shorthand that the generators are written in. A fact is declared by its first mention.
//!
//! | Word | As a need | As a change |
//! |---|---|---|
//! | `lit`, `!lit` | the flag is true, or false | sets it so |
//! | `at=mill`, `clay=0` | the fact has the value | sets it |
//! | `clay>=2`, `clay<=2` | a bound on a counter | |
//! | `clay+2`, `clay-2` | | adds; or spends, and so needs as much |

use crate::{Change, Family, Game, Kind, Need, Relation, Rule, Variable};

impl Game {
    pub(crate) fn empty(family: Family, size: usize) -> Self {
        Self { family, size, facts: vec![], rules: vec![], goal: vec![], starts: vec![] }
    }

    pub(crate) fn declare(&mut self, name: &str, kind: Kind) -> usize {
        self.facts.iter().position(|fact| fact.name == name).unwrap_or_else(|| {
            self.facts.push(Variable { name: name.into(), kind, initial: 0 });
            self.facts.len() - 1
        })
    }

    pub(crate) fn begin_with(&mut self, name: &str, kind: Kind, value: impl Into<i32>) {
        let fact = self.declare(name, kind);
        self.facts[fact].initial = value.into();
    }

    pub(crate) fn want(&mut self, needs: &str) {
        let needs = self.needs(needs);
        self.goal.extend(needs);
    }

    /// Adds a rule written as `needs -> changes`.
    pub(crate) fn rule(&mut self, name: &str, cost: u32, text: &str) -> &mut Rule {
        let (needs, changes) = text.split_once("->").expect("a rule has an arrow");
        let mut needs = self.needs(needs);
        let changes: Vec<_> = changes.split_whitespace().map(|word| self.change(word)).collect();
        for &(fact, change) in &changes {
            if let Change::Add(amount @ ..0) = change {
                needs.push(Need { fact, relation: Relation::AtLeast, value: -amount });
            }
        }
        self.rules.push_mut(Rule { name: name.into(), cost, burden: None, needs, changes })
    }

    fn needs(&mut self, text: &str) -> Vec<Need> {
        let need = |word: &str| {
            let (relation, (fact, value)) = if let Some((name, bound)) = word.split_once(">=") {
                (Relation::AtLeast, self.valued(name, bound))
            } else if let Some((name, bound)) = word.split_once("<=") {
                (Relation::AtMost, self.valued(name, bound))
            } else {
                (Relation::Is, self.assignment(word))
            };
            Need { fact, relation, value }
        };
        text.split_whitespace().map(need).collect()
    }

    fn change(&mut self, word: &str) -> (usize, Change) {
        if let Some(sign) = word.find(['+', '-']) {
            let (fact, amount) = self.valued(&word[..sign], &word[sign..]);
            (fact, Change::Add(amount))
        } else {
            let (fact, value) = self.assignment(word);
            (fact, Change::Set(value))
        }
    }

    fn assignment(&mut self, word: &str) -> (usize, i32) {
        if let Some((name, value)) = word.split_once('=') {
            return self.valued(name, value);
        }
        (self.declare(word.trim_start_matches('!'), Kind::Flag), (!word.starts_with('!')).into())
    }

    fn valued(&mut self, name: &str, value: &str) -> (usize, i32) {
        let fact = self.declare(name, Kind::Counter);
        let value = match self.facts[fact].kind {
            Kind::Symbol(names) => names.iter().position(|&n| n == value).map(|n| n as i32),
            _ => value.parse().ok(),
        };
        (fact, value.expect("the value suits the fact"))
    }
}
