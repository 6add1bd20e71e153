//! Warm sandboxes, started on demand and kept between jobs.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use super::Side;
use crate::sandbox::{Sandbox, SandboxError, Tier};
use crate::store::Scratch;

struct Idle {
    side: Side,
    last_user: ThreadId,
    sandbox: Sandbox,
}

pub struct Pool {
    tier: Tier,
    idle: Mutex<Vec<Idle>>,
    /// After `idle`, so that the sandboxes end before their folders go.
    pub scratch: Arc<Scratch>,
}

impl Pool {
    pub fn new(tier: Tier, scratch: Arc<Scratch>) -> Self {
        Self { tier, idle: Mutex::default(), scratch }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Idle>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Prefers the sandbox that this thread used last, whose mounts likely fit its next job.
    pub fn take(&self, side: Side) -> Result<Sandbox, SandboxError> {
        let mut idle = self.idle();
        let fitting = idle.iter().enumerate().filter(|(_, idle)| idle.side == side);
        let best = fitting.max_by_key(|(_, idle)| idle.last_user == thread::current().id());
        if let Some((index, _)) = best {
            return Ok(idle.remove(index).sandbox);
        }
        drop(idle);
        Sandbox::start(self.tier, self.scratch.fresh_path("sandbox"))
    }

    /// A sandbox that can't be emptied is not used again.
    pub fn give_back(&self, side: Side, sandbox: Sandbox) {
        if Scratch::empty(&sandbox.work_folder()).is_ok() {
            self.idle().push(Idle { side, last_user: thread::current().id(), sandbox });
        }
    }
}
