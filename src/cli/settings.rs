//! `[grade]` in judge.toml, whose keys stand for the flags of `grade` that were not typed.

use std::error::Error;
use std::ffi::OsString;
use std::path::{Component, Path};

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::format::GradeSetting;
use crate::model::{Code, Finding, Result, Stop};
use crate::task::open_set;
use crate::text::{among, nearest, shell_word, suggest};

/// These hold for one run or one machine. A file that came with some problems must not lower the sandbox.
const TYPED_ONLY: &str = "dry-run contestant test shard sandbox nats nats-wait transcript help";
const OUTPUTS: &str =
    "json junit markdown html csv csv-semicolons feedback gradescope upload column since";
/// A run on part of the class or of the tests must not replace the whole gradebook.
const NARROWING: [&str; 3] = ["contestants", "tests", "shard"];

/// The further words for the command line, and a note that says what they are.
pub fn inherited(grade: &Command, typed: &ArgMatches) -> Result<Option<(Vec<OsString>, Finding)>> {
    // A file that can't be read is reported by the run itself, with the reports that were asked for.
    let Ok(set) = open_set() else { return Ok(None) };
    let Some((path, settings)) = set.grade_settings() else { return Ok(None) };
    let is_typed = |id: &str| typed.value_source(id) == Some(ValueSource::CommandLine);
    let (mut words, mut faults) = (Vec::new(), Vec::new());
    for setting in &settings {
        match flag_of(setting, grade)
            .and_then(|flag| Ok((flag, words_of(setting, flag, path.parent().unwrap_or(&path))?)))
        {
            Ok((flag, own)) => {
                let rivals = grade.get_arguments().filter(|it| {
                    grade.get_arg_conflicts_with(it).contains(&flag)
                        || grade.get_arg_conflicts_with(flag).contains(it)
                });
                let is_outranked = rivals.chain([flag]).any(|it| is_typed(it.get_id().as_str()));
                let is_withheld = among(OUTPUTS, long(flag)) && NARROWING.into_iter().any(is_typed);
                words.extend(own.into_iter().filter(|_| !is_outranked && !is_withheld));
            }
            Err((message, help)) => faults.push(
                set.finding(Code::BadConfig, setting.place.diagnostic(&message).with_help(help)),
            ),
        }
    }
    if !faults.is_empty() {
        return Err(Stop(faults));
    }
    let shown = Vec::from_iter(words.iter().map(|it| match it.split_once('=') {
        Some((flag, value)) => format!("{flag} {}", shell_word(value)),
        None => it.clone(),
    }));
    let note = Finding::note(Code::Settings, format!("[grade] adds {}", shown.join(" "))).at(path);
    Ok((!words.is_empty()).then(|| (words.into_iter().map(OsString::from).collect(), note)))
}

/// What is wrong, and the remedy.
type Fault = (String, String);

fn long(flag: &Arg) -> &str {
    flag.get_long().unwrap_or_default()
}

fn flag_of<'a>(setting: &GradeSetting, grade: &'a Command) -> Result<&'a Arg, Fault> {
    let key = setting.key.to_lowercase().replace('_', "-");
    let key = if key == "problems" { "problem" } else { &key };
    if among(TYPED_ONLY, key) {
        return Err((
            format!("`{}` can't be set in a file", setting.key),
            format!("type --{key} on the command line"),
        ));
    }
    let flags = || grade.get_arguments().filter(|it| it.get_long().is_some());
    flags().find(|it| long(it) == key).ok_or_else(|| {
        let meant = nearest(key, flags().map(long)).map(|it| it.replace('-', "_"));
        (
            format!("unknown key `{}` in [grade]", setting.key),
            suggest(meant.as_deref(), "the keys are the flags in `judge grade --help`"),
        )
    })
}

/// Whether a path stays in the folder, and names nothing hidden.
fn stays_inside(path: &Path, folder: &Path) -> bool {
    let is_plain = |it: Component| {
        it == Component::CurDir
            || matches!(it, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."))
    };
    path.components().all(is_plain)
        && !path.ancestors().any(|it| !it.as_os_str().is_empty() && folder.join(it).is_symlink())
}

fn words_of(setting: &GradeSetting, flag: &Arg, folder: &Path) -> Result<Vec<String>, Fault> {
    let name = long(flag);
    let bad = |help: String| (format!("bad value for `{}`", setting.key), help);
    let values = match (flag.get_action(), &setting.values[..]) {
        (ArgAction::SetTrue, [only]) if only == "true" => return Ok(vec![format!("--{name}")]),
        (ArgAction::SetTrue, [only]) if only == "false" => return Ok(Vec::new()),
        (ArgAction::SetTrue, _) => return Err(bad("write true or false".to_owned())),
        (ArgAction::Append, values) | (_, values @ [_]) => values.to_vec(),
        (_, values) if name == "points" => vec![values.join(",")],
        _ => return Err(bad("give it one value".to_owned())),
    };
    let kind = flag.get_value_names().and_then(<[_]>::first).map_or("", |it| it.as_str());
    let word = |value: String| {
        let is_path = ["FILE", "DIR|ZIP"].contains(&kind) && value != "-";
        let value = if is_path { value.replace('\\', "/") } else { value };
        if is_path && among(OUTPUTS, name) && !stays_inside(Path::new(&value), folder) {
            return Err(bad(format!(
                "name a place inside this file's folder, or type --{name} on the command line"
            )));
        }
        let from_here = folder.join(&value);
        let value = if is_path || (kind == "PROBLEM" && from_here.exists()) {
            from_here.display().to_string()
        } else {
            value
        };
        let alone = Arg::new("value").long("value").value_parser(flag.get_value_parser().clone());
        Command::new("judge")
            .arg(alone)
            .try_get_matches_from(["judge".to_owned(), format!("--value={value}")])
            .map_err(|error| {
                let choices = Vec::from_iter(
                    flag.get_possible_values().iter().map(|it| it.get_name().to_owned()),
                );
                bad(error.source().map_or_else(
                    || format!("write one of {}", choices.join(", ")),
                    ToString::to_string,
                ))
            })?;
        Ok(format!("--{name}={value}"))
    };
    values.into_iter().map(word).collect()
}
