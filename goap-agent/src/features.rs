use goap_cbr::{Context, Feature, Name};

/// The features that the host has given one agent: a [`Context`] without the room for speedy
/// look-ups, which a crowd would pay for many times over.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features(Box<[(Name, Feature)]>);

impl Features {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Name, &Feature)> {
        self.0.iter().map(|(name, value)| (name, value))
    }

    pub fn to_context(&self) -> Context {
        self.iter().collect()
    }

    /// Says whether anything changed.
    pub fn set(&mut self, name: Name, value: Feature) -> bool {
        let is_sound = match value {
            Feature::Number(number) => number.is_finite(),
            Feature::Embedding(_) => false,
            _ => true,
        };
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, old)) if *old == value => false,
            Some((_, old)) if is_sound => {
                *old = value;
                true
            }
            // A context knows what to do about a failed reading.
            _ => self.replace(&self.to_context().with(name, value)),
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
