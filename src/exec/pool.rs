//! Warm sandboxes, started on demand and kept between jobs.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, ThreadId};

use parking_lot::Mutex;

use super::Side;
use crate::sandbox::{Cancel, Sandbox, SandboxError, Tier};
use crate::store::Scratch;

/// For each thread and side: enough for a generator, a validator and a checker in turn.
const MOST_IDLE: usize = 3;

/// A sandbox, and the programs that it ran, the latest first.
pub struct Warm {
    pub sandbox: Sandbox,
    side: Side,
    last_user: ThreadId,
    programs: [Option<PathBuf>; MOST_IDLE],
    /// Its last job leaves a started Python, which any other kind of job would end.
    keeps_python: bool,
}

pub struct Pool {
    tier: Tier,
    cancel: Cancel,
    idle: Mutex<Vec<Warm>>,
    /// After `idle`, so that the sandboxes end before their folders go.
    pub scratch: Arc<Scratch>,
}

impl Pool {
    pub fn new(tier: Tier, scratch: Arc<Scratch>, cancel: Cancel) -> Self {
        Self { tier, cancel, idle: Mutex::default(), scratch }
    }

    /// Prefers a sandbox that has this program in it, since changing that costs several small runs.
    /// Programs that take turns each get their own, and so do builds that come between Python's runs.
    pub fn take(
        &self,
        side: Side,
        program: Option<&Path>,
        is_forked: bool,
    ) -> Result<Warm, SandboxError> {
        let last_user = thread::current().id();
        let mut idle = self.idle.lock();
        let is_own = |it: &Warm| it.side == side && it.last_user == last_user;
        let holds = |it: &Warm| it.programs[0].as_deref() == program;
        let ran =
            |it: &Warm| program.is_some() && it.programs.iter().any(|it| it.as_deref() == program);
        let own = || idle.iter().filter(|it| is_own(it));
        let would_end_python = !is_forked && own().count() > 0 && own().all(|it| it.keeps_python);
        let deserves_own = (would_end_python || (own().any(ran) && !own().any(holds)))
            && own().count() < MOST_IDLE;
        let fitting = idle.iter().enumerate().rev().filter(|(_, it)| it.side == side);
        let fit = |it: &Warm| (is_own(it), holds(it), it.keeps_python == is_forked);
        let best = fitting.max_by_key(|(_, it)| fit(it)).map(|(index, _)| index);
        let mut warm = match best.filter(|_| !deserves_own) {
            Some(index) => idle.remove(index),
            None => {
                drop(idle);
                let folder = self.scratch.fresh_path("sandbox");
                let sandbox = Sandbox::start(self.tier, folder, self.cancel.clone())?;
                Warm { sandbox, side, last_user, programs: Default::default(), keeps_python: false }
            }
        };
        if !holds(&warm) {
            warm.programs.rotate_right(1);
            warm.programs[0] = program.map(Path::to_owned);
        }
        Ok(Warm { last_user, keeps_python: is_forked, ..warm })
    }

    /// A sandbox that can't be emptied is not used again.
    pub fn give_back(&self, warm: Warm, is_untouched: bool) {
        if is_untouched || Scratch::empty(&warm.sandbox.work_folder()).is_ok() {
            self.idle.lock().push(warm);
        }
    }
}

/// Its sandboxes end side by side.
impl Drop for Pool {
    fn drop(&mut self) {
        self.idle.get_mut().iter().for_each(|it| it.sandbox.hang_up());
    }
}
