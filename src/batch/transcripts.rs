//! Interactions as text: the end of a failed one, and the file that holds them all.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, SeekFrom, Write};

use parking_lot::Mutex;

use crate::judge::Trial;
use crate::model::Problem;
use crate::store::{Blob, Scratch};
use crate::text::shell_word;

/// How much of a failed interaction's end a result keeps.
const LINES: usize = 12;
const BYTES: u64 = 2048;

pub fn last_lines(transcripts: &[Blob]) -> io::Result<String> {
    let Some(last) = transcripts.last() else { return Ok(String::new()) };
    let (mut reader, mut end) = (last.reader()?, Vec::new());
    reader.seek(SeekFrom::Start(last.len().saturating_sub(BYTES)))?;
    reader.read_to_end(&mut end)?;
    let text = String::from_utf8_lossy(&end);
    let lines: Vec<&str> = text.lines().collect();
    Ok(lines[lines.len().saturating_sub(LINES)..].join("\n"))
}

/// Writes programs' transcripts in the order in which they took their turns.
pub struct Transcripts(Mutex<Queue>);

struct Queue {
    file: File,
    turns: usize,
    next: usize,
    waiting: BTreeMap<usize, Vec<Blob>>,
    failure: Option<io::Error>,
}

impl Transcripts {
    pub fn new(file: File) -> Self {
        Self(Mutex::new(Queue { file, turns: 0, next: 0, waiting: BTreeMap::new(), failure: None }))
    }

    pub(super) fn take_turn(&self) -> usize {
        let mut queue = self.0.lock();
        queue.turns += 1;
        queue.turns - 1
    }

    /// One test's part of the file, held on disk until its turn.
    pub(super) fn record(
        &self,
        problem: &Problem,
        program: &str,
        trial: &Trial,
        scratch: &Scratch,
    ) -> io::Result<Blob> {
        let [program, test, problem] = [program, &trial.result.name, &problem.name].map(shell_word);
        scratch.blob(|file| {
            trial.transcripts.iter().try_for_each(|pass| {
                writeln!(file, "# {program} on {test} of {problem}: {}", trial.result.verdict)?;
                pass.copy_to(file)?;
                writeln!(file)
            })
        })
    }

    pub(super) fn hand_in(&self, turn: usize, parts: Vec<Blob>) {
        let Queue { file, next, waiting, failure, .. } = &mut *self.0.lock();
        waiting.insert(turn, parts);
        while let Some(parts) = waiting.remove(next) {
            *next += 1;
            if let Err(error) = parts.iter().try_for_each(|part| part.copy_to(file)) {
                failure.get_or_insert(error);
            }
        }
    }

    pub fn failure(self) -> Option<io::Error> {
        self.0.lock().failure.take()
    }
}
