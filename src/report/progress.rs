//! The progress bar on standard error.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::console::Stream;

const TICK: Duration = Duration::from_millis(120);
const COLOURED: &str = "{spinner:.cyan} {msg:.bold} {bar:24.cyan/dim} {pos}/{len} {elapsed:.dim}";
const UNCOLOURED: &str = "{spinner} {msg} {bar:24} {pos}/{len} {elapsed}";
const UNCOUNTED: &str = "{spinner} {msg} {pos} {elapsed}";

pub struct Progress {
    shown: bool,
    /// Made by the first stage, so that a command without stages draws nothing.
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn new(wanted: bool) -> Self {
        Self { shown: wanted && io::stderr().is_terminal(), bar: OnceLock::new() }
    }

    pub fn stage(&self, name: &'static str, steps: usize) {
        if self.shown {
            let bar = self.bar.get_or_init(new_bar);
            bar.update(|state| {
                state.set_pos(0);
                state.set_len(steps as u64);
            });
            bar.set_style(style(steps > 0));
            bar.set_message(name);
        }
    }

    pub fn step(&self) {
        if let Some(bar) = self.bar.get() {
            bar.inc(1);
        }
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    pub fn clear(self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}

/// A stage that has no count of steps shows how many it has done.
fn style(is_counted: bool) -> ProgressStyle {
    let template = match (is_counted, Stream::Stderr.has_colour()) {
        (false, _) => UNCOUNTED,
        (true, true) => COLOURED,
        (true, false) => UNCOLOURED,
    };
    ProgressStyle::with_template(template)
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .progress_chars("━╸─")
        .tick_chars("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏ ")
}

fn new_bar() -> ProgressBar {
    let bar = ProgressBar::new(0).with_style(style(true)).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(TICK);
    bar
}
