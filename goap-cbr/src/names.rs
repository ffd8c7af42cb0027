//! The names of a context's features. Contexts of one source tend to have the same, and share them.

use crate::Name;

const PLACES: usize = 256;
/// Up to this many names are searched one by one.
const FEW: usize = 6;

#[derive(Clone, Default)]
pub(crate) struct Names {
    sorted: Vec<Name>,
    /// Once there are many: by a few bits of a name's hash, 1 more than the position of the last
    /// name with those bits, or 0 if there is none.
    places: Option<Box<[u8; PLACES]>>,
}

impl Names {
    #[inline]
    pub(crate) fn sorted(&self) -> &[Name] {
        &self.sorted
    }

    #[inline]
    pub(crate) fn find(&self, name: &Name) -> Option<usize> {
        let is_it = |own: &Name| own.fingerprint() == name.fingerprint();
        if let Some(places) = &self.places {
            let likely = usize::from(places[name.fingerprint() as usize % PLACES].checked_sub(1)?);
            if self.sorted.get(likely).is_some_and(is_it) {
                return Some(likely);
            }
        }
        self.sorted.iter().position(is_it)
    }

    /// Keeps the first `len` names, and changes those from `first` on.
    pub(crate) fn edit(&mut self, len: usize, first: usize, change: impl FnOnce(&mut Vec<Name>)) {
        let is_cut = len < self.sorted.len();
        self.sorted.truncate(len);
        change(&mut self.sorted);
        if self.places.is_none() && self.sorted.len() <= FEW {
            return;
        }
        // An entry that is left behind only sends `find` the slow way.
        let first = if self.places.is_none() || is_cut { 0 } else { first };
        let places = self.places.get_or_insert_with(|| Box::new([0; PLACES]));
        if is_cut {
            places.fill(0);
        }
        for (index, name) in self.sorted.iter().enumerate().skip(first) {
            places[name.fingerprint() as usize % PLACES] =
                u8::try_from(index + 1).unwrap_or(u8::MAX);
        }
    }
}
