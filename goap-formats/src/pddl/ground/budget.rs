use crate::pddl::syntax::{Parsed, Span};

/// The most bindings and atoms that grounding may try.
const MAX_WORK: usize = 200_000_000;
/// The most literals and effects in all ground actions together.
const MAX_SIZE: usize = 16_000_000;

/// Ends grounding before it exhausts the user's patience or memory.
#[derive(Default)]
pub struct Budget {
    /// What is being grounded.
    pub span: Span,
    work: usize,
    size: usize,
}

impl Budget {
    pub fn work(&mut self, amount: usize) -> Parsed<()> {
        self.work += amount;
        self.check(self.work, MAX_WORK, "combinations of objects to try")
    }

    pub fn grow(&mut self, amount: usize) -> Parsed<()> {
        self.size += amount;
        self.check(self.size, MAX_SIZE, "ground conditions and effects")
    }

    pub fn check(&self, count: usize, limit: usize, what: &str) -> Parsed<()> {
        if count <= limit {
            return Ok(());
        }
        Err(self.span.fault(format_args!(
            "the task is too large to ground: it passed the limit of {limit} {what} here"
        )))
    }
}
