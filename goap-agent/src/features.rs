use std::sync::Arc;

use goap_cbr::{Context, Feature, Name};
use serde::{Deserialize, Serialize};

/// The features that the host has given one agent: a [`Context`] without the room for speedy
/// look-ups, which a crowd would pay for many times over. Clones share them until one changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Context", into = "Context")]
pub struct Features(Arc<[(Name, Feature)]>);

impl From<Context> for Features {
    fn from(context: Context) -> Self {
        let mut features = Self::default();
        features.replace(&context);
        features
    }
}

impl From<Features> for Context {
    fn from(features: Features) -> Self {
        features.iter().collect()
    }
}

impl Features {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Name, &Feature)> {
        self.0.iter().map(|(name, value)| (name, value))
    }

    /// Says whether anything changed.
    pub fn set(&mut self, name: Name, value: Feature) -> bool {
        let is_sound = match value {
            Feature::Number(number) => number.is_finite(),
            Feature::Embedding(_) => false,
            _ => true,
        };
        match self.0.iter().position(|(known, _)| *known == name) {
            Some(index) if self.0[index].1 == value => false,
            Some(index) if is_sound => {
                Arc::make_mut(&mut self.0)[index].1 = value;
                true
            }
            // A context knows what to do about a failed reading.
            _ => self.replace(&self.iter().collect::<Context>().with(name, value)),
        }
    }

    /// Says whether anything changed.
    pub fn replace(&mut self, context: &Context) -> bool {
        let differs = !self.iter().eq(context.iter());
        if differs {
            self.0 = context.iter().map(|(name, value)| (name.clone(), value.clone())).collect();
        }
        differs
    }
}
