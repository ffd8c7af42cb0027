//! Actions that another always beats on declared costs.

use foldhash::{HashMap, HashSet};

use super::{Finding, Lint, Runnable, Severity, Slip};
use crate::{
    ActionRef,
    model::{
        price::Tariff,
        rules::{Change, Formula, Test},
    },
};

/// How many of the cheapest rivals are tried for each part of a precondition.
const MAX_RIVALS: usize = 32;

/// A part of a precondition.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Need<'a> {
    Test(Test),
    Choice(&'a [Formula]),
}

fn needs(action: ActionRef<'_>) -> impl Iterator<Item = Need<'_>> {
    let Formula { tests, choices } = &action.rule().precondition;
    tests.iter().copied().map(Need::Test).chain(choices.iter().map(|choice| Need::Choice(choice)))
}

fn least(action: ActionRef<'_>) -> f64 {
    Tariff::of(action.rule()).least
}

pub fn findings(lint: &Lint<'_>, runnable: &Runnable) -> Vec<Finding> {
    let mut groups = HashMap::<Vec<&Change>, Vec<_>>::default();
    for action in lint.start.domain().actions().filter(|&action| runnable.may_run(action)) {
        let mut effects: Vec<_> = action.rule().changes.iter().collect();
        effects.sort_by_key(|change| change.fact);
        groups.entry(effects).or_default().push(action);
    }
    let held_back = lint.held_back.iter().copied().collect::<HashSet<_>>();
    let can_win = |action: ActionRef<'_>| {
        !action.rule().has_dynamic_cost() && !held_back.contains(&action.id())
    };
    let groups =
        groups.into_iter().filter(|(effects, group)| !effects.is_empty() && group.len() > 1);
    let mut pairs: Vec<_> = groups.flat_map(|(_, group)| beaten(group, can_win)).collect();
    pairs.sort_by_key(|(loser, _)| loser.id());
    let finding = |(loser, winner): (ActionRef<'_>, ActionRef<'_>)| {
        let message = format!(
            "`{loser}` is only a fallback: `{winner}` has the same effects, needs no more, \
             and costs less"
        );
        let finding = Finding::new(Slip::CheaperTwin, Severity::Note, loser.name(), message);
        Finding { likely: Some(winner.name().into()), ..finding }
    };
    pairs.into_iter().map(finding).collect()
}

/// Each beaten action of a group with the same effects, and what beats it.
fn beaten<'a>(
    mut group: Vec<ActionRef<'a>>,
    can_win: impl Fn(ActionRef<'a>) -> bool,
) -> Vec<(ActionRef<'a>, ActionRef<'a>)> {
    group.sort_by(|&one, &other| least(one).total_cmp(&least(other)));
    let mut counts = HashMap::<_, usize>::default();
    for need in group.iter().copied().flat_map(needs) {
        *counts.entry(need).or_default() += 1;
    }
    // A rival is filed under its rarest need, which any action that it beats has too.
    let (mut rivals, mut pairs) = (HashMap::<_, Vec<ActionRef<'a>>>::default(), Vec::new());
    for action in group {
        let own: HashSet<_> = needs(action).collect();
        let keys = [None].into_iter().chain(needs(action).map(Some));
        let winner = (keys.filter_map(|key| rivals.get(&key)))
            .flat_map(|rivals| rivals.iter().copied().take(MAX_RIVALS))
            .find(|&rival| least(rival) < least(action) && needs(rival).all(|n| own.contains(&n)));
        if let Some(winner) = winner {
            pairs.push((action, winner));
        } else if can_win(action) {
            rivals.entry(needs(action).min_by_key(|need| counts[need])).or_default().push(action);
        }
    }
    pairs
}
