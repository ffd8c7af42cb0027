//! Whose turn is next.

use std::{cmp::Ordering, collections::BTreeMap, hash::Hash};

use foldhash::fast::FixedState;
use priority_queue::PriorityQueue;

use super::is_roomy;
use crate::agent::Urgency;

/// One turn in so many goes to whoever has waited longest, so that nobody starves.
const FAIR_TURN: u64 = 4;

/// Agents in a later class go first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    /// Its search has had a turn, and may want any number more.
    Searching,
    Fresh,
    Emergency,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    class: Class,
    pub urgency: Urgency,
    ticket: u64,
    /// The first frame in which it could have had a turn.
    pub since: u64,
    /// The frame in which its search first ran out of allowance.
    pub searching_since: Option<u64>,
}

impl Place {
    /// Class, urgency and ticket as one number, which the heap compares without a branch.
    #[inline]
    fn rank(&self) -> u128 {
        (self.class as u128) << 126
            | u128::from(self.urgency.0) << 62
            | u128::from(!self.ticket & (u64::MAX >> 2))
    }
}

impl Ord for Place {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Place {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Debug)]
pub struct Queue<K> {
    by_urgency: PriorityQueue<K, Place, FixedState>,
    by_ticket: BTreeMap<u64, K>,
    tickets: u64,
    turns: u64,
}

impl<K: Copy + Eq + Hash> Queue<K> {
    pub fn new() -> Self {
        let by_urgency = PriorityQueue::with_default_hasher();
        Self { by_urgency, by_ticket: BTreeMap::new(), tickets: 0, turns: 0 }
    }

    pub fn len(&self) -> usize {
        self.by_urgency.len()
    }

    pub fn contains(&self, key: K) -> bool {
        self.by_urgency.contains(&key)
    }

    /// An agent that is queued already keeps its ticket, and moves up if it has grown more urgent.
    pub fn join(&mut self, key: K, urgency: Urgency, frame: u64) {
        let class = if urgency.is_emergency() { Class::Emergency } else { Class::Fresh };
        match self.by_urgency.get_priority(&key) {
            Some(old) if old.urgency >= urgency => {}
            // A priority that creeps up every frame does not make a long search new.
            Some(&old) if old.urgency.is_emergency() == urgency.is_emergency() => {
                self.by_urgency.push(key, Place { urgency, ..old });
            }
            Some(&old) => {
                self.by_urgency.push(key, Place { class, urgency, searching_since: None, ..old });
            }
            None => {
                let ticket = self.issue(key);
                let place = Place { class, urgency, ticket, since: frame, searching_since: None };
                self.by_urgency.push(key, place);
            }
        }
    }

    /// Sends an unfinished search to the back. An emergency stays ahead while its patience lasts.
    pub fn rejoin(&mut self, key: K, place: Place, is_patient: bool) {
        let stays_ahead = place.class == Class::Emergency && is_patient;
        let class = if stays_ahead { Class::Emergency } else { Class::Searching };
        let ticket = self.issue(key);
        self.by_urgency.push(key, Place { class, ticket, ..place });
    }

    pub fn leave(&mut self, key: K) {
        if let Some((_, place)) = self.by_urgency.remove(&key) {
            self.hand_in(place.ticket);
        }
    }

    pub fn pop(&mut self) -> Option<(K, Place)> {
        let (key, place) = if (self.turns + 1).is_multiple_of(FAIR_TURN) {
            self.by_urgency.remove(self.by_ticket.first_key_value()?.1)?
        } else {
            self.by_urgency.pop()?
        };
        self.turns += 1;
        self.hand_in(place.ticket);
        Some((key, place))
    }

    /// Gives back the room that a rush left behind, such as that of a level's first frame.
    pub fn trim(&mut self) {
        if is_roomy(self.len(), self.by_urgency.capacity()) {
            self.by_urgency.shrink_to_fit();
        }
    }

    fn hand_in(&mut self, ticket: u64) {
        self.by_ticket.remove(&ticket);
        if self.by_ticket.is_empty() {
            self.turns = 0;
        }
    }

    fn issue(&mut self, key: K) -> u64 {
        self.tickets += 1;
        self.by_ticket.insert(self.tickets, key);
        self.tickets
    }
}
