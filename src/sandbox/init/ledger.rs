//! The CPU time and memory of a program's processes, living and dead.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::procfs::Procfs;
use super::sys;

const REST_PER_COUNT: u32 = 20;
/// One count that a busy machine slowed down must not put off all further ones.
const LONGEST_REST: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Ledger {
    /// Each process's own time when it was last seen.
    cpu: BTreeMap<i32, Duration>,
    /// That of processes whose ids have since been used again, or from before a fork.
    earlier_cpu: Duration,
    /// What `wait` reported, which covers children that polling never saw.
    waited_cpu: Duration,
    peak_memory: u64,
    last_joint_memory: u64,
    next_joint_count: Option<Instant>,
}

impl Ledger {
    pub fn after(earlier_cpu: Duration, peak_memory: u64) -> Self {
        Self { earlier_cpu, peak_memory, ..Self::default() }
    }

    /// Returns whether `task` is a process, as against one of its further threads.
    pub fn sample_cpu(&mut self, task: i32) -> bool {
        let Some(now) = sys::cpu_time(task) else { return false };
        if let Some(before) = self.cpu.insert(task, now).filter(|&before| before > now) {
            self.earlier_cpu += before;
        }
        true
    }

    pub fn has_seen(&self, process: i32) -> bool {
        self.cpu.contains_key(&process)
    }

    pub fn add_waited_cpu(&mut self, cpu: Duration) {
        self.waited_cpu += cpu;
    }

    pub fn cpu(&self) -> Duration {
        self.waited_cpu.max(self.cpu.values().sum::<Duration>() + self.earlier_cpu)
    }

    pub fn raise_peak(&mut self, memory: u64) {
        self.peak_memory = self.peak_memory.max(memory);
    }

    pub fn peak_memory(&self) -> u64 {
        self.peak_memory
    }

    pub fn sample_memory(&mut self, processes: &[i32], procfs: &Procfs, cap: u64) {
        let resident: Vec<u64> = processes.iter().map(|&id| procfs.resident(id)).collect();
        self.raise_peak(resident.iter().copied().max().unwrap_or(0));
        let at_most: u64 = resident.iter().sum();
        if at_most <= self.peak_memory {
            self.last_joint_memory = 0;
            return;
        }
        // Counting shares walks every page, which would cost as much as a compiler's own work.
        // So it is rationed while it can change only the figure reported, and no verdict.
        if at_most <= cap && self.next_joint_count.is_some_and(|due| Instant::now() < due) {
            return;
        }
        let own_cpu = || sys::cpu_time(0).unwrap_or_default();
        let began = own_cpu();
        // A fork shares its parent's pages, so the plain sum would count them twice.
        let borrows_memory =
            |id: i32| procfs.state(id).is_some_and(|(_, parent)| sys::share_memory(id, parent));
        let owners = processes.iter().filter(|&&id| !borrows_memory(id));
        let joint = owners.map(|&id| procfs.proportional(id)).sum();
        // Shares shift as processes start and end in mid-count, so a figure must be seen twice.
        self.raise_peak(self.last_joint_memory.min(joint));
        self.last_joint_memory = joint;
        let rest = ((own_cpu() - began) * REST_PER_COUNT).min(LONGEST_REST);
        self.next_joint_count = Some(Instant::now() + rest);
    }
}
