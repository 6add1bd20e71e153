//! How many jobs a worker runs at once.

use parking_lot::{Condvar, Mutex, MutexGuard};

pub struct Slots {
    pub total: usize,
    /// Those that are running or waiting to, and those that are running.
    counts: Mutex<(usize, usize)>,
    freed: Condvar,
}

pub struct Held<'a>(&'a Slots, usize);

impl Slots {
    pub fn new(total: usize) -> Self {
        Self { total, counts: Mutex::default(), freed: Condvar::new() }
    }

    fn when(&self, holds: impl Fn(usize, usize) -> bool) -> MutexGuard<'_, (usize, usize)> {
        let mut counts = self.counts.lock();
        self.freed.wait_while(&mut counts, |it| !holds(it.0, it.1));
        counts
    }

    /// Until one is free, and no job that was already taken wants it.
    pub fn await_room(&self) {
        drop(self.when(|wanted, _| wanted < self.total));
    }

    pub fn hold(&self, count: usize) -> Held<'_> {
        self.when(|_, _| true).0 += count;
        self.when(|_, running| running + count <= self.total).1 += count;
        Held(self, count)
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        let mut counts = self.0.when(|_, _| true);
        *counts = (counts.0 - self.1, counts.1 - self.1);
        self.0.freed.notify_all();
    }
}
