//! The features that outcomes are recorded with, and plans are priced by.

use std::sync::LazyLock;

use goap_cbr::{Context, Feature, Name};
use goap_core::{ActionRef, State, Value};

use crate::playbook::Pages;

impl Pages {
    /// The host's own features win over facts of the same name.
    pub fn describe<'a>(
        &self,
        state: &State,
        host: impl Iterator<Item = (&'a Name, &'a Feature)>,
        into: &mut Context,
    ) {
        into.clear();
        // Both are in order of name, and a context is filled fastest that way.
        let mut facts = &self.features[..];
        let mut describe_facts = |before: Option<&Name>, into: &mut Context| {
            let count = facts.partition_point(|(_, name)| before.is_none_or(|end| name <= end));
            for (fact, name) in facts.split_off(..count).unwrap_or_default() {
                match state.get(*fact) {
                    Ok(Value::Flag(flag)) => into.insert(name, flag),
                    Ok(Value::Number(number)) => into.insert(name, number),
                    Ok(Value::Symbol(symbol)) => into.insert(name, &*symbol),
                    _ => {}
                }
            }
        };
        for (name, feature) in host {
            describe_facts(Some(name), into);
            into.insert(name, feature);
        }
        describe_facts(None, into);
    }

    /// Replaces the features with those of an attempt at the action.
    #[inline]
    pub fn recall_arguments(&self, action: ActionRef<'_>, features: &mut Context) {
        features.clear();
        if !action.arguments().is_empty() {
            let known = self.play(action.id()).arguments.get_or_init(|| {
                describe_arguments(action, features);
                features.clone()
            });
            features.clone_from(known);
        }
    }
}

/// An action's arguments, as features of an attempt.
pub fn describe_arguments(action: ActionRef<'_>, into: &mut Context) {
    static NAMES: LazyLock<[Name; 4]> =
        LazyLock::new(|| [1, 2, 3, 4].map(|place| format!("argument {place}").into()));
    for (name, argument) in NAMES.iter().zip(action.arguments()) {
        into.insert(name, argument.as_str());
    }
}
