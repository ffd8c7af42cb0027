use super::{
    ActionId, Domain, Flaw, ModelError, Place,
    price::{Learned, check, check_cost},
};

/// The learned layer of a domain's costs: one factor for each action, for a whole search.
#[derive(Debug, PartialEq)]
pub struct Multipliers {
    pub(crate) domain: Domain,
    pub(crate) learned: Vec<Learned>,
}

impl Multipliers {
    /// Multipliers of 1, which leave every cost as declared.
    pub fn new(domain: &Domain) -> Self {
        Self { domain: domain.clone(), learned: vec![Learned::NOTHING; domain.actions().len()] }
    }

    /// The domain whose actions these price.
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// The action's multiplier.
    pub fn get(&self, action: ActionId) -> f64 {
        self.of(action).multiplier
    }

    /// The factor that corrects the action's declared cost.
    pub fn cost_scale(&self, action: ActionId) -> f64 {
        self.of(action).scale
    }

    /// Sets the expected number of attempts that the action takes.
    ///
    /// # Errors
    /// The multiplier is not from 1 to 10¹², or the id is past the last action.
    #[inline]
    pub fn set(&mut self, action: ActionId, multiplier: f64) -> Result<(), ModelError> {
        let valid = check((1.0..=1e12).contains(&multiplier), multiplier, "from 1 to 1e12");
        self.slot(action, valid).map(|learned| learned.multiplier = multiplier)
    }

    /// Corrects the declared cost of one attempt by a factor, for an action that proves slower or
    /// quicker than declared.
    ///
    /// # Errors
    /// The factor is not from 10⁻¹² to 10¹², or the id is past the last action.
    #[inline]
    pub fn set_cost_scale(&mut self, action: ActionId, factor: f64) -> Result<(), ModelError> {
        let valid = check((1e-12..=1e12).contains(&factor), factor, "from 1e-12 to 1e12");
        self.slot(action, valid).map(|learned| learned.scale = factor)
    }

    /// Says what one attempt costs, in place of the static or dynamic cost less the benefit. Use it
    /// for a figure that the caller works out for one query, such as the length of a path.
    ///
    /// # Errors
    /// The cost is not from 0 to 10¹⁰⁰, or the id is past the last action.
    pub fn set_cost(&mut self, action: ActionId, cost: f64) -> Result<(), ModelError> {
        self.slot(action, check_cost(cost)).map(|learned| learned.cost = cost)
    }

    /// Returns every cost to what is declared.
    pub fn reset(&mut self) {
        self.learned.fill(Learned::NOTHING);
    }

    pub(crate) fn of(&self, action: ActionId) -> Learned {
        self.learned.get(action.index()).copied().unwrap_or(Learned::NOTHING)
    }

    #[inline]
    fn slot(
        &mut self,
        action: ActionId,
        valid: Result<(), Flaw>,
    ) -> Result<&mut Learned, ModelError> {
        valid
            .and_then(|()| self.learned.get_mut(action.index()).ok_or(Flaw::OtherDomain))
            .map_err(|flaw| ModelError::new(Place::Call, None, flaw))
    }
}

impl Clone for Multipliers {
    fn clone(&self) -> Self {
        Self { domain: self.domain.clone(), learned: self.learned.clone() }
    }

    /// Reuses the memory.
    fn clone_from(&mut self, source: &Self) {
        if self.domain != source.domain {
            self.domain = source.domain.clone();
        }
        self.learned.clone_from(&source.learned);
    }
}
