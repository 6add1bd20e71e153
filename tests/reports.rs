//! What the terminal and the report files say, and where they go.

use std::fs::{self, File};
use std::process::Stdio;

use serde_json::Value;

use crate::support::{Outcome, Scratch, repository};

const RIGHT: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";
/// Right on the sample alone.
const WRONG: &str = "#!/bin/sh\necho guessing >&2\necho 3\n";

fn with_programs() -> Scratch {
    let scratch = Scratch::with_sum();
    scratch.write_executable("right", RIGHT).write_executable("wrong", WRONG);
    scratch
}

/// `suite case: outcome` for each case of a JUnit report.
fn cases(xml: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let describe = |case: roxmltree::Node| {
        let mut tags = case.children().map(|child| child.tag_name().name());
        let outcome = tags.find(|tag| ["failure", "error", "skipped"].contains(tag));
        let suite = case.parent().unwrap().attribute("name").unwrap();
        format!("{suite} {}: {}", case.attribute("name").unwrap(), outcome.unwrap_or("pass"))
    };
    cases.map(describe).collect()
}

#[test]
fn a_failure_shows_its_evidence_and_a_command_that_repeats_it() {
    let scratch = with_programs();
    let run = scratch.judge("run sum right wrong");
    run.exits(1).says("· ·  right").says("· W  wrong").says("1 of 2 programs accepted");
    run.says("expected 1 │ 42").says("output   1 │ 3").says("│ guessing").says("sandbox: ");
    let command = run.stdout.lines().find_map(|line| line.trim().strip_prefix("$ judge "));
    scratch.judge(command.unwrap()).exits(1).says("WA on secret/1");
}

#[test]
fn one_run_writes_every_report_and_they_agree() {
    let scratch = with_programs();
    scratch.write("broken.rs", "fn main() { missing }");
    let files = "--json new/folder/r.json --junit r.xml --markdown r.md";
    let run = scratch.judge(&format!("run sum right wrong broken.rs {files}"));
    run.exits(1).says("1 of 3 programs accepted").says("cannot find value `missing`");
    let json: Value = serde_json::from_str(&scratch.read("new/folder/r.json")).unwrap();
    assert_eq!(crate::support::strings(&json["results"], "verdict"), ["AC", "WA", "CE"]);
    assert_eq!(
        cases(&scratch.read("r.xml"))[..7],
        [
            "sum/right sample/1: pass",
            "sum/right secret/1: pass",
            "sum/wrong sample/1: pass",
            "sum/wrong secret/1: failure",
            "sum/broken.rs build: failure",
            "sum/broken.rs sample/1: skipped",
            "sum/broken.rs secret/1: skipped",
        ]
    );
    let markdown = scratch.read("r.md");
    for words in ["1 of 3 programs accepted", "| `wrong` | WA | 1/2 |", "cannot find value"] {
        assert!(markdown.contains(words), "no {words:?} in:\n{markdown}");
    }
}

#[test]
fn the_manual_names_every_json_field() {
    fn check(value: &Value, manual: &str) {
        for (field, inner) in value.as_object().into_iter().flatten() {
            assert!(manual.contains(&format!("`{field}`")), "docs/reports.md lacks {field}");
            check(inner, manual);
        }
        value.as_array().into_iter().flatten().for_each(|item| check(item, manual));
    }
    let manual = fs::read_to_string(repository().join("docs/reports.md")).unwrap();
    let scratch = with_programs();
    check(&scratch.json("run sum wrong").exits(1).report(), &manual);
    check(&scratch.json("run missing wrong").exits(2).report(), &manual);
}

#[test]
fn verify_fails_only_what_is_unexpected() {
    let scratch = Scratch::with_sum();
    scratch.write_executable("sum/solutions/reference.sh", RIGHT);
    scratch.write_executable("sum/solutions/wrong_answer/guess.sh", WRONG);
    let fine = scratch.judge("verify sum --junit r.xml");
    fine.exits(0).says("✓ WA").says("2 solutions as expected").never_says("✗");
    let passing = cases(&scratch.read("r.xml"));
    assert!(passing.iter().any(|case| case.contains("guess.sh")), "{passing:?}");
    assert!(passing.iter().all(|case| case.ends_with(": pass")), "{passing:?}");

    scratch.write_executable("sum/solutions/wrong_answer/lucky.sh", RIGHT);
    let run = scratch.judge("verify sum --junit r.xml");
    run.exits(1).says("✗ AC").says("2 of 3 solutions as expected").never_says("guessing");
    let mut failing = cases(&scratch.read("r.xml"));
    failing.retain(|case| !case.ends_with(": pass"));
    assert_eq!(failing, ["sum/solutions/wrong_answer/lucky.sh expected verdict: failure"]);
}

#[test]
fn a_report_on_standard_output_has_it_alone() {
    let scratch = with_programs();
    for name in ["-", "/dev/stdout"] {
        let run = scratch.judge(&format!("run sum right --json {name}"));
        run.exits(0).verdicts(&["AC"]);
        assert!(run.stderr.contains("1 program accepted"), "{}", run.stderr);
    }
    let mut redirected = scratch.command();
    redirected.args(["list", "--json", "/dev/stdout"]);
    Outcome::from(redirected.stdout(File::create(scratch.path("log")).unwrap()).output().unwrap())
        .exits(0);
    assert_eq!(serde_json::from_str::<Value>(&scratch.read("log")).unwrap()["schema"], 1);
}

#[test]
fn a_named_pipe_is_written_to_and_not_replaced() {
    let scratch = with_programs();
    let pipe = scratch.path("pipe");
    rustix::fs::mkfifoat(rustix::fs::CWD, &pipe, rustix::fs::Mode::RWXU).unwrap();
    let reader = std::thread::spawn(move || fs::read_to_string(pipe).unwrap());
    scratch.judge("run sum right --junit pipe").exits(0);
    assert!(!scratch.path("pipe").is_file());
    assert_eq!(cases(&reader.join().unwrap())[0], "sum/right sample/1: pass");
}

#[test]
fn a_bad_destination_is_refused_before_judging() {
    let scratch = with_programs();
    for (flags, words) in [
        ("--json r --junit ./r", "would both go to ./r"),
        ("--json - --markdown -", "would both go to standard output"),
        ("--junit sum", "JUnit report to sum: that is a folder"),
        ("--junit right/r.xml", "JUnit report to right/r.xml"),
    ] {
        scratch.judge(&format!("run sum right {flags}")).exits(2).says(words).never_says("AC");
    }
}

#[test]
fn a_report_that_fails_does_not_stop_the_others() {
    let scratch = with_programs();
    let run = scratch.judge("run sum right --json /dev/full --junit r.xml");
    assert_ne!(run.says("cannot write the JSON report to /dev/full").status, Some(0));
    assert_eq!(cases(&scratch.read("r.xml"))[0], "sum/right sample/1: pass");
}

#[test]
fn a_closed_pipe_costs_nothing() {
    let scratch = with_programs();
    for line in ["list", "show sum", "run sum right --json r.json", "list --json -"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = scratch.command();
        command.args(line.split(' ')).stdout(Stdio::from(writer));
        Outcome::from(command.output().unwrap()).exits(0).never_says("pipe");
    }
    assert!(scratch.read("r.json").contains("\"AC\""));
}

#[test]
fn a_contestants_text_stays_text() {
    let scratch = Scratch::with_sum();
    let name = "a|`@all<b>\x1b[31m";
    let noise = r"printf '\033[2J\0\377]]> ```\n# @all\n'";
    scratch.write_executable(name, format!("#!/bin/sh\n{noise}\n{noise} >&2\n"));
    let run =
        scratch.judge(&format!("run sum '{name}' --color always --junit r.xml --markdown r.md"));
    run.exits(1).says(r"\x1b[2J").never_says("\x1b[2J").never_says("<b>\x1b").never_says("\0");
    assert_eq!(cases(&scratch.read("r.xml"))[0], r"sum/a|`@all<b>\x1b[31m sample/1: failure");

    let markdown = scratch.read("r.md");
    let mut in_block = false;
    for event in pulldown_cmark::Parser::new_ext(&markdown, pulldown_cmark::Options::all()) {
        use pulldown_cmark::{Event, Tag, TagEnd};
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_block = true,
            Event::End(TagEnd::CodeBlock) => in_block = false,
            Event::Text(text) => assert!(in_block || !text.contains('@'), "{markdown}"),
            Event::Html(_) | Event::InlineHtml(_) => panic!("markup in:\n{markdown}"),
            _ => {}
        }
    }
}

#[test]
fn colour_and_progress_stay_out_of_a_pipe() {
    let scratch = with_programs();
    scratch.judge("run sum wrong").exits(1).never_says("\x1b").never_says("\r");
    scratch.judge("run sum wrong --color always").exits(1).says("\x1b[31m").never_says("\r");
}

#[test]
fn quiet_shows_only_failures_and_verbose_every_test() {
    let scratch = with_programs();
    scratch.test("sum", "secret/2", "5 5\n", "10\n");
    assert_eq!(scratch.judge("run sum right -q").exits(0).text(), "");
    scratch.judge("run sum right wrong -q").exits(1).says("WA on secret/1").never_says("right");
    let all = "run sum wrong --all-tests";
    scratch.judge(all).says("1 more failing test").never_says("secret/2");
    scratch.judge(&format!("{all} -v")).says("WA on secret/2").says("AC  sample/1");
}

#[test]
fn show_renders_the_statement_and_the_samples() {
    let scratch = Scratch::with_sum();
    scratch.write(
        "sum/statement.md",
        "# Sum\r\n\r\nAdd **two** integers, $1 \\le a_i \\le 10^9$.\r\n",
    );
    let show = scratch.judge("show sum");
    show.exits(0).says("Add two integers, 1 ≤ aᵢ ≤ 10⁹.").says("2 s · 512 MiB").never_says("42");
    assert_eq!(show.stdout.to_lowercase().matches("sum").count(), 1, "{}", show.stdout);
    assert!(show.stdout.lines().any(|line| line.starts_with("1 2 ") && line.ends_with("│ 3")));
}

#[test]
fn check_speaks_of_an_output_and_measures_nothing() {
    let scratch = Scratch::with_sum();
    scratch.write("out.txt", "42\n");
    scratch
        .judge("check sum secret/1 out.txt")
        .exits(0)
        .says("1 output accepted")
        .never_says(" ms");
}

#[test]
fn a_command_that_cannot_begin_says_why_on_standard_error() {
    let scratch = Scratch::with_sum();
    for command in ["list", "run", "verify", "regen"] {
        let run = scratch.judge(&format!("{command} missing"));
        assert_eq!(run.exits(2).says("error[unknown-problem]").stdout, "", "{command}");
    }
}

#[test]
fn saved_results_say_what_was_asked_for() {
    let scratch = Scratch::with_sum();
    scratch.sh("sum/solutions/reference.sh", "read a b; echo $((a + b))");
    for task in ["list", "regen", "verify"] {
        let page = scratch.judge(&format!("{task} sum --json saved.json --markdown -")).stdout;
        let again = scratch.judge("report saved.json --json again.json --markdown -");
        assert_eq!(again.exits(0).stdout, page);
        assert!(scratch.read("again.json").contains(&format!("\"task\": \"{task}\"")));
    }
    let page = scratch.judge("regen sum --markdown -").stdout;
    assert!(page.contains("everything is up to date"), "{page}");
}

#[test]
fn a_report_keeps_the_start_of_a_long_statement() {
    let scratch = Scratch::with_sum();
    scratch.write("sum/statement.md", "Add them.\n".repeat(200_000)).sh("a.sh", "true");
    let report = scratch.json("run sum a.sh").report();
    let text = report["problems"][0]["statement"]["text"].as_str().unwrap();
    assert!(text.starts_with("Add them.") && text.ends_with('…') && text.len() < 1_100_000);
}
