//! What `/proc` says of a program's processes. Any of them may vanish at any moment.

use std::fs;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

/// The `/proc` of the init's own PID namespace.
pub struct Procfs {
    pub root: PathBuf,
}

impl Procfs {
    fn read(&self, task: i32, file: &str) -> Option<String> {
        // `fs::read` would ask for the size, get 0, and then read a few bytes at a time.
        let mut bytes = Vec::with_capacity(4096);
        let file = fs::File::open(self.root.join(format!("{task}/{file}"))).ok()?;
        file.take(u64::MAX).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn number(&self, task: i32, file: &str, column: usize) -> Option<u64> {
        self.read(task, file)?.split_whitespace().nth(column)?.parse().ok()
    }

    fn ids_in(&self, folder: &str) -> Vec<i32> {
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
    }

    /// In the order of their ids.
    pub fn processes(&self) -> Vec<i32> {
        self.ids_in("")
    }

    pub fn descriptors(&self, process: i32) -> Vec<i32> {
        self.ids_in(&format!("{process}/fd"))
    }

    pub fn threads(&self, process: i32) -> Vec<i32> {
        self.ids_in(&format!("{process}/task"))
    }

    /// The state's letter and the parent's id.
    pub fn state(&self, task: i32) -> Option<(char, i32)> {
        let stat = self.read(task, "stat")?;
        // The name before them may hold anything, brackets too.
        let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
        Some((fields.next()?.chars().next()?, fields.next()?.parse().ok()?))
    }

    fn children(&self, process: i32) -> Vec<i32> {
        let of_thread = |thread| self.read(process, &format!("task/{thread}/children"));
        let lists: Vec<String> = self.threads(process).into_iter().filter_map(of_thread).collect();
        lists.iter().flat_map(|list| list.split_whitespace()).flat_map(str::parse).collect()
    }

    pub fn descendants(&self, ancestor: i32) -> Vec<i32> {
        // Some kernels are built without the lists of children.
        let listed = self.root.join(format!("{ancestor}/task/{ancestor}/children")).exists();
        let everyone = if listed { Vec::new() } else { self.ids_in("") };
        let parents: Vec<(i32, i32)> =
            everyone.into_iter().filter_map(|id| Some((id, self.state(id)?.1))).collect();
        let mut found = vec![ancestor];
        let mut next = 0;
        while let Some(&process) = found.get(next) {
            if listed {
                found.extend(self.children(process));
            }
            found.extend(parents.iter().filter(|pair| pair.1 == process).map(|pair| pair.0));
            next += 1;
        }
        found.split_off(1)
    }

    /// Reads through any live thread: a leader that has ended before the others shows nothing.
    fn through_live_thread(&self, process: i32, read: impl Fn(i32) -> Option<u64>) -> Option<u64> {
        let measured = |task| read(task).filter(|&bytes| bytes > 0);
        measured(process).or_else(|| self.threads(process).into_iter().find_map(measured))
    }

    pub fn resident(&self, process: i32) -> u64 {
        let pages = self.through_live_thread(process, |task| self.number(task, "statm", 1));
        pages.unwrap_or(0) * rustix::param::page_size() as u64
    }

    fn labelled_kib(&self, task: i32, file: &str, label: &str) -> Option<u64> {
        let text = self.read(task, file)?;
        let line = text.lines().find_map(|line| line.strip_prefix(label))?;
        line.split_whitespace().next()?.parse().ok()
    }

    pub fn peak_resident(&self, task: i32) -> u64 {
        self.labelled_kib(task, "status", "VmHWM:").unwrap_or(0) * 1024
    }

    /// Resident bytes with each shared page divided among its users. Slow for a large process.
    pub fn proportional(&self, process: i32) -> u64 {
        let share = |task| self.labelled_kib(task, "smaps_rollup", "Pss:");
        let kib = self.through_live_thread(process, share);
        kib.map_or_else(|| self.resident(process), |kib| kib * 1024)
    }

    /// Whether a thread runs, waits for a core, or waits for the init to let it go on.
    pub fn is_awake(&self, thread: i32) -> bool {
        matches!(self.state(thread), Some(('R' | 't', _)))
    }

    /// Whether a thread sleeps for a set time, as against waiting for input.
    pub fn is_napping(&self, thread: i32) -> bool {
        self.read(thread, "wchan").is_some_and(|place| place.contains("nanosleep"))
    }

    /// The inode and size of each file on `device` that a process holds open with no name left.
    pub fn unlinked_files(&self, process: i32, device: u64) -> Vec<(u64, u64)> {
        let open = fs::read_dir(self.root.join(format!("{process}/fd"))).into_iter().flatten();
        open.filter_map(|entry| fs::metadata(entry.ok()?.path()).ok())
            .filter(|file| file.is_file() && file.nlink() == 0 && file.dev() == device)
            .map(|file| (file.ino(), file.len()))
            .collect()
    }
}
