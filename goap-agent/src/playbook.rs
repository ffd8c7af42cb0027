use std::{cmp::Reverse, collections::BTreeMap, fmt, sync::Arc};

use goap_cbr::{Name, Span};
use goap_core::{ActionId, ActionRef, Domain, FactId, Goal};

use crate::{AgentError, Aim, Settings, Summary, aim::CompiledAim};

const MAX_DEFAULT_FEATURES: usize = 32;

/// How an agent treats one action while it runs, and when it fails.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Handling {
    timeout: Option<Span>,
    settling_time: Option<Span>,
    uninterruptible: bool,
    needs_approval: bool,
    finer: Vec<String>,
    claims: Vec<Name>,
}

impl Handling {
    /// No timeout, no settling time, interruptible, no finer actions and no claims.
    pub fn new() -> Self {
        Self::default()
    }

    /// After this long the action is stopped, and counts as failed.
    pub fn timeout(mut self, timeout: impl Into<Span>) -> Self {
        self.timeout = Some(timeout.into());
        self
    }

    /// How long after a reported success the sensors may take to show its effects.
    pub fn settling_time(mut self, time: impl Into<Span>) -> Self {
        self.settling_time = Some(time.into());
        self
    }

    /// Nothing but its timeout stops it.
    pub fn uninterruptible(mut self) -> Self {
        self.uninterruptible = true;
        self
    }

    /// Each attempt waits for approval, whatever its declared risk. PDDL has no way to declare one.
    pub fn needs_approval(mut self) -> Self {
        self.needs_approval = true;
        self
    }

    /// Actions, or whole schemas, that reach its effects another way. The agent holds them back
    /// until this action fails, or until there is no plan without them.
    pub fn finer(mut self, actions: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.finer.extend(actions.into_iter().map(Into::into));
        self
    }

    /// It holds this scarce resource while it runs. Among the agents of one
    /// [`Scheduler`](crate::Scheduler), only so many can at once: one, unless that is told otherwise.
    pub fn claims(mut self, resource: impl Into<Name>) -> Self {
        let resource = resource.into();
        if !self.claims.contains(&resource) {
            self.claims.push(resource);
        }
        self
    }
}

/// A [`Handling`], resolved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Play {
    pub name: Name,
    pub timeout: Option<Span>,
    pub settling_time: Option<Span>,
    pub uninterruptible: bool,
    pub needs_approval: bool,
    /// In order of id, and shared by the instances of a schema.
    pub finer: Arc<[ActionId]>,
    pub claims: Vec<Name>,
    /// 0 unless it is a finer action of another.
    pub depth: u32,
}

type Judge = dyn Fn(&Summary) -> f64 + Send + Sync;

/// Describes a [`Playbook`].
#[must_use]
pub struct PlaybookBuilder {
    domain: Domain,
    aims: Vec<Aim>,
    settings: Settings,
    handlings: Vec<(String, Handling)>,
    judge: Option<Box<Judge>>,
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

    /// Says how to treat one action, or every action of a schema. A later call replaces an earlier.
    pub fn handle(mut self, action: impl Into<String>, handling: Handling) -> Self {
        self.handlings.push((action.into(), handling));
        self
    }

    /// Gives each episode its TI, from 1 to 5, in place of the default.
    pub fn judge(mut self, judge: impl Fn(&Summary) -> f64 + Send + Sync + 'static) -> Self {
        self.judge = Some(Box::new(judge));
        self
    }

    /// Checks everything, and compiles each aim.
    ///
    /// # Errors
    /// A name does not fit the domain, a number is out of bounds, or finer actions form a circle.
    pub fn build(self) -> Result<Playbook, AgentError> {
        let Self { domain, settings, judge, .. } = self;
        settings.check()?;
        let mut aims: Vec<Arc<CompiledAim>> = Vec::new();
        for aim in self.aims {
            if aims.iter().any(|other| other.spec.name == aim.name) {
                return Err(AgentError::RepeatedAim(aim.name.to_string()));
            }
            aims.push(aim.compile(&domain)?);
        }
        let plays = plays(&domain, self.handlings)?;
        let held_back =
            domain.actions().map(ActionRef::id).filter(|id| plays[id.index()].depth > 0).collect();
        let features = match &settings.features {
            Some(names) => names.iter().map(|name| domain.fact(name)).collect::<Result<_, _>>()?,
            None => most_changed(&domain),
        };
        let mut features: Vec<(_, Name)> =
            features.into_iter().map(|fact| (fact, domain.fact_name(fact).into())).collect();
        features.sort_by(|a, b| a.1.cmp(&b.1));
        Ok(Playbook(Arc::new(Pages { domain, settings, aims, plays, held_back, features, judge })))
    }
}

fn plays(domain: &Domain, handlings: Vec<(String, Handling)>) -> Result<Vec<Play>, AgentError> {
    let mut plays: Vec<_> = domain
        .actions()
        .map(|action| Play { name: action.name().into(), ..Play::default() })
        .collect();
    if handlings.is_empty() {
        return Ok(plays);
    }
    let mut schemas: BTreeMap<_, Vec<_>> = BTreeMap::new();
    domain
        .actions()
        .for_each(|action| schemas.entry(action.schema()).or_default().push(action.id()));
    let find = |name: &str| match schemas.get(name) {
        Some(instances) => Ok(instances.clone()),
        None => domain.action(name).map(|action| vec![action.id()]),
    };
    for (name, handling) in handlings {
        let mut finer =
            handling.finer.iter().map(|name| find(name)).collect::<Result<Vec<_>, _>>()?.concat();
        finer.sort_unstable();
        finer.dedup();
        let finer = Arc::from(finer);
        for action in find(&name)? {
            let play = &mut plays[action.index()];
            (play.timeout, play.settling_time) = (handling.timeout, handling.settling_time);
            (play.uninterruptible, play.finer) = (handling.uninterruptible, Arc::clone(&finer));
            play.claims.clone_from(&handling.claims);
            play.needs_approval = handling.needs_approval;
        }
    }
    // Levels are peeled off from the coarsest, so an action gets the least depth that it has.
    let mut parents = vec![0_usize; plays.len()];
    plays.iter().flat_map(|play| play.finer.iter()).for_each(|action| parents[action.index()] += 1);
    let mut ready: Vec<_> = (0..plays.len()).filter(|&action| parents[action] == 0).collect();
    while let Some(action) = ready.pop() {
        let depth = plays[action].depth + 1;
        for finer in Arc::clone(&plays[action].finer).iter().map(|finer| finer.index()) {
            let known = &mut plays[finer].depth;
            *known = if *known == 0 { depth } else { depth.min(*known) };
            parents[finer] -= 1;
            ready.extend((parents[finer] == 0).then_some(finer));
        }
    }
    match plays.iter().zip(parents).find(|(play, parents)| *parents > 0 && !play.finer.is_empty()) {
        Some((play, _)) => Err(AgentError::CircularDecomposition(play.name.to_string())),
        None => Ok(plays),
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
    pub judge: Option<Box<Judge>>,
}

impl Playbook {
    /// Starts describing a playbook for this domain.
    pub fn builder(domain: &Domain) -> PlaybookBuilder {
        let (aims, settings, handlings, judge) = Default::default();
        PlaybookBuilder { domain: domain.clone(), aims, settings, handlings, judge }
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
