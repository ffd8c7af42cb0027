use std::{any::Any, fmt};

use crate::ActionRef;

/// What the caller lends to a search while it runs.
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Host<'a> {
    pub(crate) data: Option<&'a dyn Any>,
    pub(crate) veto: Option<&'a dyn Fn(ActionRef<'_>) -> bool>,
}

impl<'a> Host<'a> {
    /// Lends nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Data for functions made with [`CostFunction::with_data`](crate::CostFunction::with_data).
    pub fn data(mut self, data: &'a dyn Any) -> Self {
        self.data = Some(data);
        self
    }

    /// A costly check, such as a raycast, that returns true to forbid an action for this query.
    ///
    /// It is asked only about actions of a plan that would otherwise be the answer, and at most
    /// once about each.
    pub fn veto(mut self, forbids: &'a dyn Fn(ActionRef<'_>) -> bool) -> Self {
        self.veto = Some(forbids);
        self
    }
}

impl fmt::Debug for Host<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host")
            .field("data", &self.data.is_some())
            .field("veto", &self.veto.is_some())
            .finish()
    }
}
