//! The costs that an agent plans under, and the actions that it does without.

use goap_core::ActionId;

use super::{Chore, Halt, Turn};
use crate::{episode::Episode, mind::Mind};

impl Turn<'_> {
    pub(super) fn describe(&mut self) {
        if !std::mem::replace(&mut self.described, true) {
            let Mind { belief, features, .. } = &*self.mind;
            self.book.describe(&belief.state, features.iter(), &mut self.desk.situation);
        }
    }

    /// Lays out the costs and the actions that are ruled out, for this episode or for a new one.
    pub(super) fn lay_out(&mut self, episode: &Episode) -> Result<(), Halt> {
        self.describe();
        if !self.enriched {
            self.charge(Chore::Enrich);
        }
        let desk = &mut *self.desk;
        if !std::mem::replace(&mut self.enriched, true) {
            self.memory.learner().enrich_with(
                &mut desk.enrichment,
                &desk.situation,
                self.now,
                |action, features| self.book.recall_arguments(action, features),
            );
        }
        desk.multipliers.clone_from(desk.enrichment.multipliers());
        self.lay_out_rules(episode)
    }

    /// As `lay_out`, where it matters only whether steps work, not what they cost.
    pub(super) fn lay_out_rules(&mut self, episode: &Episode) -> Result<(), Halt> {
        let desk = &mut *self.desk;
        desk.off.clear();
        if let Some(terms) = &self.mind.terms {
            desk.off.extend(&terms.forbidden);
            terms
                .costs
                .iter()
                .try_for_each(|&(action, cost)| desk.multipliers.set_cost(action, cost))?;
        }
        desk.off.extend(&episode.refused);
        desk.off
            .extend(self.book.held_back.iter().filter(|action| !episode.opened.contains(action)));
        for trouble in &episode.troubles {
            desk.multipliers.set(trouble.action, trouble.attempts)?;
            desk.off.extend(
                (trouble.failures > self.book.settings.max_retries).then_some(trouble.action),
            );
        }
        Ok(())
    }

    /// Runs `think` with more actions ruled out.
    pub(super) fn without<T>(
        &mut self,
        actions: impl IntoIterator<Item = ActionId>,
        think: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.desk.off.len();
        self.desk.off.extend(actions);
        let result = think(self);
        self.desk.off.truncate(before);
        result
    }

    /// Lets in these finer actions, unless something else rules them out too.
    pub(super) fn open(&mut self, episode: &Episode, finer: impl IntoIterator<Item = ActionId>) {
        let is_closed = |action: &ActionId| {
            self.book.play(*action).depth <= self.book.settings.max_depth
                && !episode.opened.contains(action)
        };
        let mut finer: Vec<_> = finer.into_iter().filter(is_closed).collect();
        if !finer.is_empty() {
            finer.sort_unstable();
            self.desk.off.retain(|off| finer.binary_search(off).is_err());
            self.desk.off.extend(self.mind.terms.iter().flat_map(|terms| &terms.forbidden));
        }
    }
}
