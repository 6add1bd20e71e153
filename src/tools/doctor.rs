//! Tries what judging depends on: the sandbox, each toolchain and the clock.

use std::sync::Arc;
use std::time::Duration;

use crate::exec::{Local, Side};
use crate::judge::{
    BuildError, Case, Executable, Judge, JudgeError, Result, Run, Typesetting, solver_caps,
};
use crate::language::{Language, Source};
use crate::model::{Limits, Problem, Stop, Test, TimeLimit};
use crate::report::{Mark, print_heading, print_row};
use crate::sandbox::{Cancel, Features, Tier, clamps, prepare_process};
use crate::store::{Blob, Scratch};
use crate::task::{Machine, Status, catalog, open_cache, open_set, physical_cores};
use crate::units::{format_duration, format_size};

const FIXED_WORK: &str = "i=0; while ((i < 20000)); do ((i++)); done\n";
const TIMED_RUNS: usize = 21;
/// Past this spread, even a run that is repeated alone may fall either side of a limit.
const NOISY: f64 = 0.1;

/// The first version of each that takes the programs that people write today.
const RECENT_ENOUGH: [(&str, [u32; 2]); 13] = [
    ("c", [9, 0]),
    ("cpp", [10, 0]),
    ("rust", [1, 70]),
    ("python", [3, 8]),
    ("pypy", [3, 8]),
    ("java", [11, 0]),
    ("kotlin", [1, 6]),
    ("go", [1, 18]),
    ("javascript", [16, 0]),
    ("scala", [2, 13]),
    ("haskell", [8, 10]),
    ("php", [7, 4]),
    ("ruby", [2, 7]),
];

/// The languages are tried in the tier that is `wanted`, or else in the strongest.
pub fn doctor(wanted: Option<Tier>) -> Result<Status, Stop> {
    let cancel = &prepare_process().map_err(Stop::judge)?;
    let languages = catalog(&open_set()?)?;
    let (_, scratch) = open_cache()?;

    print_heading("Sandbox");
    for tier in [Tier::Full, Tier::Landlock] {
        try_tier(tier, &scratch, cancel);
    }
    let Machine { cache, tier, executor, warning: unconfined, .. } =
        Machine::start(wanted, cancel)?;
    let tier = tier.unwrap_or(Tier::None);
    let mark = if tier == Tier::None { Mark::Weak } else { Mark::Works };
    print_row(mark, "in use", tier.name(), &[]);
    for clamp in clamps(&solver_caps(&Limits::default())) {
        print_row(Mark::Weak, "limits", &clamp.words, &[]);
    }

    print_heading("Languages");

    let judge = Judge::new(executor, languages, Arc::clone(&cache));
    let mut all_work = unconfined.is_none();
    for language in judge.languages.all().iter().take_while(|_| !cancel.is_requested()) {
        all_work &= try_language(&judge, language);
    }

    print_heading("Statements");
    all_work &= try_typesetter(&judge);

    print_heading("Machine");
    print_row(Mark::Works, "cores", &physical_cores().to_string(), &[]);
    print_row(Mark::Works, "cache", &cache.root().to_string_lossy(), &[]);
    if let Err(error) = try_timing(&judge) {
        print_row(Mark::Absent, "timing", &format!("not measured: {error}"), &[]);
    }
    Ok(match all_work {
        _ if cancel.is_requested() => Status::Interrupted,
        true => Status::Fine,
        false => Status::FallsShort,
    })
}

fn try_tier(tier: Tier, scratch: &Arc<Scratch>, cancel: &Cancel) {
    match Local::start(tier, scratch, cancel).map(|local| local.features()) {
        Ok(features) => {
            let landlock = match features.landlock {
                0 => "without Landlock".to_owned(),
                abi => format!("using Landlock ABI {abi}"),
            };
            let text = format!("works, {landlock}");
            print_row(Mark::Works, tier.name(), &text, &gaps(tier, features));
        }
        Err(error) => {
            print_row(Mark::Broken, tier.name(), &error.to_string(), &[remedy(tier).to_owned()])
        }
    }
}

/// What the tier does not stop on this machine.
fn gaps(tier: Tier, features: Features) -> Vec<String> {
    let shares_view = tier == Tier::Landlock;
    let gaps = [
        (
            shares_view,
            "a program can't read an outside file, but can learn that it exists, and its size",
        ),
        (shares_view, "it can see the host's name, mounts and process ids"),
        (shares_view, "files that it has deleted but still maps escape the cap on their size"),
        (features.landlock == 1, "it can't move or link a file from one of its folders to another"),
        (
            !features.traced,
            "ptrace is unavailable, so processes are counted and timed only by polling, and \
             shared memory is not capped",
        ),
        (shares_view && !features.traced && features.landlock < 6, "it can't signal even itself"),
    ];
    gaps.into_iter().filter(|(applies, _)| *applies).map(|(_, gap)| gap.to_owned()).collect()
}

fn remedy(tier: Tier) -> &'static str {
    let setting = |name: &str, value: &str| {
        std::fs::read_to_string(format!("/proc/sys/{name}")).is_ok_and(|text| text.trim() == value)
    };
    let in_container =
        ["/.dockerenv", "/run/.containerenv"].iter().any(|it| std::fs::exists(it).unwrap_or(false));
    match tier {
        Tier::Full if setting("kernel/apparmor_restrict_unprivileged_userns", "1") => {
            "AppArmor restricts user namespaces. Give judge a profile with `userns,`, or run \
             `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`"
        }
        Tier::Full if setting("kernel/unprivileged_userns_clone", "0") => {
            "user namespaces are off. Run `sudo sysctl kernel.unprivileged_userns_clone=1`"
        }
        Tier::Full if setting("user/max_user_namespaces", "0") => {
            "user namespaces are off. Run `sudo sysctl user.max_user_namespaces=15000`"
        }
        Tier::Full if in_container => {
            "containers refuse namespaces and mounts by default. The landlock tier is made for \
             that; for this one, run judge outside the container"
        }
        Tier::Full => {
            "it needs Linux 5.12 and user namespaces. Run judge outside any seccomp filter or \
             chroot that refuses them"
        }
        Tier::Landlock | Tier::None => {
            "it needs Linux 5.13 with `landlock` in the `lsm=` boot parameter, and in a \
             container a seccomp profile that allows Landlock's calls"
        }
    }
}

fn build(judge: &Judge, source: &Source) -> Result<Executable> {
    judge.build_source(source, Side::Contestant).result.map_err(|error| match error {
        BuildError::Compile(words) => {
            JudgeError::new("its sample does not compile").with_detail(words)
        }
        BuildError::Judge(error) => error,
    })
}

fn run(judge: &Judge, executable: &Executable) -> Result<Run> {
    let limits = Limits { time: TimeLimit::Stated(Duration::from_secs(10)), ..Limits::default() };
    let problem = Problem { limits, ..Problem::default() };
    let run = judge.run(executable, &Case::new(&problem, &Test::default(), Blob::empty(), None))?;
    match &run.failure {
        Some((_, why)) => Err(JudgeError::new(format!("its sample {why}")).with_detail(run.stderr)),
        None => Ok(run),
    }
}

fn age_warning(language: &str, version: &str) -> Option<String> {
    let (_, least @ [major, minor]) = RECENT_ENOUGH.into_iter().find(|it| it.0 == language)?;
    let own = version.split(|it: char| !it.is_ascii_digit() && it != '.').find_map(|word| {
        let mut parts = word.split('.').map(str::parse::<u32>);
        Some([parts.next()?.ok()?, parts.next()?.ok()?])
    })?;
    (own < least).then(|| {
        format!("this is years old, so right programs may get CE; install {major}.{minor} or later")
    })
}

/// Returns false for a language that is installed and doesn't work.
fn try_language(judge: &Judge, language: &Arc<Language>) -> bool {
    let installed = match language.toolchain() {
        Ok(installed) => installed,
        Err(why) => {
            print_row(Mark::Absent, &language.name, why, &[]);
            return true;
        }
    };
    let Some(sample) = &language.spec.sample else {
        let note = "not tried: give it a `sample` that prints hello".to_owned();
        print_row(Mark::Weak, &language.name, &installed.version, &[note]);
        return true;
    };
    let attempt = || {
        let run = run(judge, &build(judge, &Source::of_text(language, sample.as_str()))?)?;
        let printed = run.output.map(|output| output.text(100)).transpose()?.unwrap_or_default();
        if printed.trim() != "hello" {
            return Err(JudgeError::new("its sample does not print hello").with_detail(printed));
        }
        let (time, memory) = (format_duration(run.usage.cpu), format_size(run.usage.memory));
        let tool =
            [vec![installed.path.display().to_string()], judge.working_flags(language)?].concat();
        Ok(format!("{}; starts in {time} and {memory}", tool.join(" ")))
    };
    let (mark, notes) = match attempt() {
        Ok(note) => match age_warning(&language.name, &installed.version) {
            Some(warning) => (Mark::Weak, vec![note, warning]),
            None => (Mark::Works, vec![note]),
        },
        Err(JudgeError { message, detail, .. }) => (Mark::Broken, vec![message, detail]),
    };
    print_row(mark, &language.name, &installed.version, &notes);
    mark != Mark::Broken
}

/// Returns false for one that is installed and doesn't work.
fn try_typesetter(judge: &Judge) -> bool {
    let typesetter = match judge.typesetter() {
        Ok(typesetter) => typesetter,
        Err(why) => {
            print_row(Mark::Absent, "typst", &why, &["only PDFs need it".to_owned()]);
            return true;
        }
    };
    let set = |source, uses_installed_fonts| {
        let typesetting = Typesetting {
            source,
            uses_installed_fonts,
            format: "pdf",
            is_archival: true,
            ..Default::default()
        };
        typesetter.run(typesetting).map_err(|it| it.in_full())?
    };
    let (mark, note) = match set("hello", false) {
        Err(why) => (Mark::Broken, why),
        Ok(_) if set("題あ한", true).is_ok() => {
            (Mark::Works, "has fonts for Chinese, Japanese and Korean".into())
        }
        Ok(_) => (Mark::Works, "for Chinese, Japanese and Korean, install fonts-noto-cjk".into()),
    };
    print_row(mark, "typst", &typesetter.version, &[note]);
    mark != Mark::Broken
}

fn try_timing(judge: &Judge) -> Result<()> {
    let shell = judge.languages.named("shell").map_err(JudgeError::new)?;
    let work = build(judge, &Source::of_text(shell, FIXED_WORK))?;
    let times = (0..TIMED_RUNS).map(|_| Ok(run(judge, &work)?.usage.cpu));
    let mut times: Vec<Duration> = times.collect::<Result<_>>()?;
    times.sort();
    let [low, median, high] = [1, 5, 9].map(|tenths| times[(TIMED_RUNS - 1) * tenths / 10]);
    let spread = (high - low).div_duration_f64(median);
    let (median, band) = (format_duration(median), spread * 100.0);
    let text = format!(
        "the same work takes {median} of CPU time, and 8 runs in 10 lie within a band of {band:.0}%"
    );
    let advice = "that is noisy: stop other work, or keep time limits at twice what solutions need";
    match spread > NOISY {
        true => print_row(Mark::Weak, "timing", &text, &[advice.to_owned()]),
        false => print_row(Mark::Works, "timing", &text, &[]),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::age_warning;

    #[test]
    fn a_version_is_read_from_what_a_tool_says() {
        for (language, version, is_old) in [
            ("kotlin", "info: kotlinc-jvm 1.3-SNAPSHOT (JRE 17.0.15+6)", true),
            ("kotlin", "info: kotlinc-jvm 2.3.20 (JRE 17.0.15+6)", false),
            ("java", "javac 1.8.0_402", true),
            ("go", "go version go1.19.8 linux/amd64", false),
            ("cpp", "x86_64-linux-gnu-g++-12 (Debian 12.2.0-14) 12.2.0", false),
            ("python", "unknown version", false),
        ] {
            assert_eq!(age_warning(language, version).is_some(), is_old, "{version}");
        }
    }
}
