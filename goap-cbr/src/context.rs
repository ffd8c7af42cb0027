use std::fmt;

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
    /// Sorted by name.
    features: Vec<(Name, Feature)>,
    /// Once there are many: by a few bits of a name's hash, 1 more than the position of the last
    /// feature with those bits, or 0 if there is none.
    places: Option<Box<[u8; PLACES]>>,
}

const PLACES: usize = 256;
/// Up to this many features are searched one by one.
const FEW: usize = 6;

impl Context {
    /// A context with no features, to borrow.
    pub const EMPTY: &'static Self = &Self::new();

    /// A context with no features.
    pub const fn new() -> Self {
        Self { fingerprint: 0, features: Vec::new(), places: None }
    }

    /// This context with one more feature; see [`set`](Self::set).
    #[must_use]
    pub fn with(mut self, name: impl Into<Name>, value: impl Into<Feature>) -> Self {
        self.set(name, value);
        self
    }

    /// Sets a feature. A NaN or an infinity is a failed reading, and leaves the feature missing.
    pub fn set(&mut self, name: impl Into<Name>, value: impl Into<Feature>) {
        let (name, value) = (name.into(), value.into());
        if !value.is_finite() {
            self.remove(&name);
            return;
        }
        self.fingerprint = self.fingerprint.wrapping_add(entry_hash(&name, &value));
        match self.position(&name) {
            Ok(index) => {
                let old = std::mem::replace(&mut self.features[index].1, value);
                self.fingerprint = self.fingerprint.wrapping_sub(entry_hash(&name, &old));
            }
            Err(index) => {
                self.features.insert(index, (name, value));
                self.note_places(index);
            }
        }
    }

    /// Removes a feature, and returns its value.
    pub fn remove(&mut self, name: &str) -> Option<Feature> {
        let index = self.position(name).ok()?;
        let (name, value) = self.features.remove(index);
        self.note_places(index);
        self.fingerprint = self.fingerprint.wrapping_sub(entry_hash(&name, &value));
        Some(value)
    }

    /// Removes every feature, and keeps the memory.
    pub fn clear(&mut self) {
        self.features.clear();
        self.fingerprint = 0;
        self.places.iter_mut().for_each(|places| places.fill(0));
    }

    /// The value of a feature.
    pub fn get(&self, name: &str) -> Option<&Feature> {
        self.position(name).ok().map(|index| &self.features[index].1)
    }

    /// As [`get`](Self::get), and quicker.
    #[inline]
    pub fn find(&self, name: &Name) -> Option<&Feature> {
        let is_it = |(own, _): &&(Name, Feature)| own.fingerprint() == name.fingerprint();
        let likely = match &self.places {
            Some(places) => {
                usize::from(places[name.fingerprint() as usize % PLACES].checked_sub(1)?)
            }
            None => 0,
        };
        let found =
            self.features.get(likely).filter(is_it).or_else(|| self.features.iter().find(is_it));
        found.map(|(_, value)| value)
    }

    /// The features, in order of name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Name, &Feature)> + Clone {
        self.features.iter().map(|(name, value)| (name, value))
    }

    /// The number of features.
    pub fn len(&self) -> usize {
        self.features.len()
    }

    /// Whether there are no features.
    pub fn is_empty(&self) -> bool {
        self.features.is_empty()
    }

    /// A hash of all features that is the same on every platform, and takes no time to get.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Brings `places` up to date for the features from this position on. An entry that is left
    /// behind only sends `find` the slow way.
    fn note_places(&mut self, first: usize) {
        let first = if self.places.is_some() { first } else { 0 };
        if self.places.is_some() || self.features.len() > FEW {
            let places = self.places.get_or_insert_with(|| Box::new([0; PLACES]));
            for (index, (name, _)) in self.features.iter().enumerate().skip(first) {
                places[name.fingerprint() as usize % PLACES] =
                    u8::try_from(index + 1).unwrap_or(u8::MAX);
            }
        }
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        // Contexts are mostly filled in order.
        if self.features.last().is_none_or(|(last, _)| last.as_str() < name) {
            return Err(self.features.len());
        }
        self.features.binary_search_by(|(own, _)| own.as_str().cmp(name))
    }
}

impl Clone for Context {
    fn clone(&self) -> Self {
        Self {
            fingerprint: self.fingerprint,
            features: self.features.clone(),
            places: self.places.clone(),
        }
    }

    /// Reuses the memory.
    fn clone_from(&mut self, source: &Self) {
        self.fingerprint = source.fingerprint;
        self.features.clone_from(&source.features);
        self.places.clone_from(&source.places);
    }
}

impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        self.features == other.features
    }
}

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
