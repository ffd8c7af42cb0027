//! What the work outside searches counts for, in the units of a search's effort.

use super::Turn;

#[derive(Clone, Copy)]
pub enum Chore {
    Turn,
    Check,
    Enrich,
    Estimate,
    Recall,
    Record,
    StartSearch,
    Subgoal,
}

impl Turn<'_> {
    /// A chore is charged even when a cache spares it, or a game that was saved and loaded would
    /// fit other agents into its frames than one that ran on.
    pub(super) fn charge(&mut self, chore: Chore) {
        let (actions, features) =
            (self.book.plays.len(), self.book.features.len() + self.mind.features.iter().len());
        self.effort.total += match chore {
            Chore::Turn => 5 + features / 4,
            Chore::Check => 2 + actions / 32,
            Chore::Enrich => 2 * actions,
            Chore::Estimate => 2,
            Chore::Recall => 2 * features,
            Chore::Record => 5 + features,
            Chore::StartSearch => 2 + actions / 8,
            Chore::Subgoal => 5 * actions,
        } as u64;
    }
}
