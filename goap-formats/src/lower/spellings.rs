//! Symbols need no declaration, so `"Forest"` for `"forest"` would change the plan in silence.

use foldhash::{HashMap, fast::FixedState};
use goap_core::Value;
use indexmap::IndexMap;

use crate::mistake::{Checked, Mistake};

type Named<T> = IndexMap<String, T, FixedState>;

#[derive(Default)]
pub struct Spellings {
    /// For each fact, how often each symbol is written.
    counts: Named<Named<usize>>,
    sought: Option<Slip>,
}

pub struct Slip {
    fact: String,
    written: String,
    meant: String,
}

impl Spellings {
    /// Stops where the slip is written.
    pub fn seeking(slip: Slip) -> Self {
        Self { sought: Some(slip), ..Self::default() }
    }

    pub fn note(&mut self, fact: &str, value: &Value<'_>) -> Checked<()> {
        let Value::Symbol(symbol) = value else { return Ok(()) };
        if let Some(Slip { written, meant, .. }) =
            self.sought.as_ref().filter(|slip| slip.fact == fact && slip.written == *symbol)
        {
            return Err(Mistake::new(format!(
                "{written:?} differs from {meant:?}, another value of `{fact}`, only in letter case \
                 or spaces: spell them alike"
            )));
        }
        *entry(entry(&mut self.counts, fact), symbol) += 1;
        Ok(())
    }

    /// A symbol that is written once, beside a look-alike that is written more often. One that is
    /// meant is both given and tested.
    pub fn slip(&self) -> Option<Slip> {
        let fold = |symbol: &str| symbol.trim().to_lowercase();
        self.counts.iter().find_map(|(fact, counts)| {
            let repeated = counts.iter().filter(|(_, count)| **count > 1);
            let repeated: HashMap<_, _> = repeated.map(|(name, _)| (fold(name), name)).collect();
            counts.iter().filter(|(_, count)| **count == 1).find_map(|(written, _)| {
                let meant = (*repeated.get(&fold(written))?).clone();
                Some(Slip { fact: fact.clone(), written: written.clone(), meant })
            })
        })
    }
}

/// Allocates only for a new name.
fn entry<'a, T: Default>(map: &'a mut Named<T>, name: &str) -> &'a mut T {
    let index = map.get_index_of(name);
    let index = index.unwrap_or_else(|| map.insert_full(name.into(), T::default()).0);
    &mut map[index]
}
