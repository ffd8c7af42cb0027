use std::{cmp::Reverse, fmt, sync::Arc};

use goap_cbr::Name;
use goap_core::{ActionId, ActionRef, Domain, FactId, Goal};

use crate::{
    AgentError, Aim, Handling, Settings, Summary,
    aim::CompiledAim,
    handling::{Play, plays},
};

const MAX_DEFAULT_FEATURES: usize = 32;

#[derive(Clone)]
pub(crate) struct Judge(pub Arc<dyn Fn(&Summary) -> f64 + Send + Sync>);

impl fmt::Debug for Judge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Judge")
    }
}

/// Describes a [`Playbook`].
#[derive(Clone, Debug)]
#[must_use]
pub struct PlaybookBuilder {
    domain: Domain,
    aims: Vec<Aim>,
    settings: Settings,
    handlings: Vec<(String, Handling)>,
    judge: Option<Judge>,
}

impl PlaybookBuilder {
    /// Adds an aim that every agent starts with.
    pub fn aim(mut self, aim: Aim) -> Self {
        self.aims.push(aim);
        self
    }

    /// Replaces the default settings.
    pub fn settings(mut self, settings: Settings) -> Self {
        self.settings = settings;
        self
    }

    /// Says how to treat one action, or every action of a schema. Calls add up, and of two
    /// lengths of time the later stands.
    pub fn handle(mut self, action: impl Into<String>, handling: Handling) -> Self {
        self.handlings.push((action.into(), handling));
        self
    }

    /// Gives each episode its TI, from 1 to 5, in place of the default.
    pub fn judge(mut self, judge: impl Fn(&Summary) -> f64 + Send + Sync + 'static) -> Self {
        self.judge = Some(Judge(Arc::new(judge)));
        self
    }

    pub(crate) fn aims_mut(&mut self) -> &mut [Aim] {
        &mut self.aims
    }

    /// Checks everything, and compiles each aim.
    ///
    /// # Errors
    /// A name does not fit the domain, a number is out of bounds, or finer actions form a circle.
    pub fn build(self) -> Result<Playbook, AgentError> {
        let Self { domain, settings, handlings, judge, .. } = self;
        settings.check()?;
        let mut aims: Vec<Arc<CompiledAim>> = Vec::new();
        for aim in self.aims {
            if aims.iter().any(|other| other.spec.name == aim.name) {
                return Err(AgentError::RepeatedAim(aim.name.to_string()));
            }
            aims.push(aim.compile(&domain)?);
        }
        let plays = plays(&domain, &handlings)?;
        let held_back =
            domain.actions().map(ActionRef::id).filter(|id| plays[id.index()].depth > 0).collect();
        let features = match &settings.features {
            Some(names) => names.iter().map(|name| domain.fact(name)).collect::<Result<_, _>>()?,
            None => most_changed(&domain),
        };
        let mut features: Vec<(_, Name)> =
            features.into_iter().map(|fact| (fact, domain.fact_name(fact).into())).collect();
        features.sort_by(|a, b| a.1.cmp(&b.1));
        Ok(Playbook(Arc::new(Pages {
            domain,
            settings,
            aims,
            plays,
            held_back,
            features,
            handlings,
            judge,
        })))
    }
}

fn most_changed(domain: &Domain) -> Vec<FactId> {
    let mut writers = vec![0_usize; domain.facts().len()];
    domain.actions().flat_map(ActionRef::writes).for_each(|fact| writers[fact.index()] += 1);
    let mut facts: Vec<_> = domain.facts().collect();
    facts.sort_by_key(|fact| Reverse(writers[fact.index()]));
    facts.truncate(MAX_DEFAULT_FEATURES);
    facts
}

/// All that agents of one kind share: a domain, aims, settings and the handling of actions. It is
/// immutable, and clones share one copy.
#[derive(Clone)]
pub struct Playbook(pub(crate) Arc<Pages>);

pub(crate) struct Pages {
    pub domain: Domain,
    pub settings: Settings,
    pub aims: Vec<Arc<CompiledAim>>,
    pub plays: Vec<Play>,
    pub held_back: Vec<ActionId>,
    pub features: Vec<(FactId, Name)>,
    handlings: Vec<(String, Handling)>,
    pub judge: Option<Judge>,
}

impl Playbook {
    /// Starts describing a playbook for this domain.
    pub fn builder(domain: &Domain) -> PlaybookBuilder {
        let (aims, settings, handlings, judge) = Default::default();
        PlaybookBuilder { domain: domain.clone(), aims, settings, handlings, judge }
    }

    /// Starts describing one with the same aims, settings and handling, for this domain or a
    /// rebuilt one. Agents can then [`adopt`](crate::Agent::adopt) it.
    pub fn rebuild(&self, domain: &Domain) -> PlaybookBuilder {
        let Pages { settings, aims, handlings, judge, .. } = &*self.0;
        PlaybookBuilder {
            domain: domain.clone(),
            aims: aims.iter().map(|aim| aim.spec.clone()).collect(),
            settings: settings.clone(),
            handlings: handlings.clone(),
            judge: judge.clone(),
        }
    }

    /// Its domain.
    pub fn domain(&self) -> &Domain {
        &self.0.domain
    }

    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// The name and the compiled goal of each of its aims.
    pub fn goals(&self) -> impl ExactSizeIterator<Item = (&str, &Goal)> {
        self.0.aims.iter().map(|aim| (aim.spec.name.as_str(), &aim.goal))
    }

    /// The finer actions, which a first plan does without.
    pub fn held_back(&self) -> &[ActionId] {
        &self.0.held_back
    }
}

impl Pages {
    pub fn play(&self, action: ActionId) -> &Play {
        &self.plays[action.index()]
    }

    pub fn action(&self, action: ActionId) -> Result<ActionRef<'_>, AgentError> {
        self.domain.get(action).ok_or(goap_core::PlanError::OtherDomain.into())
    }
}

/// A playbook equals only its own clones.
impl PartialEq for Playbook {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Playbook {}

impl fmt::Debug for Playbook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playbook")
            .field("domain", &self.0.domain)
            .field("aims", &self.0.aims)
            .finish_non_exhaustive()
    }
}
