use std::fmt;
use std::sync::Arc;

use crate::names::Names;
use crate::{Feature, Name, hash};

/// The named features of a situation. No schema is needed, and any feature may be missing.
///
/// ```
/// let context = goap_cbr::Context::new().with("weather", "rain").with("load_kg", 80.0);
/// assert_eq!(context.to_string(), "load_kg=80 weather=rain");
/// ```
#[derive(Default)]
pub struct Context {
    /// The sum of the features' hashes, so that a change updates it in constant time.
    fingerprint: u64,
    /// They outlast `clear`, for the next filling to reuse. Only those with a value count.
    names: Option<Arc<Names>>,
    values: Vec<Feature>,
}

impl Context {
    /// A context with no features, to borrow.
    pub const EMPTY: &'static Self = &Self::new();

    /// A context with no features.
    pub const fn new() -> Self {
        Self { fingerprint: 0, names: None, values: Vec::new() }
    }

    /// This context with one more feature; see [`set`](Self::set).
    #[must_use]
    pub fn with(mut self, name: impl Into<Name>, value: impl Into<Feature>) -> Self {
        self.set(name, value);
        self
    }

    /// Sets a feature. A NaN or an infinity is a failed reading, and leaves the feature missing.
    pub fn set(&mut self, name: impl Into<Name>, value: impl Into<Feature>) {
        self.insert(&name.into(), value);
    }

    /// As [`set`](Self::set). It is quickest at refilling a cleared context in order of name.
    #[inline(always)]
    pub fn insert(&mut self, name: &Name, value: impl Into<Feature>) {
        let next = self.names.as_ref().and_then(|all| all.sorted().get(self.len()));
        if next.is_none_or(|next| next.fingerprint() != name.fingerprint()) {
            return self.put(name, value.into());
        }
        // Unlike `push`, this makes the value in its place. A copy of a value just made is slow.
        self.values.extend([value].into_iter().map(Into::into));
        match self.values.last().filter(|value| value.is_finite()) {
            Some(value) => {
                self.fingerprint = self.fingerprint.wrapping_add(entry_hash(name, value));
            }
            None => drop(self.values.pop()),
        }
    }

    fn put(&mut self, name: &Name, value: Feature) {
        if !value.is_finite() {
            self.remove(name);
            return;
        }
        self.fingerprint = self.fingerprint.wrapping_add(entry_hash(name, &value));
        match self.position(name) {
            Ok(index) => {
                let old = std::mem::replace(&mut self.values[index], value);
                self.fingerprint = self.fingerprint.wrapping_sub(entry_hash(name, &old));
            }
            Err(index) => {
                self.edit_names(index, |names| names.insert(index, name.clone()));
                self.values.insert(index, value);
            }
        }
    }

    /// Removes a feature, and returns its value.
    pub fn remove(&mut self, name: &str) -> Option<Feature> {
        let index = self.position(name).ok()?;
        let hash = entry_hash(&self.names()[index], &self.values[index]);
        self.fingerprint = self.fingerprint.wrapping_sub(hash);
        self.edit_names(index, |names| drop(names.remove(index)));
        Some(self.values.remove(index))
    }

    /// Removes every feature, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.values.clear();
        self.fingerprint = 0;
    }

    /// The value of a feature.
    pub fn get(&self, name: &str) -> Option<&Feature> {
        self.position(name).ok().map(|index| &self.values[index])
    }

    /// As [`get`](Self::get), and quicker.
    #[inline]
    pub fn find(&self, name: &Name) -> Option<&Feature> {
        self.values.get(self.names.as_ref().filter(|_| !self.is_empty())?.find(name)?)
    }

    /// The features, in order of name.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Name, &Feature)> + Clone {
        self.names().iter().zip(&self.values)
    }

    /// The number of features.
    #[inline]
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether there are no features.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// A hash of all features that is the same on every platform, and takes no time to get.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    #[inline]
    fn names(&self) -> &[Name] {
        self.names.as_ref().map_or(&[], |names| &names.sorted()[..self.len()])
    }

    fn edit_names(&mut self, first: usize, change: impl FnOnce(&mut Vec<Name>)) {
        Arc::make_mut(self.names.get_or_insert_default()).edit(self.values.len(), first, change);
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        // Contexts are mostly filled in order.
        if self.names().last().is_none_or(|last| last.as_str() < name) {
            return Err(self.len());
        }
        self.names().binary_search_by(|own| own.as_str().cmp(name))
    }
}

impl Clone for Context {
    fn clone(&self) -> Self {
        Self {
            fingerprint: self.fingerprint,
            names: self.names.clone(),
            values: self.values.clone(),
        }
    }

    /// Reuses the memory.
    fn clone_from(&mut self, source: &Self) {
        self.fingerprint = source.fingerprint;
        if self.names.as_ref().map(Arc::as_ptr) != source.names.as_ref().map(Arc::as_ptr) {
            self.names.clone_from(&source.names);
        }
        self.values.clone_from(&source.values);
    }
}

impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint && self.iter().eq(other.iter())
    }
}

#[inline]
fn entry_hash(name: &Name, value: &Feature) -> u64 {
    hash::mix(name.fingerprint(), value.fingerprint())
}

impl<N: Into<Name>, F: Into<Feature>> Extend<(N, F)> for Context {
    fn extend<I: IntoIterator<Item = (N, F)>>(&mut self, features: I) {
        for (name, value) in features {
            self.set(name, value);
        }
    }
}

impl<N: Into<Name>, F: Into<Feature>> FromIterator<(N, F)> for Context {
    fn from_iter<I: IntoIterator<Item = (N, F)>>(features: I) -> Self {
        let mut context = Self::new();
        context.extend(features);
        context
    }
}

impl From<&Feature> for Feature {
    fn from(value: &Feature) -> Self {
        value.clone()
    }
}

impl fmt::Display for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (name, value)) in self.iter().enumerate() {
            write!(f, "{}{name}={value}", if index == 0 { "" } else { " " })?;
        }
        Ok(())
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// A case's context together with an attempt's own features, which win over it.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    /// What holds for the whole case.
    pub context: &'a Context,
    /// What holds for one attempt.
    pub features: &'a Context,
}

impl<'a> Situation<'a> {
    /// The value of a feature.
    pub fn get(self, name: &str) -> Option<&'a Feature> {
        self.features.get(name).or_else(|| self.context.get(name))
    }

    /// As [`get`](Self::get), and quicker.
    #[inline]
    pub fn find(self, name: &Name) -> Option<&'a Feature> {
        self.features.find(name).or_else(|| self.context.find(name))
    }

    /// The features, each name once.
    pub fn iter(self) -> impl Iterator<Item = (&'a Name, &'a Feature)> + Clone {
        let shown = move |(name, _): &(&Name, &Feature)| self.features.find(name).is_none();
        self.features.iter().chain(self.context.iter().filter(shown))
    }

    /// A hash of all features.
    pub fn fingerprint(self) -> u64 {
        self.context.fingerprint ^ self.features.fingerprint.rotate_left(1)
    }
}

impl<'a> From<&'a Context> for Situation<'a> {
    fn from(context: &'a Context) -> Self {
        Self { context, features: Context::EMPTY }
    }
}
