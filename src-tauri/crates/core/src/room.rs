//! Which runtimes may be awake, over all cities.
//!
//! At most `limit` work at once, and the rest queue in the order in which they came. One that
//! waits for the owner, or has stalled, steps aside so that it blocks nobody. As many again may
//! stand aside; past that they take up places, and are asked to leave when those are wanted.

use std::sync::{Mutex, MutexGuard};

use crate::prelude::*;

/// Who is waiting for the turn, which decides its place in the queue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// The owner, talking to a chair. There is always a place for that.
    Chair,
    /// The owner, talking to an agent. One place beyond the limit is kept for that.
    Owner,
    Nobody,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Queued(Urgency),
    Working,
    Idle,
    Aside {
        may_leave: bool,
    },
    /// It has been asked to go, and counts until its process has.
    Leaving,
}

#[derive(Clone)]
pub struct Room(Arc<Mutex<Register>>);

struct Register {
    limit: usize,
    /// Rises with every change, so that it both names tickets and orders them.
    clock: u64,
    entries: BTreeMap<u64, Entry>,
}

struct Entry {
    standing: Standing,
    since: u64,
    nudge: Box<dyn Fn() + Send>,
}

/// A place, or a turn in the queue for one. Dropping it gives either up.
pub struct Ticket {
    room: Room,
    id: u64,
}

impl Room {
    pub fn new(limit: u32) -> Self {
        let register = Register { limit: limit as usize, clock: 0, entries: BTreeMap::new() };
        Self(Arc::new(Mutex::new(register)))
    }

    pub fn set_limit(&self, limit: u32) {
        let mut register = self.register();
        register.limit = limit as usize;
        register.settle();
    }

    /// `nudge` is called when the room changes the ticket's standing. It must not block.
    pub fn queue(&self, urgency: Urgency, nudge: impl Fn() + Send + 'static) -> Ticket {
        let mut register = self.register();
        register.clock += 1;
        let id = register.clock;
        let entry =
            Entry { standing: Standing::Queued(urgency), since: id, nudge: Box::new(nudge) };
        register.entries.insert(id, entry);
        register.settle();
        Ticket { room: self.clone(), id }
    }

    fn register(&self) -> MutexGuard<'_, Register> {
        locked(&self.0)
    }
}

impl Ticket {
    pub fn standing(&self) -> Standing {
        self.room.register().entries.get(&self.id).map_or(Standing::Leaving, |it| it.standing)
    }

    /// Takes its place for a turn, if it has one. If not, it waits with this urgency.
    pub fn claim(&self, urgency: Urgency) -> bool {
        let claimed = self.change(|standing| match standing {
            Standing::Queued(_) => Standing::Queued(urgency),
            _ => Standing::Working,
        });
        claimed == Standing::Working
    }

    /// Says what the holder of a place is doing, and gives the standing that results.
    pub fn stand(&self, standing: Standing) -> Standing {
        self.change(|_| standing)
    }

    fn change(&self, change: impl FnOnce(Standing) -> Standing) -> Standing {
        let mut register = self.room.register();
        register.clock += 1;
        let clock = register.clock;
        let entry = register.entries.get_mut(&self.id);
        let Some(entry) = entry.filter(|entry| entry.standing != Standing::Leaving) else {
            return Standing::Leaving;
        };
        let standing = change(entry.standing);
        if standing != entry.standing {
            (entry.standing, entry.since) = (standing, clock);
            register.settle();
        }
        register.entries.get(&self.id).map_or(Standing::Leaving, |it| it.standing)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut register = self.room.register();
        register.entries.remove(&self.id);
        register.settle();
    }
}

impl Register {
    fn settle(&mut self) {
        let limit = self.limit;
        let count = |wanted: fn(&Standing) -> bool| {
            self.entries.values().filter(|entry| wanted(&entry.standing)).count()
        };
        let overflow = count(|it| matches!(it, Standing::Aside { .. })).saturating_sub(limit);
        let leaving = count(|it| *it == Standing::Leaving);
        let mut taken = count(|it| matches!(it, Standing::Working | Standing::Idle));
        taken += overflow + leaving;

        let queue = self.entries.values_mut().filter_map(|entry| match entry.standing {
            Standing::Queued(urgency) => Some((urgency, entry)),
            _ => None,
        });
        let mut queue: Vec<_> = queue.collect();
        queue.sort_by_key(|(urgency, _)| *urgency);
        let mut excess = (taken + queue.len()).saturating_sub(limit + leaving);
        for (urgency, entry) in queue {
            let fits = match urgency {
                Urgency::Chair => true,
                Urgency::Owner => taken <= limit,
                Urgency::Nobody => taken < limit,
            };
            if fits {
                taken += 1;
                entry.tell(Standing::Working);
            }
        }

        excess -= self.dismiss(Standing::Idle, excess);
        self.dismiss(Standing::Aside { may_leave: true }, excess.min(overflow));
    }

    /// Asks up to `most` of those that have stood so the longest to leave, and says how many.
    fn dismiss(&mut self, standing: Standing, most: usize) -> usize {
        let mut those: Vec<_> =
            self.entries.values_mut().filter(|entry| entry.standing == standing).collect();
        those.sort_by_key(|entry| entry.since);
        those.truncate(most);
        those.iter_mut().for_each(|entry| entry.tell(Standing::Leaving));
        those.len()
    }
}

impl Entry {
    fn tell(&mut self, standing: Standing) {
        self.standing = standing;
        (self.nudge)();
    }
}

#[cfg(test)]
mod tests {
    use super::{Standing::*, Urgency::*, *};

    fn tickets<const N: usize>(room: &Room, urgencies: [Urgency; N]) -> [Ticket; N] {
        urgencies.map(|urgency| room.queue(urgency, || ()))
    }

    #[test]
    fn places_go_in_order_and_to_the_owner_first() {
        let room = Room::new(1);
        let [first, second, spare, late, chair] =
            tickets(&room, [Nobody, Nobody, Owner, Owner, Chair]);
        let standings = [&first, &second, &spare, &late, &chair].map(Ticket::standing);
        assert_eq!(standings, [Working, Queued(Nobody), Working, Queued(Owner), Working]);

        drop((first, chair));
        assert_eq!((second.standing(), late.standing()), (Queued(Nobody), Working));
        drop((spare, late));
        assert_eq!(second.standing(), Working);
    }

    #[test]
    fn only_the_longest_idle_leaves_and_its_place_is_free_once_it_has() {
        let room = Room::new(2);
        let [recent, longest] = tickets(&room, [Nobody; 2]);
        longest.stand(Idle);
        recent.stand(Idle);
        let [next] = tickets(&room, [Nobody]);
        assert_eq!(
            [&recent, &longest, &next].map(Ticket::standing),
            [Idle, Leaving, Queued(Nobody)]
        );
        assert!(!longest.claim(Owner));

        drop(longest);
        assert!(next.claim(Nobody));
    }

    #[test]
    fn those_aside_block_nobody_and_are_bounded() {
        let room = Room::new(1);
        let [first, second, third] = tickets(&room, [Nobody; 3]);
        first.stand(Aside { may_leave: true });
        assert_eq!(second.standing(), Working);

        assert_eq!(second.stand(Aside { may_leave: true }), Aside { may_leave: true });
        assert_eq!((first.standing(), third.standing()), (Leaving, Queued(Nobody)));
        drop(first);
        assert_eq!(third.standing(), Working);
    }

    #[test]
    fn a_higher_limit_lets_the_queue_in() {
        let room = Room::new(1);
        let [_first, second] = tickets(&room, [Nobody; 2]);
        room.set_limit(2);
        assert_eq!(second.standing(), Working);
    }
}
