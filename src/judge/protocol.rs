//! How each kind of checker is called, and what its reply means.

use super::JudgeError;
use super::check::{Check, Mark, Referee};
use crate::exec::{Reuse, WORK_FOLDER};
use crate::model::{Protocol, ScoreReading, Verdict};
use crate::sandbox::Report;
use crate::store::{Blob, Files};
use crate::text::excerpt;

pub const INPUT: &str = "input.txt";
pub const OUTPUT: &str = "output.txt";
pub const ANSWER: &str = "answer.txt";
pub const FEEDBACK: &str = "feedback";
pub const NEXT_PASS: &str = "feedback/nextpass.in";
pub const KATTIS_YES: i32 = 42;
const KATTIS_NO: i32 = 43;
/// What testlib adds to `n` for the status of `_pc(n)`: by default, and when built for TESTSYS.
const PARTIAL_BASES: [i32; 2] = [0, 50];
const LONGEST_MESSAGE: usize = 500;

/// Its score, and its message.
pub const LEMON_FILES: [&str; 2] = ["score", "message"];

pub fn usual_args(protocol: Protocol) -> &'static [&'static str] {
    match protocol {
        Protocol::Testlib | Protocol::Status | Protocol::Share => {
            &["{input}", "{output}", "{answer}"]
        }
        Protocol::Cms | Protocol::AnyStatus => &["{input}", "{answer}", "{output}"],
        Protocol::Kattis => &["{input}", "{answer}", "{feedback}"],
        Protocol::Peg => &["{answer}", "{output}", "{input}"],
        Protocol::Lemon => {
            &["{input}", "{output}", "{answer}", "{points}", LEMON_FILES[0], LEMON_FILES[1]]
        }
        Protocol::Syzoj | Protocol::Controller => &[],
    }
}

pub fn checker_args(referee: &Referee, points: Option<f64>) -> Vec<String> {
    // Absolute, since a checker's script may change its folder.
    let fill = |word: &str| match word {
        "{input}" => format!("{WORK_FOLDER}/{INPUT}"),
        "{output}" => format!("{WORK_FOLDER}/{OUTPUT}"),
        "{answer}" => format!("{WORK_FOLDER}/{ANSWER}"),
        "{feedback}" => format!("{WORK_FOLDER}/{FEEDBACK}/"),
        "{points}" => points.unwrap_or(1.0).to_string(),
        other => other.to_owned(),
    };
    match &referee.args {
        Some(own) => own.iter().map(|it| fill(it)).collect(),
        None => usual_args(referee.protocol).iter().map(|it| fill(it)).collect(),
    }
}

/// What a jury's program said, as one short line.
pub fn brief(text: &str) -> String {
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    excerpt(lines.join(" | ").as_bytes(), LONGEST_MESSAGE)
}

/// The outcomes that are verdicts, and so may be cached.
pub fn verdict_statuses(protocol: Protocol) -> Reuse {
    Reuse::Statuses(match protocol {
        Protocol::Testlib => &[0, 1, 2, 7],
        Protocol::Kattis => &[KATTIS_YES, KATTIS_NO],
        Protocol::Status | Protocol::AnyStatus | Protocol::Peg => &[0, 1],
        Protocol::Cms
        | Protocol::Lemon
        | Protocol::Syzoj
        | Protocol::Share
        | Protocol::Controller => &[0],
    })
}

/// The statuses that as a rule mean `WA`.
pub fn rejections(protocol: Protocol) -> Vec<i32> {
    match protocol {
        Protocol::Testlib => vec![1, 2],
        Protocol::Kattis => vec![KATTIS_NO],
        Protocol::Status => vec![1],
        _ => Vec::new(),
    }
}

/// All that a checker or an interactor left behind.
pub struct Reply<'a> {
    pub role: &'static str,
    pub report: &'a Report,
    pub stdout: &'a Blob,
    pub files: &'a Files,
}

pub fn read_check(
    protocol: Protocol,
    scores: ScoreReading,
    status: i32,
    reply: &Reply,
    points: Option<f64>,
) -> Result<Check, JudgeError> {
    let reading = Reading { role: reply.role, scores, status, points };
    let said = brief(&reply.report.stderr);
    let mut check = match protocol {
        // A CMS checker always exits 0, and so would accept everything.
        Protocol::Testlib if status == 0 && is_low_score(&reply.stdout.text(64)?) => {
            return Err(reading.fault("accepts, yet prints a score below 1; for a CMS checker, set protocol = \"cms\" under [checker]"));
        }
        Protocol::Testlib if said.is_empty() => {
            reading.testlib(&brief(&reply.stdout.text(4096)?))?
        }
        Protocol::Testlib => reading.testlib(&said)?,
        Protocol::Cms => reading.cms(&reply.stdout.text(4096)?, &said)?,
        Protocol::Kattis => reading.kattis(reply.files, said)?,
        Protocol::Status | Protocol::AnyStatus | Protocol::Peg => {
            reading.by_status(protocol, &reply.stdout.text(4096)?, said)?
        }
        _ if status != 0 => return Err(reading.fault(format_args!("exited with status {status}"))),
        Protocol::Lemon => {
            let [score, message] = LEMON_FILES
                .map(|name| reply.files.get(name).map_or(Ok(String::new()), |it| it.text(4096)));
            reading.marked(score?.trim(), points, &brief(&message?))?
        }
        Protocol::Syzoj => reading.marked(reply.stdout.text(4096)?.trim(), Some(100.0), &said)?,
        Protocol::Share => reading.share(&reply.stdout.text(4096)?)?,
        Protocol::Controller => reading.controller(&reply.report.stderr)?,
    };
    if check.verdict == Verdict::Wa && check.message.is_empty() {
        check.message = format!("the {} rejected the output", reply.role);
    }
    Ok(check)
}

fn without_placeholder(message: &str) -> &str {
    if ["translate:success", "translate:wrong", "translate:partial"].contains(&message) {
        ""
    } else {
        message
    }
}

fn is_low_score(stdout: &str) -> bool {
    stdout.trim().parse().is_ok_and(|score: f64| (0.0..1.0).contains(&score))
}

struct Reading {
    role: &'static str,
    scores: ScoreReading,
    status: i32,
    /// What the test is worth.
    points: Option<f64>,
}

impl Reading {
    fn fault(&self, what: impl std::fmt::Display) -> JudgeError {
        JudgeError::of_jury(format!("the {} {what}", self.role))
    }

    fn unknown_status(&self, protocol: &str) -> JudgeError {
        let Self { role, status, .. } = *self;
        let hint = match status {
            KATTIS_YES | KATTIS_NO => {
                format!("; for a Kattis {role}, set protocol = \"kattis\" under [{role}]")
            }
            _ => String::new(),
        };
        self.fault(format_args!(
            "exited with status {status}, which is no {protocol} verdict{hint}"
        ))
    }

    /// `full` is the number that stands for full marks, unless the number is the score itself.
    fn marked(&self, number: &str, full: Option<f64>, message: &str) -> Result<Check, JudgeError> {
        let shown = excerpt(number.as_bytes(), 40);
        let mark = match (number.parse::<f64>().ok().filter(|it| it.is_finite()), full) {
            (Some(points), None) => Mark::Points(points),
            (Some(marks), Some(full)) if (0.0..=full).contains(&marks) => {
                Mark::Share(match self.points {
                    Some(points) if self.scores.in_whole_points && points > 0.0 && marks < full => {
                        (points * marks / full).floor() / points
                    }
                    _ if marks == full => 1.0,
                    _ => marks / full,
                })
            }
            (_, Some(full)) => {
                return Err(self.fault(format_args!(
                    "gave the score \"{shown}\", not a number from 0 to {full}"
                )));
            }
            (None, None) => {
                return Err(self.fault(format_args!("gave the score \"{shown}\", not a number")));
            }
        };
        Ok(Check {
            mark: Some((mark, self.scores.accepts_partial)),
            ..Check::new(Verdict::Ac, message)
        })
    }

    fn testlib(&self, said: &str) -> Result<Check, JudgeError> {
        // `_pc(n)` exits with n, which may be any other verdict's status. The words alone are not
        // enough: they may be the contestant's, quoted.
        if let Some((percent, message)) =
            said.strip_prefix("partially correct (").and_then(|it| it.split_once(')'))
            && PARTIAL_BASES.iter().any(|base| percent.parse() == Ok(self.status - base))
        {
            return self.marked(percent, Some(100.0), message.trim());
        }
        let without = |label| said.strip_prefix(label).unwrap_or(said);
        match self.status {
            0 => Ok(Check::new(Verdict::Ac, without("ok "))),
            1 | 2 => Ok(Check::new(Verdict::Wa, without("wrong answer "))),
            8 if said.starts_with("unexpected eof") => Ok(Check::new(Verdict::Wa, said)),
            3 => Err(self.fault(format_args!("reports its own failure: {}", without("FAIL ")))),
            7 if let Some(fraction) =
                said.split(" | ").find_map(|it| it.strip_prefix("partial ")?.split_once('/')) =>
            {
                self.marked(fraction.0, Some(fraction.1.parse().unwrap_or(1.0)), "")
            }
            7 => {
                let rest = said.split_once("points ").map_or("", |(_, rest)| rest.trim_start());
                let (points, message) = rest.split_once(' ').unwrap_or((rest, ""));
                match points.strip_prefix("points_info=") {
                    Some(info) => self.points_info(info, message),
                    None if self.scores.in_whole_points
                        && points.parse().is_ok_and(|it: f64| it > 1.0) =>
                    {
                        self.marked(points, Some(100.0), message)
                    }
                    None => self.marked(points, self.scores.full_points, message),
                }
            }
            _ => Err(self.unknown_status("testlib")),
        }
    }

    /// `quitpi` accepts with a text in place of points, which only a scorer can turn into any.
    fn points_info(&self, info: &str, message: &str) -> Result<Check, JudgeError> {
        if info.parse::<f64>().is_ok() {
            self.marked(info, self.scores.full_points, message)
        } else if self.scores.ignores_scores {
            Ok(Check::new(Verdict::Ac, format!("{info} {message}").trim_end()))
        } else {
            Err(self.fault(format_args!(
                "called quitpi with \"{}\", which is no score; give it a number, or call quitp",
                excerpt(info.as_bytes(), 40)
            )))
        }
    }

    fn cms(&self, stdout: &str, said: &str) -> Result<Check, JudgeError> {
        if self.status != 0 {
            return Err(self.unknown_status("CMS"));
        }
        self.marked(
            stdout.split_whitespace().next().unwrap_or_default(),
            Some(1.0),
            without_placeholder(said),
        )
    }

    fn by_status(
        &self,
        protocol: Protocol,
        stdout: &str,
        said: String,
    ) -> Result<Check, JudgeError> {
        let message = Some(brief(stdout)).filter(|it| !it.is_empty()).unwrap_or(said);
        let numbers = Vec::from_iter(stdout.lines().map(|it| it.trim().parse::<f64>().ok()));
        let share = numbers
            .windows(2)
            .find_map(|it| Some(it[0]? / it[1]?).filter(|it| it.is_finite() && *it > 0.0));
        match (self.status, share) {
            (0 | 1, Some(share)) if protocol == Protocol::Peg => {
                self.marked(&share.to_string(), Some(1.0), "")
            }
            (0, _) => Ok(Check::new(Verdict::Ac, message)),
            (status, _) if status == 1 || protocol == Protocol::AnyStatus => {
                Ok(Check::new(Verdict::Wa, message))
            }
            (status, _) => {
                Err(self.fault(format_args!("exited with status {status}, and not with 0 or 1")))
            }
        }
    }

    fn share(&self, stdout: &str) -> Result<Check, JudgeError> {
        let mut words = stdout.splitn(3, [' ', '\n']);
        let [verdict, share, message] = [(); 3].map(|()| words.next().unwrap_or_default());
        let verdict = if verdict == "AC" { Verdict::Ac } else { Verdict::Wa };
        Ok(Check { verdict, ..self.marked(share, Some(1.0), &brief(message))? })
    }

    fn controller(&self, stderr: &str) -> Result<Check, JudgeError> {
        let said =
            |label| stderr.lines().rev().find_map(|it| it.strip_prefix(label)).map(str::trim);
        let for_team = brief(without_placeholder(said("USER_MESSAGE:").unwrap_or_default()));
        let message = brief(&format!("{for_team}\n{}", said("ADMIN_MESSAGE:").unwrap_or_default()));
        let score = said("SCORE:").ok_or_else(|| self.fault("gave no `SCORE:`"))?;
        Ok(Check { team_message: Some(for_team), ..self.marked(score, Some(1.0), &message)? })
    }

    fn kattis(&self, files: &Files, said: String) -> Result<Check, JudgeError> {
        let text =
            |name| files.get(&format!("{FEEDBACK}/{name}")).map(|it| it.text(4096)).transpose();
        let line = |name| Ok::<_, JudgeError>(brief(&text(name)?.unwrap_or_default()));
        let for_team = line("teammessage.txt")?;
        let choices = [line("judgemessage.txt")?, for_team.clone(), said];
        let message = choices.into_iter().find(|it| !it.is_empty()).unwrap_or_default();
        // Many validators open their score file whether or not they come to write to it.
        let counts = |score: &String| !score.trim().is_empty() && !self.scores.ignores_scores;
        let score = |name| Ok::<_, JudgeError>(text(name)?.filter(counts));
        let check = match (self.status, score("score.txt")?, score("score_multiplier.txt")?) {
            (KATTIS_YES, Some(_), Some(_)) => {
                return Err(self.fault("wrote both score.txt and score_multiplier.txt"));
            }
            (KATTIS_YES, Some(points), None) => self.marked(points.trim(), None, &message)?,
            (KATTIS_YES, None, Some(share)) => self.marked(share.trim(), Some(1.0), &message)?,
            (KATTIS_YES, None, None) => Check::new(Verdict::Ac, message),
            (KATTIS_NO, ..) => Check::new(Verdict::Wa, message),
            _ => return Err(self.unknown_status("Kattis")),
        };
        Ok(Check { feedback: files.clone(), team_message: Some(for_team), ..check })
    }
}
