//! Facts that nothing sets or reads, and symbols that nothing gives.

use foldhash::{HashMap, fast::FixedState};
use indexmap::IndexMap;

use super::{Finding, Lint, Severity, Slip};
use crate::{
    ActionRef, FactId, Kind, likely_meant,
    model::rules::{Facts, Formula, Rule, Term, UNKNOWN},
};

/// The most pairs of words that are compared in looking for the ones that were meant.
const MAX_COMPARISONS: usize = 1_000_000;

/// Symbols, each with whatever first mentions it.
type Symbols<'a> = IndexMap<&'a str, Option<&'a str>, FixedState>;

#[derive(Clone, Default)]
struct Uses<'a> {
    is_read: bool,
    is_set: bool,
    /// It is given another fact's value, which could be any symbol.
    is_copied_into: bool,
    tested: Symbols<'a>,
    given: Symbols<'a>,
}

pub fn findings(lint: &Lint<'_>) -> Vec<Finding> {
    let (domain, mut findings, mut budget) = (lint.start.domain(), Vec::new(), MAX_COMPARISONS);
    for (fact, uses) in domain.facts().zip(survey(lint)) {
        let (name, is_sensed) = (domain.fact_name(fact), lint.is_sensed(fact));
        if !is_sensed && !uses.is_copied_into {
            findings.extend(uses.never_given(name, &mut budget));
        }
        findings.extend(uses.in_wrong_case(name));
        let (kind, severity, what) = match (uses.is_set || is_sensed, uses.is_read) {
            (false, false) => (Slip::UnusedFact, Severity::Warning, "is neither set nor read"),
            (false, true) => {
                (Slip::NeverSet, Severity::Note, "is set by no action: only a sensor can change it")
            }
            (true, false) if !is_sensed => (
                Slip::NeverRead,
                Severity::Note,
                "is set, but no condition, effect or cost reads it",
            ),
            (true, _) => continue,
        };
        findings.push(Finding::new(kind, severity, name, format!("`{name}` {what}")));
    }
    findings
}

fn survey<'a>(lint: &Lint<'a>) -> Vec<Uses<'a>> {
    let (start, domain) = (lint.start, lint.start.domain());
    let is_symbol = |fact: FactId, raw| domain.kind(fact) == Kind::Symbol && raw != UNKNOWN;
    let reads_all = domain.0.rules.iter().any(Rule::cost_reads_everything);
    let mut uses = vec![Uses { is_read: reads_all, ..Uses::default() }; domain.facts().len()];
    for fact in domain.facts().filter(|&fact| is_symbol(fact, start.raw(fact))) {
        uses[fact.index()].given.insert(start.symbol_name(start.raw(fact)), None);
    }
    let test = |uses: &mut [Uses<'a>], formula: &Formula, by, strangers: &'a [(i64, String)]| {
        formula.for_each_test(&mut |test| {
            test.facts().for_each(|fact| uses[fact.index()].is_read = true);
            if let Term::Constant(raw) = test.operand
                && is_symbol(test.fact, raw)
            {
                let symbol = domain.0.names.symbol_name(raw, strangers);
                uses[test.fact.index()].tested.entry(symbol).or_insert(by);
            }
        });
    };
    for &(name, goal) in &lint.goals {
        test(&mut uses, &goal.0.formula, Some(name), &goal.0.strangers);
    }
    for action in domain.actions() {
        let (rule, by) = (action.rule(), Some(ActionRef::name(action)));
        let guards = rule.changes.iter().map(|change| &change.when);
        for formula in guards.chain(rule.cost_conditions()).chain([&rule.precondition]) {
            test(&mut uses, formula, by, &[]);
        }
        let operands = rule.changes.iter().filter_map(|change| change.operand.fact());
        operands.chain(rule.cost_inputs()).for_each(|fact| uses[fact.index()].is_read = true);
        for change in &rule.changes {
            let uses = &mut uses[change.fact.index()];
            uses.is_set = true;
            uses.is_copied_into |= change.operand.fact().is_some();
            if let Some(raw) = change.constant().filter(|&raw| is_symbol(change.fact, raw)) {
                uses.given.entry(start.symbol_name(raw)).or_insert(by);
            }
        }
    }
    test(&mut uses, &domain.0.invariant, None, &[]);
    uses
}

impl Uses<'_> {
    fn never_given(&self, fact: &str, budget: &mut usize) -> Vec<Finding> {
        let strays = self.tested.iter().filter(|(symbol, _)| !self.given.contains_key(*symbol));
        let finding = |(symbol, by): (&&str, &Option<_>)| {
            *budget = budget.saturating_sub(self.given.len());
            let likely = (*budget > 0).then(|| likely_meant(symbol, self.given.keys().copied()));
            let likely = likely.flatten();
            let by = by.map_or("an invariant".into(), |name| format!("`{name}`"));
            let what = format!("{by} tests `{fact}` for `{symbol}`, which no action gives it");
            // A fact that no action sets is there for sensors, whose symbols are unknown.
            (self.is_set || likely.is_some()).then(|| stray(fact, &what, likely))
        };
        strays.filter_map(finding).collect()
    }

    /// Symbols that are given, where only another spelling is tested.
    fn in_wrong_case(&self, fact: &str) -> Vec<Finding> {
        let sound = self.tested.keys().filter(|&symbol| self.given.contains_key(symbol));
        let sound: HashMap<_, _> = sound.map(|&symbol| (symbol.to_lowercase(), symbol)).collect();
        let untested = self.given.iter().filter(|(symbol, _)| !self.tested.contains_key(*symbol));
        let finding = |(symbol, by): (&&str, &Option<_>)| {
            let likely = sound.get(&symbol.to_lowercase())?;
            let by = by.map_or("the start state".into(), |name| format!("`{name}`"));
            let what = format!("{by} sets `{fact}` to `{symbol}`, which nothing tests for");
            Some(stray(fact, &what, Some(likely)))
        };
        untested.filter_map(finding).collect()
    }
}

fn stray(fact: &str, what: &str, likely: Option<&str>) -> Finding {
    let hint = likely.map(|likely| format!("; did you mean `{likely}`?")).unwrap_or_default();
    let finding = Finding::new(Slip::StraySymbol, Severity::Warning, fact, format!("{what}{hint}"));
    Finding { likely: likely.map(Into::into), ..finding }
}
