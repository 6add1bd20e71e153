//! How each kind of checker is called, and what its reply means.

use super::JudgeError;
use super::check::Check;
use crate::exec::{JobOutcome, WORK_FOLDER};
use crate::model::{Protocol, Verdict};
use crate::text::excerpt;
use crate::units::format_decimal;

pub const INPUT: &str = "input.txt";
pub const OUTPUT: &str = "output.txt";
pub const ANSWER: &str = "answer.txt";
pub const FEEDBACK: &str = "feedback";
pub const KATTIS_YES: i32 = 42;
const KATTIS_NO: i32 = 43;
/// What testlib adds to `n` for the status of `_pc(n)`: by default, and when built for TESTSYS.
const PARTIAL_BASES: [i32; 2] = [0, 50];
const LONGEST_MESSAGE: usize = 500;

pub fn checker_args(protocol: Protocol) -> Vec<String> {
    let feedback = format!("{FEEDBACK}/");
    let files = match protocol {
        Protocol::Testlib => [INPUT, OUTPUT, ANSWER],
        Protocol::Cms => [INPUT, ANSWER, OUTPUT],
        Protocol::Kattis => [INPUT, ANSWER, &feedback],
    };
    // Absolute, since a checker's script may change its folder.
    files.map(|name| format!("{WORK_FOLDER}/{name}")).to_vec()
}

/// What a jury's program said, as one short line.
pub fn brief(text: &str) -> String {
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    excerpt(lines.join(" | ").as_bytes(), LONGEST_MESSAGE)
}

pub fn read_check(
    protocol: Protocol,
    status: i32,
    outcome: &JobOutcome,
) -> Result<Check, JudgeError> {
    let said = brief(&outcome.report.stderr);
    let mut check = match protocol {
        Protocol::Testlib if said.is_empty() => {
            testlib(status, &brief(&outcome.stdout.text(4096)?))?
        }
        Protocol::Testlib => testlib(status, &said)?,
        Protocol::Cms => cms(status, &outcome.stdout.text(4096)?, &said)?,
        Protocol::Kattis => kattis(status, outcome, said)?,
    };
    if check.verdict == Verdict::Wa && check.message.is_empty() {
        check.message = "the checker rejected the output".to_owned();
    }
    Ok(check)
}

fn unknown_status(status: i32, protocol: &str) -> JudgeError {
    let hint = match status {
        KATTIS_YES | KATTIS_NO => {
            "; for a Kattis checker, set protocol = \"kattis\" under [checker]"
        }
        _ => "",
    };
    JudgeError::new(format!(
        "the checker exited with status {status}, which is no {protocol} verdict{hint}"
    ))
}

/// Only full marks are `AC`.
fn partial(number: &str, full: f64, message: &str) -> Result<Check, JudgeError> {
    let share =
        number.parse::<f64>().ok().map(|it| it / full).filter(|it| (0.0..=1.0).contains(it));
    let share = share.ok_or_else(|| {
        let number = excerpt(number.as_bytes(), 40);
        JudgeError::new(format!(
            "the checker gave the score \"{number}\", not a number from 0 to {full}"
        ))
    })?;
    let (verdict, message) = match share {
        1.0 => (Verdict::Ac, message.to_owned()),
        0.0 => (Verdict::Wa, message.to_owned()),
        _ => {
            let percent = format_decimal(share * 100.0, 4);
            (Verdict::Wa, format!("partly right, {percent}% {message}").trim_end().to_owned())
        }
    };
    Ok(Check { share: Some(share), ..Check::new(verdict, message) })
}

fn testlib(status: i32, said: &str) -> Result<Check, JudgeError> {
    // `_pc(n)` exits with n, which may be any other verdict's status. The words alone are not
    // enough: they may be the contestant's, quoted.
    if let Some((percent, message)) =
        said.strip_prefix("partially correct (").and_then(|it| it.split_once(')'))
        && PARTIAL_BASES.iter().any(|base| percent.parse() == Ok(status - base))
    {
        return partial(percent, 100.0, message.trim());
    }
    let without = |label| said.strip_prefix(label).unwrap_or(said);
    match status {
        0 => Ok(Check::new(Verdict::Ac, without("ok "))),
        1 | 2 => Ok(Check::new(Verdict::Wa, without("wrong answer "))),
        8 if said.starts_with("unexpected eof") => Ok(Check::new(Verdict::Wa, said)),
        3 => Err(JudgeError::new(format!(
            "the checker reports its own failure: {}",
            without("FAIL ")
        ))),
        7 => {
            let rest = said.split_once("points ").map_or("", |(_, rest)| rest.trim_start());
            let (points, message) = rest.split_once(' ').unwrap_or((rest, ""));
            partial(points, 1.0, message)
        }
        _ => Err(unknown_status(status, "testlib")),
    }
}

fn cms(status: i32, stdout: &str, said: &str) -> Result<Check, JudgeError> {
    if status != 0 {
        return Err(unknown_status(status, "CMS"));
    }
    let message = match said {
        "translate:success" | "translate:wrong" | "translate:partial" => "",
        other => other,
    };
    partial(stdout.split_whitespace().next().unwrap_or_default(), 1.0, message)
}

fn kattis(status: i32, outcome: &JobOutcome, said: String) -> Result<Check, JudgeError> {
    let feedback = |name| outcome.files.get(&format!("{FEEDBACK}/{name}")).map(|it| it.text(4096));
    let mut message = said;
    for name in ["teammessage.txt", "judgemessage.txt"] {
        let text = feedback(name).transpose()?.map(|text| brief(&text));
        message = text.filter(|text| !text.is_empty()).unwrap_or(message);
    }
    match (status, feedback("score_multiplier.txt").transpose()?) {
        (KATTIS_YES, Some(share)) => partial(share.trim(), 1.0, &message),
        (KATTIS_YES, None) => Ok(Check::new(Verdict::Ac, message)),
        (KATTIS_NO, _) => Ok(Check::new(Verdict::Wa, message)),
        _ => Err(unknown_status(status, "Kattis")),
    }
}
