//! A program's processes and threads: following them, and ending them all.
//!
//! Under ptrace each new task waits for the init and each ending is reported to it, so the count
//! and the CPU time are exact, even for children that their parent never waits for. Without it
//! the tree is found by polling `/proc`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use super::filter::SIGNALLING;
use super::ledger::Ledger;
use super::procfs::Procfs;
use super::spawn::Started;
use super::sys::{self, Waiting};
use super::walls::{Signals, Walls};
use super::{modes, refusals};
use crate::sandbox::protocol::{Caps, Disturbance, Ending, Exceeded, Request};

pub const TRACE_OPTIONS: i32 = libc::PTRACE_O_EXITKILL
    | libc::PTRACE_O_TRACECLONE
    | libc::PTRACE_O_TRACEFORK
    | libc::PTRACE_O_TRACEVFORK
    | libc::PTRACE_O_TRACEEXEC
    | libc::PTRACE_O_TRACEEXIT
    | libc::PTRACE_O_TRACESECCOMP;

/// The limits are looked at again after this many events, however many more wait.
const EVENTS_PER_TURN: usize = 1024;

/// Both ends together, at the kernel's usual default size.
const SOCKET_PAIR_BUFFERS: u64 = 512 << 10;

/// These do nothing to a program that doesn't ask for them.
const HARMLESS: [i32; 4] = [libc::SIGCHLD, libc::SIGCONT, libc::SIGURG, libc::SIGWINCH];
/// What people, service managers and the OOM killer end a process with.
const ENDERS: [i32; 4] = [libc::SIGKILL, libc::SIGTERM, libc::SIGINT, libc::SIGHUP];

pub struct Tree<'a> {
    main: i32,
    /// The process that it was forked from, which is none of its tasks.
    origin: Option<i32>,
    caps: &'a Caps,
    procfs: &'a Procfs,
    work: &'a Path,
    traced: bool,
    trace_options: i32,
    signals: Signals,
    /// The program has sent a SIGKILL, so a death by one may be its own doing.
    has_killed: bool,
    awaiting_first_stop: bool,
    /// Traced tasks. None of their ids can be reused before the init has collected it.
    tasks: BTreeSet<i32>,
    /// Tasks whose stop has been handled, each with the signal to pass on to it, or 0.
    stopped: BTreeMap<i32, i32>,
    /// Ended processes that their parent may not have waited for, and that so still hold an id.
    zombies: BTreeSet<i32>,
    /// Shared memory and socket buffers can be held without being resident, so all that is asked
    /// for is added up.
    unseen_memory: u64,
    pub ledger: Ledger,
    pub ended: Option<(Ending, Instant)>,
    pub exceeded: Option<Exceeded>,
    pub disturbance: Option<Disturbance>,
    pub refused: Option<&'static str>,
}

impl<'a> Tree<'a> {
    pub fn new(started: &Started, request: &'a Request, walls: &'a Walls) -> Self {
        let (main, traced) = (started.pid, walls.features.traced);
        let unwanted = if request.reads_small_peaks { 0 } else { libc::PTRACE_O_TRACEEXIT };
        Self {
            main,
            origin: started.origin.map(|it| it.pid),
            caps: &request.caps,
            procfs: &walls.procfs,
            work: &walls.work_path,
            refused: None,
            traced,
            trace_options: TRACE_OPTIONS & !unwanted,
            signals: walls.signals,
            has_killed: false,
            disturbance: None,
            awaiting_first_stop: traced && started.origin.is_none(),
            tasks: traced.then_some(main).into_iter().collect(),
            stopped: BTreeMap::new(),
            zombies: BTreeSet::new(),
            unseen_memory: 0,
            ledger: started
                .origin
                .map_or_else(Ledger::default, |it| Ledger::after(it.cpu, it.memory)),
            ended: None,
            exceeded: None,
        }
    }

    pub fn exceed(&mut self, cap: Exceeded) {
        self.exceeded.get_or_insert(cap);
    }

    pub fn is_over(&self) -> bool {
        self.ended.is_some() || self.exceeded.is_some()
    }

    /// Every live process and thread.
    fn tasks(&self) -> Vec<i32> {
        // Unconfined, a program can start a child that is not traced.
        if !self.tasks.is_empty() {
            return self.tasks.iter().copied().collect();
        }
        let processes = self.procfs.descendants(rustix::process::getpid().as_raw_pid());
        processes.into_iter().flat_map(|process| self.procfs.threads(process)).collect()
    }

    /// Whether any task has work to do. One that has just ended may have woken its parent.
    pub fn is_awake(&self) -> bool {
        self.tasks().into_iter().any(|task| self.procfs.is_awake(task))
            || matches!(sys::peek(None, false), Waiting::Task { .. })
    }

    pub fn is_napping(&self) -> bool {
        self.tasks().into_iter().any(|task| self.procfs.is_napping(task))
    }

    /// Brings the ledger up to date, and returns the live processes.
    pub fn sample(&mut self) -> Vec<i32> {
        let mut tasks = self.tasks();
        if tasks.len() > self.caps.tasks {
            self.exceed(Exceeded::Tasks);
        }
        tasks.retain(|&task| self.ledger.sample_cpu(task));
        self.ledger.sample_memory(&tasks, self.procfs, self.caps.memory);
        tasks
    }

    /// Handles what tasks have to report. Returns whether more may be waiting.
    pub fn serve(&mut self) -> bool {
        let more = (0..EVENTS_PER_TURN).all(|_| match sys::peek(None, false) {
            Waiting::Task { id } => {
                self.handle(id);
                !self.is_over()
            }
            Waiting::Nothing | Waiting::NoChildren => false,
        });
        // Only now: `wait` favours the same tasks each time, so if they went on at once the others
        // would never be heard, and would pile up to the cap.
        self.resume(self.is_over());
        more
    }

    fn resume(&mut self, to_die: bool) {
        while let Some((task, signal)) = self.stopped.pop_first() {
            if to_die && sys::is_ours(task) {
                let _ = sys::signal(task, libc::SIGKILL);
            }
            // Even then: a task that is already exiting takes no more signals.
            let _ = sys::ptrace(sys::CONTINUE, task, signal as usize);
        }
    }

    /// A thread that executes gives up its id, and if it is killed just then no event says so.
    fn forget_vanished(&mut self) {
        self.tasks.retain(|&task| sys::is_ours(task));
    }

    /// Returns once no task is left.
    pub fn end_all(&mut self) {
        loop {
            match sys::peek(None, false) {
                Waiting::NoChildren => return,
                Waiting::Task { id } => {
                    self.handle(id);
                    self.resume(true);
                }
                Waiting::Nothing => {
                    self.forget_vanished();
                    if self.tasks.is_empty()
                        && self.origin.is_some_and(|it| self.procfs.processes() == [1, it])
                    {
                        return;
                    }
                    for task in self.tasks() {
                        self.ledger.sample_cpu(task);
                        let _ = sys::signal(task, libc::SIGKILL);
                    }
                    if !self.tasks.is_empty() {
                        sys::peek(None, true);
                    } else {
                        // The walk can miss a process that forks meanwhile, so never block.
                        let _ = sys::signal(-self.main, libc::SIGKILL);
                        std::thread::sleep(std::time::Duration::from_micros(200));
                    }
                }
            }
        }
    }

    fn handle(&mut self, task: i32) {
        if self.origin == Some(task) {
            // It is held stopped, so it can only be on its way to die.
            match sys::collect(task, false) {
                Some(it) if libc::WIFSTOPPED(it.status) => _ = sys::ptrace(sys::CONTINUE, task, 0),
                Some(_) => self.origin = None,
                None => {}
            }
            return;
        }
        // A task seen stopped can be dead when it is collected, and then its clock is gone.
        let was_process = self.ledger.sample_cpu(task);
        let Some(collected) = sys::collect(task, false) else { return };
        let status = collected.status;
        if libc::WIFSTOPPED(status) {
            self.admit(task);
            let signal = self.handle_stop(task, libc::WSTOPSIG(status), status >> 16);
            self.stopped.insert(task, signal);
            return;
        }
        self.stopped.remove(&task);
        // The kernel's figure is never below the init's own, whose memory the program had until
        // `exec`. Where a smaller peak matters, it was read as the traced program exited.
        if self.is_above_own_peak(collected.peak_memory) {
            self.ledger.raise_peak(collected.peak_memory);
        } else if !self.traced {
            // Only an upper bound, which must not cost a verdict.
            self.ledger.raise_peak(collected.peak_memory.min(self.caps.memory));
        }
        if !self.traced {
            self.ledger.add_waited_cpu(collected.cpu);
        } else if self.tasks.remove(&task) && was_process {
            self.zombies.insert(task);
        }
        if libc::WIFSIGNALED(status) && !self.is_over() {
            self.explain_death(libc::WTERMSIG(status));
        }
        if task == self.main && self.ended.is_none() {
            let ending = match libc::WIFEXITED(status) {
                true => Ending::Exit(libc::WEXITSTATUS(status)),
                false => Ending::Signal(libc::WTERMSIG(status)),
            };
            self.ended = Some((ending, Instant::now()));
        }
    }

    /// With some room, since the kernel's counters are summed lazily.
    fn is_above_own_peak(&self, memory: u64) -> bool {
        // A peak never falls, so the last one read mostly settles it.
        static KNOWN: AtomicU64 = AtomicU64::new(0);
        if memory > KNOWN.load(Ordering::Relaxed) {
            // `getrusage` also counts the judge, whose memory the init had until its own `exec`.
            let exact = Some(self.procfs.peak_resident(std::process::id() as i32));
            let own = exact.filter(|it| *it > 0).unwrap_or_else(sys::own_peak_memory);
            KNOWN.store(own + (1 << 20), Ordering::Relaxed);
        }
        memory > KNOWN.load(Ordering::Relaxed)
    }

    fn explain_death(&mut self, signal: i32) {
        let sees_sender =
            self.traced && (signal != libc::SIGKILL || self.signals != Signals::Unconfined);
        if !sees_sender && ENDERS.contains(&signal) {
            self.disturbance.get_or_insert(Disturbance::UnexplainedSignal);
        } else if signal == libc::SIGKILL && !self.has_killed {
            self.disturbance = Some(Disturbance::OutsideSignal(signal));
        }
    }

    fn check_sender(&mut self, task: i32, signal: i32) {
        let is_outsider = |id| !self.tasks.contains(&id) && !self.ledger.has_seen(id);
        if !HARMLESS.contains(&signal) && sys::signal_sender(task).is_some_and(is_outsider) {
            self.disturbance = Some(Disturbance::OutsideSignal(signal));
        }
    }

    fn admit(&mut self, task: i32) {
        if self.tasks.insert(task) && self.tasks.len() + self.zombies.len() > self.caps.tasks {
            self.forget_vanished();
            self.zombies.retain(|&zombie| sys::cpu_time(zombie).is_some());
            if self.tasks.len() + self.zombies.len() > self.caps.tasks {
                self.exceed(Exceeded::Tasks);
            }
        }
    }

    /// Returns the signal to pass on to the task, or 0.
    fn handle_stop(&mut self, task: i32, signal: i32, event: i32) -> i32 {
        match event {
            0 if self.awaiting_first_stop && signal == libc::SIGTRAP => {
                self.awaiting_first_stop = false;
                let followed = sys::ptrace(sys::SET_OPTIONS, task, self.trace_options as usize);
                if followed.and_then(|()| sys::unblock_signals(task)).is_err() {
                    let _ = sys::signal(task, libc::SIGKILL);
                }
            }
            // An `exec` that fails past its point of no return: the static data don't fit in memory.
            0 if self.awaiting_first_stop && signal == libc::SIGSEGV => {
                self.exceed(Exceeded::Memory)
            }
            // Each new task starts with a SIGSTOP that is not the program's.
            0 if signal != libc::SIGSTOP => {
                self.check_sender(task, signal);
                return signal;
            }
            libc::PTRACE_EVENT_CLONE | libc::PTRACE_EVENT_FORK | libc::PTRACE_EVENT_VFORK => {
                // The child may have come and gone before its parent's event is read. And if the
                // parent was killed meanwhile, what is read is its exit status.
                if let Ok(child) = sys::event_task(task)
                    && sys::is_ours(child)
                {
                    self.admit(child);
                }
            }
            libc::PTRACE_EVENT_EXEC => {
                // A thread that executes takes its leader's id, and its own ends unreported.
                if let Some(former) = sys::event_task(task).ok().filter(|&id| !sys::is_ours(id)) {
                    self.tasks.remove(&former);
                }
            }
            libc::PTRACE_EVENT_EXIT => self.ledger.raise_peak(self.procfs.peak_resident(task)),
            libc::PTRACE_EVENT_SECCOMP => self.review_call(task),
            _ => {}
        }
        0
    }

    /// The filter sends here the calls that it can't decide alone.
    fn review_call(&mut self, task: i32) {
        match sys::stopped_call(task) {
            Ok((libc::SYS_mmap, [_, length, _])) => self.add_unseen_memory(length),
            Ok((libc::SYS_socketpair, _)) => self.add_unseen_memory(SOCKET_PAIR_BUFFERS),
            Ok((call, args)) if modes::CALLS.contains(&call) => {
                modes::change(self.procfs, self.work, task, call, args);
                self.skip_call(task, 0);
            }
            Ok((call, _)) if let Some((name, errno)) = refusals::of(call) => {
                self.refused = Some(name);
                self.skip_call(task, errno);
            }
            Ok((call, args))
                if self.signals == Signals::Walled || self.may_signal(args[0] as i32) =>
            {
                let kills = |&(it, signal): &(_, u32)| {
                    it == call && args[signal as usize] as i32 == libc::SIGKILL
                };
                self.has_killed |= SIGNALLING.iter().any(kills);
            }
            // It was killed meanwhile, and will make no call.
            Err(error) if error.raw_os_error() == Some(libc::ESRCH) => {}
            _ => self.exceed(Exceeded::Reach),
        }
    }

    /// A task whose call can't be undone is killed before it goes on.
    fn skip_call(&mut self, task: i32, errno: i32) {
        let failure = sys::skip_call(task, -i64::from(errno)).err();
        if failure.is_some_and(|it| it.raw_os_error() != Some(libc::ESRCH)) {
            self.exceed(Exceeded::Halted);
        }
    }

    fn add_unseen_memory(&mut self, bytes: u64) {
        self.unseen_memory = self.unseen_memory.saturating_add(bytes);
        if self.unseen_memory > self.caps.memory {
            self.exceed(Exceeded::Memory);
        }
    }

    /// 0 is the caller's own group, and a negative target the group of that leader.
    fn may_signal(&self, target: i32) -> bool {
        let id = target.saturating_abs();
        let is_dead = || self.procfs.state(id).is_none_or(|(state, _)| state == 'Z');
        id == 0 || self.tasks.contains(&id) || (self.ledger.has_seen(id) && is_dead())
    }
}
