//! What holds for every format's files, however they are saved or damaged.
//! `JUDGE_FUZZ_ROUNDS` asks for a longer run.

use fastrand::Rng;
use serde_json::Value;

use super::*;

/// Each problem, with the files of it that are parsed.
const PARSED: [(Files, &[&str]); 10] = [
    (generators_yaml::PACKAGE, &["generators/generators.yaml"]),
    (grammars::PROBLEM, &["validator.ctd"]),
    (cms::LINES, &["task.yaml", "gen/GEN"]),
    (cms::CASES, &["gen/cases.gen"]),
    (cms::TOML, &["task.toml", "gen/gen.toml"]),
    (tps::TASK, &["problem.json", "subtasks.json", "solutions.json", "gen/data"]),
    (online_judges::LIBRARY, &["info.toml", "hash.json"]),
    (online_judges::DMOJ, &["init.yml"]),
    (online_judges::HYDRO, &["testdata/config.yaml"]),
    (native::PROBLEM, &["problem.toml"]),
];
const ODD: [&str; 24] = [
    "",
    "0",
    "-1",
    "1e400",
    "nan",
    "0.5",
    "99999999999999999999",
    "18446744073709551615",
    "null",
    "[]",
    "{}",
    "[[1]]",
    "true",
    "é",
    "\0",
    "..",
    "/",
    "\"",
    "'",
    "$",
    "#",
    "\n",
    "*",
    "{seed:",
];

fn parsed_files() -> impl Iterator<Item = (Files, &'static str, &'static str)> {
    PARSED.into_iter().flat_map(|(files, names)| {
        files.iter().filter(|it| names.contains(&it.0)).map(move |it| (files, it.0, it.1))
    })
}

fn damaged(text: &str, rng: &mut Rng) -> String {
    let by_lines = rng.u8(..4) == 0;
    let mut pieces: Vec<&str> = match by_lines {
        true => text.split_inclusive('\n').collect(),
        false => text
            .as_bytes()
            .chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric())
            .map(|it| std::str::from_utf8(it).unwrap())
            .collect(),
    };
    for _ in 0..rng.u8(1..=3) {
        let (at, other) = (rng.usize(..pieces.len()), rng.usize(..pieces.len()));
        match rng.u8(..4) {
            0 => pieces.swap(at, other),
            1 => pieces.insert(at, pieces[other]),
            _ if by_lines => pieces[at] = "",
            _ => pieces[at] = ODD[rng.usize(..ODD.len())],
        }
    }
    pieces.concat()
}

#[test]
fn a_damaged_file_is_read_or_refused_with_its_name() {
    const COPIES: usize = 12;
    for round in 0..std::env::var("JUDGE_FUZZ_ROUNDS").map_or(1, |it| it.parse().unwrap()) {
        let (scratch, mut rng) = (Scratch::new(), Rng::with_seed(round));
        let mut folders = Vec::new();
        for (files, name, text) in parsed_files().flat_map(|it| [it; COPIES]) {
            let folder = format!("p{:04}", folders.len());
            lay_out(&scratch, &folder, files);
            scratch.write(format!("{folder}/{name}"), damaged(text, &mut rng));
            folders.push(folder);
        }
        let report = scratch.json(&format!("list {}", folders.join(" "))).exits(2).report();
        let findings = report["findings"].as_array().unwrap().iter();
        let errors = Vec::from_iter(findings.filter(|it| it["level"] == "error"));
        let read = strings(&report["problems"], "name");
        for folder in &folders {
            let is_named = |it: &&Value| it.to_string().contains(folder);
            assert!(read.contains(folder) || errors.iter().any(is_named), "{round}: {folder}");
        }
        assert!(errors.iter().all(|it| it["code"] != "internal"), "{round}: {errors:?}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let savings: [fn(&str) -> Vec<u8>; 4] = [
        |it| format!("\u{feff}{it}").into_bytes(),
        |it| it.replace('\n', "\r\n").into_bytes(),
        |it| format!("\u{feff}{it}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |it| format!("\n\n{}", it.trim_end()).into_bytes(),
    ];
    for (files, name, text) in parsed_files() {
        let scratch = problem(files);
        let read = || scratch.json("list p").exits(0).report()["problems"].clone();
        let clean = read();
        for saved in savings {
            scratch.write(format!("p/{name}"), saved(text));
            assert_eq!(read(), clean, "{name}");
        }
    }
}

/// One random list of subtasks, in each format that has them.
#[test]
fn subtasks_score_the_same_in_every_format() {
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let subtasks: Vec<(u32, Vec<u32>)> = (0..rng.u8(2..5))
            .map(|_| (rng.u32(1..30), (0..rng.u8(1..3)).map(|_| rng.u32(2..5)).collect()))
            .collect();
        let earned: u32 = subtasks.iter().filter(|it| !it.1.contains(&3)).map(|it| it.0).sum();
        let spell = |head: &str, test: &str| -> String {
            let one = |(index, (points, tests)): (usize, &(u32, Vec<u32>))| {
                let head =
                    head.replace("%n", &format!("s{index}")).replace("%p", &points.to_string());
                tests.iter().fold(head, |all, it| all + &test.replace("%t", &it.to_string()))
            };
            subtasks.iter().enumerate().map(one).collect()
        };
        let declared = spell(r#""%n": {"score": %p},"#, "");
        for (files, name, text) in [
            (cms::LINES, "gen/GEN", spell("#ST: %p\n", "%t 1\n")),
            (
                cms::CASES,
                "gen/cases.gen",
                ": GEN default gen/generator.sh\n".to_owned()
                    + &spell(": SUBTASK %p %n\n", "%t 1\n"),
            ),
            (tps::TASK, "gen/data", spell("@subtask %n\n", "pair %t 1\n")),
            (
                online_judges::DMOJ,
                "init.yml",
                "generator: pair.sh\ntest_cases:\n".to_owned()
                    + &spell("- points: %p\n  batched:\n", "  - generator_args: [%t, 1]\n"),
            ),
        ] {
            let scratch = problem(files);
            scratch.write(format!("p/{name}"), text);
            if name == "gen/data" {
                let json = format!(r#"{{"subtasks": {{{}}}}}"#, declared.trim_end_matches(','));
                scratch.write("p/subtasks.json", json);
            }
            scratch.json("run p wrong.sh").scores(Some(earned.into()));
        }
    }
}
