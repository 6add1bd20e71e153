//! `judge run`: verdicts, scores, exit statuses and its flags.

use std::path::Path;

use serde_json::Value;

use crate::support::scripts::{ADD, SPIN};
use crate::support::{JUDGE, Outcome, Scratch, repository, strings};

const FAULTS: [(&str, &str); 5] = [
    ("wa", r#"println!("no fleet");"#),
    ("tle", "loop { std::hint::black_box(0); }"),
    ("mle", "std::hint::black_box(vec![1u8; 200 << 20]);"),
    ("ole", r##"println!("{}", "#".repeat(1 << 20));"##),
    ("rte", r#"panic!("off the board");"#),
];
const VERDICTS: [&str; 7] = ["AC", "WA", "TLE", "MLE", "OLE", "RTE", "CE"];
const BATTLESHIP: &str =
    "run battleship --test sample --time-limit 500ms --memory-limit 24 --output-limit 16KiB";

fn battleship_programs() -> Scratch {
    let scratch = Scratch::with_bundled("battleship");
    let reference = repository().join("problems/battleship/solutions/reference.rs");
    scratch.write("ac.rs", std::fs::read(reference).unwrap());
    for (name, body) in FAULTS {
        scratch.write(format!("{name}.rs"), format!("fn main() {{ {body} }}\n"));
    }
    scratch
}

#[test]
fn rust_sources_earn_every_verdict() {
    let scratch = battleship_programs();
    scratch.write("ce.rs", "fn main() { undeclared(); }\n");
    let run = scratch.json(&format!("{BATTLESHIP} ac.rs wa.rs tle.rs mle.rs ole.rs rte.rs ce.rs"));
    run.exits(1).verdicts(&VERDICTS).says("CPU time").says("off the board").says("undeclared");
    assert_eq!(strings(&run.report()["results"], "language"), ["rust"; 7]);
}

#[test]
fn binaries_earn_every_verdict() {
    let scratch = battleship_programs();
    for name in ["ac"].into_iter().chain(FAULTS.map(|(name, _)| name)) {
        let mut rustc = scratch.command_of("rustc");
        rustc.args(["--edition=2021", "-Cstrip=symbols", &format!("{name}.rs")]);
        assert!(rustc.status().unwrap().success());
    }
    // The ELF header's machine field, set to s390.
    let mut foreign = std::fs::read(scratch.path("ac")).unwrap();
    foreign[18..20].copy_from_slice(&22u16.to_le_bytes());
    scratch.write_executable("ce", foreign);
    let run = scratch.json(&format!("{BATTLESHIP} ac wa tle mle ole rte ce"));
    run.exits(1).verdicts(&VERDICTS);
    assert_eq!(strings(&run.report()["results"], "language")[..6], ["binary"; 6]);
}

/// Four tests, of which `flawed` gets the second wrong and crashes on the fourth.
fn four_tests() -> Scratch {
    let scratch = Scratch::new();
    for (name, a) in [("sample/1", 1), ("secret/2", 2), ("secret/10", 3), ("secret/big", 4)] {
        scratch.test("sum", name, format!("{a} 10\n"), format!("1{a}\n"));
    }
    scratch.sh("right", ADD);
    scratch.sh("flawed", "read a b; case $a in 2) echo 0;; 4) exit 9;; *) echo $((a + b));; esac");
    scratch
}

#[test]
fn tests_after_the_deciding_one_are_skipped_unless_all_are_asked_for() {
    let scratch = four_tests();
    let lazy = scratch.json("run sum flawed -j8");
    lazy.exits(1).verdicts(&["WA"]).marks(&["AC", "WA", "SKIP", "SKIP"]).scores(Some(0.0));
    let tests = &lazy.first_result()["tests"];
    for measure in ["cpu_ms", "wall_ms", "memory_kib"] {
        assert!(tests[1][measure].is_number() && tests[2][measure].is_null());
    }
    let all = scratch.json("run sum flawed --all-tests");
    all.exits(1).verdicts(&["WA"]).marks(&["AC", "WA", "AC", "RTE"]).scores(Some(0.0));
}

#[test]
fn scoring_decides_the_score_and_what_is_skipped() {
    let scratch = four_tests();
    scratch.write("sum/problem.toml", "scoring = 'sum'");
    let sum = scratch.json("run sum flawed");
    sum.exits(1).verdicts(&["WA"]).marks(&["AC", "WA", "AC", "RTE"]).scores(Some(50.0));
    assert_eq!(strings(&sum.first_result()["groups"], "verdict"), ["AC", "WA"]);
    scratch.json("run sum right").exits(0).scores(Some(100.0));
    scratch.write("sum/problem.toml", "scoring = 'min'");
    scratch.json("run sum flawed").marks(&["AC", "WA", "SKIP", "SKIP"]).scores(Some(0.0));
    scratch.json("run sum right").exits(0).scores(Some(100.0));
}

fn without_measurements(mut report: Value) -> Value {
    for result in report["results"].as_array_mut().unwrap() {
        for test in result["tests"].as_array_mut().unwrap() {
            for field in ["cpu_ms", "wall_ms", "memory_kib", "cached"] {
                test[field] = test[field].is_null().into();
            }
        }
    }
    report
}

#[test]
fn the_number_of_jobs_changes_only_the_measurements() {
    let scratch = four_tests();
    scratch.sh("fails-late-first", "read a b; [ $a = 1 ] && sleep 0.2; exit $a");
    for flags in ["", "--all-tests"] {
        let [one, eight] = ["-j1", "-j8"].map(|jobs| {
            let run = scratch
                .json(&format!("run sum fails-late-first flawed right --no-cache {flags} {jobs}"));
            without_measurements(run.verdicts(&["RTE", "WA", "AC"]).report())
        });
        assert_eq!(one, eight);
    }
}

#[test]
fn tests_are_chosen_by_name_group_or_pattern() {
    let scratch = four_tests();
    let chosen = |flags: &str| {
        let run = scratch.json(&format!("run sum right {flags}"));
        strings(&run.exits(0).first_result()["tests"], "name")
    };
    assert_eq!(chosen("--test secret/2"), ["secret/2"]);
    assert_eq!(chosen("--test secret/"), ["secret/2", "secret/10", "secret/big"]);
    assert_eq!(chosen("--test '*/1*'"), ["sample/1", "secret/10"]);
    assert_eq!(chosen("--test secret/big --test sample"), ["sample/1", "secret/big"]);
}

#[test]
fn a_choice_that_matches_no_test_is_an_error_even_beside_one_that_does() {
    let scratch = four_tests();
    for flags in ["--test secret/bug", "--test sample --test secret/bug"] {
        let run = scratch.json(&format!("run sum flawed {flags}"));
        run.exits(2).verdicts(&[]).says("did you mean `secret/big`");
    }
}

#[test]
fn flags_override_the_problems_limits() {
    let scratch = Scratch::with_sum();
    scratch.sh("right", ADD).write("sum/problem.toml", "output_limit = '2B'");
    scratch.json("run sum right").marks(&["AC", "OLE"]);
    let run = scratch.json("run sum right --output-limit 3B --time-limit 1.5 --memory-limit 1GiB");
    let problem = &run.exits(0).report()["problems"][0];
    assert_eq!(problem["time_limit_ms"], 1500);
    assert_eq!(problem["memory_limit_kib"], 1 << 20);
    for flag in ["--time-limit 0", "--memory-limit lots", "--compare fuzzy", "-j0"] {
        scratch.judge(&format!("run sum right {flag}")).exits(2).says("invalid value");
    }
}

#[test]
fn a_stated_time_limit_is_not_rounded() {
    let scratch = Scratch::with_sum();
    scratch.sh("spin", SPIN).write("sum/problem.toml", "time_limit = 1.2");
    let run = scratch.json("run sum spin --test sample");
    run.verdicts(&["TLE"]).says("the limit is 1.2");
    assert_eq!(run.report()["problems"][0]["time_limit_ms"], 1200);
    assert!(run.first_result()["tests"][0]["cpu_ms"].as_f64().unwrap() > 1200.0);
}

#[test]
fn exit_statuses_outrank_each_other() {
    let scratch = four_tests();
    scratch.write_executable("unrunnable", "#!/no/such/interpreter\n");
    scratch.json("run sum right").exits(0);
    scratch.json("run sum right flawed").exits(1);
    scratch.json("run sum flawed absent right").exits(2).verdicts(&["WA", "AC"]);
    scratch.json("run sum flawed absent unrunnable").exits(3).verdicts(&["WA", "JE"]);
}

#[test]
fn with_no_program_the_reference_solver_is_judged() {
    let scratch = Scratch::with_sum();
    scratch.json("run sum").exits(2).says("no reference solver");
    scratch.sh("sum/solutions/reference", ADD);
    scratch.json("run sum").exits(0).verdicts(&["AC"]);
}

#[test]
fn an_input_with_no_answer_is_never_a_pass() {
    let scratch = Scratch::with_sum();
    scratch.sh("right", ADD).write("three", "3\n").remove("sum/tests/secret/1.ans");
    for line in ["run sum right", "check sum secret/1 three"] {
        scratch.json(line).exits(2).verdicts(&[]).finds("missing-answer", &["tests/secret/1.in"]);
    }
    for line in ["verify", "regen", "regen --check"] {
        scratch.json(line).exits(1).finds("missing-answer", &["tests/secret/1.in"]);
    }
}

#[test]
fn the_printed_command_reproduces_the_failure() {
    let scratch = Scratch::new();
    scratch.test("-it's a sum", "1", "1 2\n", "3\n").test("-it's a sum", "-b $x", "2 2\n", "4\n");
    scratch.sh("-my (1)", "read a b; [ $a = 2 ] && printf ' '; echo $((a + b))");
    let first = scratch.judge(
        "run --json - --compare exact --time-limit 12345ms --output-limit 1000B \
         -- \"-it's a sum\" '-my (1)'",
    );
    let result = first.exits(1).first_result();
    let command = result["reproduce"].as_str().unwrap();
    assert!(first.stderr.contains(command), "{}", first.stderr);

    let mut shell = scratch.command_of("sh");
    let folder = Path::new(JUDGE).parent().unwrap().display();
    shell.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
    let again = Outcome::from(shell.args(["-c", &format!("{command} --json -")]).output().unwrap());
    again.exits(1).marks(&["WA"]);
    assert_eq!(again.first_result()["message"], result["message"]);
    assert_eq!(again.report()["problems"][0]["time_limit_ms"], 12345);
}

#[test]
fn programs_may_read_and_write_named_files() {
    let scratch = Scratch::with_sum();
    scratch.write("sum/problem.toml", "[io]\ninput = 'sum.in'\noutput = 'sum.out'");
    scratch.sh("files", "read a b < sum.in; echo noise; echo $((a + b)) > sum.out");
    scratch.sh("prints", "read a b < sum.in; echo $((a + b))");
    scratch.sh("wrong", "echo 0 > sum.out");
    scratch.sh("floods", "printf '%2000s' 3 > sum.out");
    let run = scratch.json("run sum files prints wrong floods --output-limit 1KiB");
    run.verdicts(&["AC", "WA", "WA", "OLE"]).says("did not write sum.out");
}
