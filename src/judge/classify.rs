//! From the facts of a run to its verdict.

use std::time::Duration;

use crate::model::Verdict;
use crate::sandbox::{Caps, Ending, Exceeded, Report};
use crate::units::{format_duration, format_size};

/// `None` when the run was clean, so that its output decides.
///
/// `status` is the exit status that is right, if not any.
/// `out_of_memory` holds what the language's runtime says when an allocation is refused, which
/// can happen before the memory is resident.
pub fn classify(
    report: &Report,
    caps: &Caps,
    time_limit: Duration,
    status: Option<i32>,
    out_of_memory: &[String],
) -> Option<(Verdict, String)> {
    let against_limit = || {
        let [cpu, limit] = [report.usage.cpu, time_limit].map(format_duration);
        format!("{cpu} of CPU time; the limit is {limit}")
    };
    let failed = !matches!(report.ending, Ending::Exit(own) if status.is_none_or(|it| it == own));
    // A traceback quotes the program's own lines, indented.
    let mut said = report.stderr.lines().filter(|line| !line.starts_with("    "));
    let ran_out = failed && said.any(|line| out_of_memory.iter().any(|sign| line.contains(sign)));
    Some(match report.exceeded {
        Some(Exceeded::Cpu) => (Verdict::Tle, format!("stopped after {}", against_limit())),
        // Whatever came later, it was too slow first.
        _ if report.usage.cpu > time_limit => (Verdict::Tle, format!("used {}", against_limit())),
        Some(Exceeded::Wall) => {
            (Verdict::Tle, describe_ending(report, caps) + ", asleep or waiting for input")
        }
        Some(Exceeded::Memory) => (Verdict::Mle, describe_ending(report, caps)),
        Some(Exceeded::Output | Exceeded::Disk) => (Verdict::Ole, describe_ending(report, caps)),
        Some(Exceeded::Tasks | Exceeded::Reach | Exceeded::Halted) => {
            (Verdict::Rte, describe_ending(report, caps))
        }
        None if ran_out => {
            (Verdict::Mle, format!("ran out of memory; the limit is {}", format_size(caps.memory)))
        }
        None if failed => {
            let wanted =
                status.filter(|&it| it != 0).map(|it| format!("; this test expects status {it}"));
            (Verdict::Rte, describe_ending(report, caps) + &wanted.unwrap_or_default())
        }
        None => return None,
    })
}

/// How a run ended, to follow the program's name.
pub fn describe_ending(report: &Report, caps: &Caps) -> String {
    let refused = report.refused.as_ref().filter(|_| !report.is_success());
    let after = refused.map(|call| format!(", after the sandbox refused its call `{call}`"));
    let after = after.unwrap_or_default();
    match (report.exceeded, report.ending) {
        (Some(Exceeded::Cpu), _) => {
            format!("passed the CPU time limit of {}", format_duration(caps.cpu))
        }
        (Some(Exceeded::Wall), _) => {
            format!("passed the wall time limit of {}", format_duration(caps.wall))
        }
        (Some(Exceeded::Memory), _) => {
            format!("passed the memory limit of {}", format_size(caps.memory))
        }
        (Some(Exceeded::Output), _) => {
            format!("passed the output limit of {}", format_size(caps.output))
        }
        (Some(Exceeded::Disk), _) => {
            format!("wrote too many files, or more than {} of them", format_size(caps.disk))
        }
        (Some(Exceeded::Tasks), _) => {
            format!("had more than {} processes and threads at once", caps.tasks)
        }
        (Some(Exceeded::Reach), _) => "tried to signal a process that is not its own".to_owned(),
        (Some(Exceeded::Halted), _) => "was stopped by the judge".to_owned(),
        (None, Ending::Exit(status)) => format!("exited with status {status}{after}"),
        (None, Ending::Signal(signal)) => {
            format!("was killed by {}{after}", describe_signal(signal))
        }
    }
}

fn describe_signal(signal: i32) -> String {
    let Some(name) = signal_hook::low_level::signal_name(signal) else {
        return format!("signal {signal}");
    };
    let meaning = match signal {
        libc::SIGSEGV | libc::SIGBUS => "invalid memory access",
        libc::SIGFPE => "division by zero, or its overflow",
        libc::SIGABRT => "a failed assertion or an uncaught exception",
        libc::SIGILL | libc::SIGTRAP => "illegal instruction; often a missing `return`",
        libc::SIGSYS => "a system call of another architecture",
        libc::SIGXFSZ => "a file grew too large",
        _ => return name.to_owned(),
    };
    format!("{name} ({meaning})")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::Usage;

    fn verdict(
        ending: Ending,
        exceeded: Option<Exceeded>,
        micros: u64,
        stderr: &str,
    ) -> Option<Verdict> {
        let second = Duration::from_secs(1);
        let caps = Caps { cpu: second * 2, wall: second * 3, ..Caps::default() };
        let usage = Usage { cpu: Duration::from_micros(micros), ..Usage::default() };
        let report = Report {
            ending,
            exceeded,
            usage,
            disturbance: None,
            refused: None,
            stderr: stderr.to_owned(),
        };
        classify(&report, &caps, second, Some(0), &["bad_alloc".to_owned()])
            .map(|(verdict, _)| verdict)
    }

    #[test]
    fn exactly_the_time_limit_is_in_time() {
        assert_eq!(verdict(Ending::Exit(0), None, 1_000_000, ""), None);
        assert_eq!(verdict(Ending::Exit(0), None, 1_000_001, ""), Some(Verdict::Tle));
    }

    #[test]
    fn being_late_outranks_what_came_after() {
        for exceeded in [None, Some(Exceeded::Memory), Some(Exceeded::Output)] {
            assert_eq!(verdict(Ending::Signal(11), exceeded, 1_100_000, ""), Some(Verdict::Tle));
        }
    }

    #[test]
    fn talk_of_memory_counts_only_in_a_crash() {
        assert_eq!(verdict(Ending::Signal(6), None, 0, "std::bad_alloc"), Some(Verdict::Mle));
        assert_eq!(verdict(Ending::Signal(6), None, 0, "std::out_of_range"), Some(Verdict::Rte));
        assert_eq!(verdict(Ending::Exit(0), None, 0, "std::bad_alloc"), None);
    }
}
