//! problem.toml and judge.toml.

use super::*;

fn list_with(config: impl AsRef<[u8]>) -> Outcome {
    Scratch::with_sum().write("sum/problem.toml", config).json("list")
}

fn limits(problem: &Value) -> [&Value; 3] {
    ["time_limit_ms", "memory_limit_kib", "output_limit_kib"].map(|key| &problem[key])
}

#[test]
fn defaults_merge_key_by_key() {
    let scratch = Scratch::with_sum();
    assert_eq!(limits(&loaded(&scratch.json("list"))), [2000, 512 * 1024, 64 * 1024]);

    let defaults = "[defaults]\ntime_limit = 5\nmemory_limit = '1GiB'\ncompare.mode = 'lines'\n";
    scratch.write("judge.toml", defaults);
    scratch.write("sum/problem.toml", "time_limit = 1.2\n[compare]\nignore_case = false\n");
    let problem = loaded(&scratch.json("list"));
    assert_eq!(limits(&problem), [1200, 1024 * 1024, 64 * 1024]);
    assert_has(&problem["comparison"], "lines");
}

#[test]
fn a_problem_in_another_mode_sheds_the_sets_tolerance() {
    let scratch = Scratch::with_sum();
    scratch.write("judge.toml", "[defaults.compare]\nfloat_tolerance = 1e-6\n");
    scratch.write("sum/problem.toml", "[compare]\nmode = 'exact'\n");
    assert_eq!(loaded(&scratch.json("list"))["comparison"], "exact");
}

#[test]
fn a_config_reads_the_same_however_it_was_saved() {
    let text = "title = \"Café\"\r\ntime_limit = \"1.5 s\"\r\n";
    let marked = format!("\u{feff}{text}");
    for saved in [
        text.as_bytes().to_vec(),
        marked.as_bytes().to_vec(),
        text.replace('\n', "").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|character| character as u8).collect(),
    ] {
        let problem = loaded(&list_with(saved));
        assert_eq!(problem["title"], "Café");
        assert_eq!(problem["time_limit_ms"], 1500);
    }
}

/// Asserts one error, on the config's last line, which it shows.
#[track_caller]
fn assert_mistake(file: &str, config: &str, code: &str, words: &str) {
    let scratch = Scratch::with_sum();
    scratch.write("sum/generators/random.py", "").write(file, format!("# Sum\n{config}\n"));
    let outcome = scratch.json("list");
    let name = file.trim_start_matches("sum/");
    assert_eq!(findings(outcome.exits(2)), [format!("error {code} {name}")], "{config}");
    let finding = outcome.finding(code);
    assert_eq!(finding["line"], config.lines().count() + 1, "{config}");
    assert_has(&finding["message"], words);
    assert_has(&finding["detail"], config.lines().last().unwrap());
}

#[test]
fn a_mistake_in_problem_toml_shows_the_line_and_the_fix() {
    for (config, words) in [
        ("timelimit = 2", "did you mean `time_limit`?"),
        ("Title = 'A'", "did you mean `title`?"),
        ("[comparison]", "did you mean `compare`?"),
        ("zzz = 1", "the keys here are title, time_limit"),
        ("float_tolerance = 1e-6", "belongs under [compare]"),
        ("[compare]\ntime_limit = 2", "belongs at the top"),
        ("[generate]\ntime_limit = 2", "belongs at the top"),
        ("[defaults]", "belongs in judge.toml"),
        ("scoring = 'summ'", "did you mean \"sum\"?"),
        ("compare = 'exact'", "must be a table"),
        ("raw = 'true'", "without quotes"),
        ("time_limit = 2s", "in quotes"),
        ("time_limit = 1,5", "decimal point"),
        ("time_limit: 2", "`key = value`"),
        ("title = “Sum”", "straight quotes"),
        ("```toml", "Markdown fence"),
        ("raw = True", "lower case"),
        ("raw = true\nraw = false", "duplicate key"),
        ("time_limit = 0", "from 1ms"),
        ("memory_limit = 268435456", "a bare number is MiB"),
        ("passes = 1.5", "whole number"),
        ("[[group]]", "no `name`"),
        ("[group]", "double brackets"),
        ("[[expect]]", "names no `solutions`"),
        ("[compare]\nfloat_tolerance = -1e-6", "from 0 up"),
        ("[compare]\nrelative_tolerance = nan", "finite"),
        ("[compare]\nmode = 'lines'\nfloat_tolerance = 1e-6", "only with `mode = \"tokens\"`"),
        ("[io]\ninput = '../in.txt'", "plain file name"),
        ("[io]\ninput = 'a.txt'\noutput = 'a.txt'", "the same file"),
        ("[generate]\n'../big' = 'random'", "inside the tests folder"),
        ("[generate]\n'/big' = 'random'", "inside the tests folder"),
        ("[generate]\n'big.in' = 'random'", "leave out"),
        ("[generate]\nsecret/big = 'random'", "in quotes"),
        ("[generate]\nbig = ''", "name a generator"),
        ("[generate]\nbig = 'random 5 #'", "single quotes"),
    ] {
        assert_mistake("sum/problem.toml", config, "bad-config", words);
    }
}

#[test]
fn a_mistake_in_judge_toml_shows_the_line_and_the_fix() {
    for (config, words) in [
        ("time_limit = 2", "belongs under [defaults]"),
        ("[compare]", "belongs under [defaults]"),
        ("[default]", "did you mean `defaults`?"),
        ("[defaults]\nmode = 'exact'", "belongs under [defaults.compare]"),
        ("[defaults]\nproblems = ['sum']", "belongs at the top"),
        ("problems = 'sum'", "must be a list"),
        ("problems = ['summ']", "did you mean `sum`?"),
        ("problems = ['..']", "outside the set"),
        ("[languages.c]\nextension = ['c']", "did you mean `extensions`?"),
        ("[languages.c]\nextensions = 'c'", "expected a list"),
    ] {
        assert_mistake("judge.toml", config, "bad-config", words);
    }
}

#[test]
fn a_program_that_the_config_names_must_exist() {
    for (config, code, words) in [
        ("[checker]", "missing-checker", "add checker.rs"),
        ("[validator]", "missing-validator", "add validator.rs"),
        ("[generate]\nbig = 'randon 5'", "unknown-generator", "did you mean `random`?"),
    ] {
        assert_mistake("sum/problem.toml", config, code, words);
    }
    let scratch = Scratch::with_sum();
    scratch.write("judge.toml", "[defaults.checker]\nprotocol = 'kattis'\n");
    assert_eq!(loaded(&scratch.json("list"))["comparison"], "tokens");
    scratch.write("sum/checker.py", "");
    assert_has(&loaded(&scratch.json("list"))["comparison"], "Kattis");
}

#[test]
fn every_mistake_is_listed() {
    let outcome = list_with("titel = 'A'\nraw = 1\n\n[compare]\nmode = 'x'\n[checker]\n");
    let report = outcome.exits(2).report();
    let lines: Vec<_> =
        report["findings"].as_array().unwrap().iter().map(|it| &it["line"]).collect();
    assert_eq!(lines, [1, 2, 5, 6]);
}

#[test]
fn doubtful_comparisons_are_warnings() {
    let outcome = list_with("[compare]\nfloat_tolerance = 1e6\n");
    assert_eq!(findings(outcome.exits(0)), ["warning large-tolerance problem.toml"]);
    assert_has(&outcome.finding("large-tolerance")["message"], "did you mean 1e-6?");
    assert_eq!(findings(&list_with("[compare]\nfloat_tolerance = '0.5'\n")), [""; 0]);

    let scratch = Scratch::with_sum();
    scratch.write("sum/checker.py", "").write("sum/problem.toml", "[compare]\nmode = 'exact'\n");
    assert_eq!(findings(scratch.json("list").exits(0)), ["warning unused-compare problem.toml"]);
}

#[test]
fn a_configs_text_never_reaches_the_terminal_raw() {
    let scratch = Scratch::with_sum();
    for config in ["\"\\u001b[2J\" = 1\n", "title = \"\x1b[2J\"\n"] {
        scratch.write("sum/problem.toml", config);
        scratch.judge("list").exits(2).says("\\x1b[2J").never_says("\x1b");
    }
}

#[test]
fn a_huge_or_deep_config_is_refused_briefly() {
    for (config, words) in [
        ("#".repeat((8 << 20) + 1), "8 MiB"),
        (format!("title = {}", "[".repeat(100_000)), "not valid TOML"),
        (format!("{}a = 1", "a.".repeat(100_000)), "not valid TOML"),
        (format!("{} = 1", "k".repeat(100_000)), "unknown key"),
        ((0..1000).map(|number| format!("key{number} = 1\n")).collect(), "951 more"),
    ] {
        let outcome = list_with(config);
        assert!(outcome.exits(2).says(words).stdout.len() < 50_000);
    }
}
