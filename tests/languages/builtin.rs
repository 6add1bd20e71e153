//! Every verdict in every language. The programs in `programs/` do what their input tells them.

use crate::support::parallel::side_by_side;
use crate::support::tiers::{SYSTEM_PATH, Setting, Site, User};
use crate::support::{Outcome, Scratch, available, have, repository, strings};

/// What to do, how much of it (MiB, or calls), and the verdict under a limit of 128 MiB.
type Act = (&'static str, u32, &'static str);

const VERDICTS: [Act; 4] =
    [("ok", 7, "AC"), ("wrong", 7, "WA"), ("hog", 400, "MLE"), ("crash", 7, "RTE")];
const SPIN: Act = ("spin", 7, "TLE");
const DEEP: Act = ("deep", 100_000, "AC");
const GARBAGE: Act = ("garbage", 400, "AC");
/// 70% of the limit.
const ARRAY: Act = ("array", 89, "AC");

fn problem(scratch: &Scratch, name: &str, acts: &[Act]) {
    for (index, (act, amount, verdict)) in acts.iter().enumerate() {
        let answer = amount + u32::from(*verdict == "WA");
        scratch.test(
            name,
            &format!("{index}-{act}"),
            format!("{act} {amount}\n"),
            format!("{answer}\n"),
        );
    }
}

#[track_caller]
fn gets(outcome: &Outcome, acts: &[Act]) {
    let expected: Vec<&str> = acts.iter().map(|act| act.2).collect();
    let verdicts = strings(&outcome.report()["results"][0]["tests"], "verdict");
    assert_eq!(verdicts, expected, "{}", outcome.text());
}

struct Language {
    name: &'static str,
    extension: &'static str,
    /// What fits in 128 MiB.
    fits: &'static [Act],
    compiles: bool,
}

fn check(Language { name, extension, fits, compiles }: Language) {
    let scratch = Scratch::new();
    let source = repository().join(format!("tests/languages/programs/acts.{extension}"));
    scratch.write(format!("mine.{extension}"), std::fs::read(source).unwrap());
    scratch.write(format!("broken.{extension}"), "\n)(\n");
    problem(&scratch, "verdicts", &VERDICTS);
    problem(&scratch, "fits", fits);
    problem(&scratch, "slow", &[SPIN]);
    let works = |&tier: &_| Setting { tier, user: User::Ordinary, variables: &[] }.works();
    let tiers: Vec<_> = ["full", "landlock"].into_iter().filter(works).collect();
    side_by_side(&tiers, |tier| {
        let flags = format!("--language {name} --sandbox {tier} --memory-limit 128 --all-tests");
        let run = |problem: &str, more: &str| {
            scratch.json(&format!("run {problem} mine.{extension} {more} {flags}"))
        };
        let broken = if compiles { format!("broken.{extension}") } else { String::new() };
        let outcome = run("verdicts", &format!("{broken} --time-limit 20"));
        gets(&outcome, &VERDICTS);
        let results = &outcome.report()["results"];
        assert_eq!(results[0]["language"], name);
        let crash = results[0]["tests"][3].to_string();
        assert!(!crash.contains(&format!("main.{extension}")), "{crash}");
        if compiles {
            assert_eq!(results[1]["verdict"], "CE");
            assert!(results[1]["message"].as_str().unwrap().contains(&broken), "{}", results[1]);
        }
        gets(&run("slow", "--time-limit 200ms"), &[SPIN]);
        if *tier == tiers[0] && !fits.is_empty() {
            gets(&run("fits", "--time-limit 20"), fits);
        }
    });
}

macro_rules! languages {
    ($($name:ident: $extension:literal, $tool:literal, $fits:expr;)*) => {$(
        #[test]
        fn $name() {
            if have($tool) {
                let name = stringify!($name);
                check(Language { name, extension: $extension, fits: &$fits, compiles: name != "shell" });
            }
        }
    )*};
}

languages! {
    c: "c", "gcc", [DEEP, ARRAY];
    cpp: "cpp", "g++", [DEEP, ARRAY];
    rust: "rs", "rustc", [DEEP, ARRAY];
    python: "py", "python3", [DEEP, ARRAY, GARBAGE];
    pypy: "py", "pypy3", [("deep", 20_000, "AC"), ("array", 50, "AC"), GARBAGE];
    java: "java", "javac", [DEEP, ("array", 64, "AC"), GARBAGE];
    kotlin: "kt", "kotlinc", [DEEP, ("array", 64, "AC"), GARBAGE];
    go: "go", "go", [DEEP, ARRAY, GARBAGE];
    javascript: "js", "node", [DEEP, ("array", 64, "AC"), GARBAGE];
    shell: "sh", "bash", [];
}

#[test]
fn an_uncaught_error_in_a_checker_is_no_verdict() {
    let java = "class C { public static void main(String[] a) { throw new Error(); } }";
    for (tool, file, source) in [
        ("python3", "checker.py", "raise ValueError()"),
        ("pypy3", "checker.pypy", "raise ValueError()"),
        ("node", "checker.js", "throw new Error()"),
        ("node", "checker.js", "throw 'text'"),
        ("javac", "checker.java", java),
        ("go", "checker.go", "package main\nfunc main() { panic(1) }"),
        ("rustc", "checker.rs", "fn main() { panic!() }"),
    ] {
        if have(tool) {
            let scratch = Scratch::with_sum();
            scratch.write(format!("sum/{file}"), source).write("out", "3\n");
            scratch
                .json("check sum sample/1 out")
                .exits(3)
                .verdicts(&["JE"])
                .says("the checker ")
                .says(file);
        }
    }
}

/// Kotlin runs as Java does, and is slow to build; Rust is seldom the system's.
#[test]
fn the_systems_languages_work_for_an_ordinary_user_on_an_old_kernel() {
    let variables = &[("JUDGE_LANDLOCK_ABI", "2")];
    let setting = Setting { tier: "landlock", user: User::Ordinary, variables };
    if !setting.works() {
        return;
    }
    let site = Site::new(setting, Scratch::new());
    let acts = [VERDICTS[0], VERDICTS[3]];
    problem(&site, "verdicts", &acts);
    for (tool, file) in [
        ("gcc", "acts.c"),
        ("python3", "acts.py"),
        ("javac", "acts.java"),
        ("go", "acts.go"),
        ("node", "acts.js"),
        ("bash", "acts.sh"),
    ] {
        let is_there = std::env::split_paths(SYSTEM_PATH).any(|it| it.join(tool).is_file());
        if available(&format!("the system's {tool}"), is_there) {
            let source = repository().join("tests/languages/programs").join(file);
            site.write(file, std::fs::read(source).unwrap());
            gets(&site.json(&format!("run verdicts {file} --all-tests --time-limit 20")), &acts);
        }
    }
}
