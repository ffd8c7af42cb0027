//! Whose turn is next.

use std::{
    cmp::Ordering,
    collections::{HashMap, VecDeque},
    hash::Hash,
};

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

#[derive(Clone, Copy, Debug)]
struct Waiter<K> {
    key: K,
    place: Place,
    is_in_heap: bool,
}

/// Most of a crowd is equally urgent, and is served in order of arrival. Only the rest need a heap.
#[derive(Debug)]
pub struct Queue<K> {
    /// In order of ticket, with gaps where agents have left.
    arrivals: VecDeque<Option<Waiter<K>>>,
    first_ticket: u64,
    tickets: HashMap<K, u64, FixedState>,
    heap: PriorityQueue<u64, Place, FixedState>,
    /// What all those outside the heap have in common. None of them has a ticket before `cursor`.
    usual: (Class, Urgency),
    cursor: u64,
    turns: u64,
}

impl<K: Copy + Eq + Hash> Queue<K> {
    pub fn new() -> Self {
        let (arrivals, first_ticket, tickets, cursor, turns) = Default::default();
        let (heap, usual) = (PriorityQueue::with_default_hasher(), (Class::Fresh, Urgency(0)));
        Self { arrivals, first_ticket, tickets, heap, usual, cursor, turns }
    }

    pub fn len(&self) -> usize {
        self.tickets.len()
    }

    pub fn contains(&self, key: K) -> bool {
        self.tickets.contains_key(&key)
    }

    /// An agent that is queued already keeps its ticket, and moves up if it has grown more urgent.
    pub fn join(&mut self, key: K, urgency: Urgency, frame: u64) {
        let class = if urgency.is_emergency() { Class::Emergency } else { Class::Fresh };
        let index = self.tickets.get(&key).map(|ticket| (ticket - self.first_ticket) as usize);
        let Some(waiter) = index.and_then(|index| self.arrivals[index].as_mut()) else {
            let place = Place { class, urgency, ticket: 0, since: frame, searching_since: None };
            return self.arrive(key, place);
        };
        let old = waiter.place;
        if old.urgency < urgency {
            // A priority that creeps up every frame does not make a long search new.
            waiter.place = if old.urgency.is_emergency() == urgency.is_emergency() {
                Place { urgency, ..old }
            } else {
                Place { class, urgency, searching_since: None, ..old }
            };
            waiter.is_in_heap = true;
            self.heap.push(old.ticket, waiter.place);
        }
    }

    /// Sends an unfinished search to the back. An emergency stays ahead while its patience lasts.
    pub fn rejoin(&mut self, key: K, place: Place, is_patient: bool) {
        let stays_ahead = place.class == Class::Emergency && is_patient;
        let class = if stays_ahead { Class::Emergency } else { Class::Searching };
        self.arrive(key, Place { class, ..place });
    }

    pub fn leave(&mut self, key: K) {
        if let Some(&ticket) = self.tickets.get(&key) {
            self.hand_in(ticket);
        }
    }

    pub fn pop(&mut self) -> Option<(K, Place)> {
        let ticket = if (self.turns + 1).is_multiple_of(FAIR_TURN) {
            self.first_ticket
        } else {
            self.first_usual().max(self.heap.peek().map(|(_, &place)| place))?.ticket
        };
        self.turns += 1;
        self.hand_in(ticket).map(|waiter| (waiter.key, waiter.place))
    }

    /// Gives back the room that a rush left behind, such as that of a level's first frame.
    pub fn trim(&mut self) {
        if is_roomy(self.len(), self.tickets.capacity()) {
            self.tickets.shrink_to_fit();
            self.arrivals.shrink_to_fit();
            self.heap.shrink_to_fit();
        }
    }

    fn has_usual(&self) -> bool {
        self.len() > self.heap.len()
    }

    fn first_usual(&mut self) -> Option<Place> {
        let skipped = self.cursor.saturating_sub(self.first_ticket) as usize;
        let mut rest = self.has_usual().then(|| self.arrivals.range(skipped..))?.flatten();
        let place = rest.find(|waiter| !waiter.is_in_heap)?.place;
        self.cursor = place.ticket;
        Some(place)
    }

    fn arrive(&mut self, key: K, mut place: Place) {
        place.ticket = self.first_ticket + self.arrivals.len() as u64;
        if !self.has_usual() {
            (self.usual, self.cursor) = ((place.class, place.urgency), place.ticket);
        }
        let is_in_heap = (place.class, place.urgency) != self.usual;
        if is_in_heap {
            self.heap.push(place.ticket, place);
        }
        self.tickets.insert(key, place.ticket);
        self.arrivals.push_back(Some(Waiter { key, place, is_in_heap }));
    }

    fn hand_in(&mut self, ticket: u64) -> Option<Waiter<K>> {
        let waiter = self.arrivals.get_mut((ticket - self.first_ticket) as usize)?.take()?;
        self.tickets.remove(&waiter.key);
        if waiter.is_in_heap {
            self.heap.remove(&ticket);
        }
        while self.arrivals.pop_front_if(|waiter| waiter.is_none()).is_some() {
            self.first_ticket += 1;
        }
        if self.arrivals.is_empty() {
            self.turns = 0;
        }
        Some(waiter)
    }
}

#[cfg(test)]
#[test]
fn the_most_urgent_goes_first_but_every_fourth_turn_is_the_oldests() {
    use rand::{Rng, SeedableRng};

    let (mut rng, mut queue) = (rand_pcg::Pcg64::seed_from_u64(1), Queue::new());
    let (mut plain, mut turns) = (Vec::<(u8, Urgency)>::new(), 0);
    for _ in 0..20_000 {
        let (key, urgency) = (rng.random_range(0..12), Urgency(rng.random_range(0..9) / 7));
        match (rng.random_range(0..5), plain.iter().position(|&(other, _)| other == key)) {
            (0 | 1, known) => {
                queue.join(key, urgency, 0);
                match known {
                    Some(index) => plain[index].1 = plain[index].1.max(urgency),
                    None => plain.push((key, urgency)),
                }
            }
            (2, _) => {
                queue.leave(key);
                plain.retain(|&(other, _)| other != key);
            }
            _ => {
                turns += 1;
                let rank = |&index: &usize| (turns % FAIR_TURN > 0).then_some(plain[index].1);
                let next = (0..plain.len()).rev().max_by_key(rank);
                assert_eq!(
                    queue.pop().map(|(key, _)| key),
                    next.map(|index| plain.remove(index).0)
                );
            }
        }
        turns *= u64::from(!plain.is_empty());
    }
}
