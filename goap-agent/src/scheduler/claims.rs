//! Who holds each scarce resource, and who waits for it.
//!
//! An action takes all that it claims at once or nothing, and every line is in the order of one
//! run of tickets. So the agent that has waited longest is first everywhere, and none deadlocks.

use std::{
    collections::{BTreeMap, HashMap},
    hash::Hash,
};

use foldhash::fast::FixedState;
use goap_cbr::Name;

use super::is_roomy;
use crate::agent::Urgency;

#[derive(Debug)]
struct Resource<K> {
    capacity: usize,
    holders: BTreeMap<u64, K>,
    line: BTreeMap<u64, (K, Urgency)>,
}

/// The resources that one agent holds, or waits for.
#[derive(Debug)]
struct Stake {
    ticket: u64,
    resources: Vec<Name>,
}

type Stakes<K> = HashMap<K, Stake, FixedState>;

#[derive(Debug)]
pub struct Claims<K> {
    resources: HashMap<Name, Resource<K>, FixedState>,
    held: Stakes<K>,
    awaited: Stakes<K>,
    tickets: u64,
    /// Resources that may have room for somebody in their line.
    freed: Vec<Name>,
}

impl<K: Copy + Eq + Hash> Claims<K> {
    pub fn new() -> Self {
        let (resources, held, awaited, tickets, freed) = Default::default();
        Self { resources, held, awaited, tickets, freed }
    }

    pub fn set_capacity(&mut self, name: &Name, capacity: usize) {
        if std::mem::replace(&mut self.resource(name).capacity, capacity) < capacity {
            self.freed.push(name.clone());
        }
    }

    pub fn holders(&self, name: &str) -> impl Iterator<Item = K> {
        self.resources.get(name).into_iter().flat_map(|resource| resource.holders.values().copied())
    }

    /// What the agent holds, and what it is in line for.
    #[inline]
    pub fn stake(&self, key: K) -> [&[Name]; 2] {
        [&self.held, &self.awaited].map(|stakes| names_of(stakes, &key))
    }

    /// Whether holders, and those ahead in the line, leave no room for this agent.
    pub fn is_taken(&self, name: &Name, key: K) -> bool {
        self.resources.get(name).is_some_and(|resource| {
            let own = names_of(&self.held, &key).contains(name);
            let room = resource.capacity.saturating_sub(resource.holders.len() - usize::from(own));
            resource.line.len() >= room
                && resource.line.values().take(room).all(|&(waiter, _)| waiter != key)
        })
    }

    /// From now on, the agent holds these and no others.
    pub fn hold(&mut self, key: K, names: &[Name]) {
        let Some((old, ticket)) = restake(&mut self.held, &mut self.tickets, key, names) else {
            return;
        };
        for name in old.resources {
            self.resource(&name).holders.remove(&old.ticket);
            self.freed.push(name);
        }
        for name in names {
            self.resource(name).holders.insert(ticket, key);
        }
    }

    /// From now on, the agent is in line for these and no others.
    pub fn wait(&mut self, key: K, names: &[Name], urgency: Urgency) {
        let Some((old, ticket)) = restake(&mut self.awaited, &mut self.tickets, key, names) else {
            return;
        };
        for name in old.resources {
            self.resource(&name).line.remove(&old.ticket);
            // Room that it has just taken for itself is no news to the rest of the line.
            if !names_of(&self.held, &key).contains(&name) {
                self.freed.push(name);
            }
        }
        for name in names {
            self.resource(name).line.insert(ticket, (key, urgency));
        }
    }

    /// Calls those in line for whom room has come up.
    pub fn call_waiters(&mut self, mut call: impl FnMut(K, Urgency)) {
        self.freed.sort_unstable();
        self.freed.dedup();
        for resource in self.freed.drain(..).filter_map(|name| self.resources.get(&name)) {
            let room = resource.capacity.saturating_sub(resource.holders.len());
            resource.line.values().take(room).for_each(|&(key, urgency)| call(key, urgency));
        }
    }

    /// Gives back the room that a rush left behind.
    pub fn trim(&mut self) {
        for stakes in [&mut self.held, &mut self.awaited] {
            if is_roomy(stakes.len(), stakes.capacity()) {
                stakes.shrink_to_fit();
            }
        }
        self.freed.shrink_to(64);
    }

    fn resource(&mut self, name: &Name) -> &mut Resource<K> {
        let single = || Resource { capacity: 1, holders: BTreeMap::new(), line: BTreeMap::new() };
        self.resources.entry(name.clone()).or_insert_with(single)
    }
}

#[inline]
fn names_of<'a, K: Eq + Hash>(stakes: &'a Stakes<K>, key: &K) -> &'a [Name] {
    stakes.get(key).map_or(&[], |stake| &stake.resources)
}

/// Replaces an agent's stake, unless it is the same. Gives the old one and the new ticket.
fn restake<K: Eq + Hash>(
    stakes: &mut Stakes<K>,
    tickets: &mut u64,
    key: K,
    names: &[Name],
) -> Option<(Stake, u64)> {
    if names_of(stakes, &key) == names {
        return None;
    }
    *tickets += 1;
    let old = match names {
        [] => stakes.remove(&key),
        _ => stakes.insert(key, Stake { ticket: *tickets, resources: names.to_vec() }),
    };
    Some((old.unwrap_or(Stake { ticket: 0, resources: Vec::new() }), *tickets))
}
