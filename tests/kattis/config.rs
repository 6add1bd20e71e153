//! problem.yaml, limits, the default validator, and files as people save them.

use super::{CURRENT, DRAFT, case, echoing, package};
use crate::support::{Scratch, strings};

#[test]
fn tests_are_in_lexicographic_order_and_links_are_followed() {
    let scratch = echoing("", &["secret/2", "secret/10", "secret/b/1", "secret/Z", "sample/9"]);
    for extension in ["in", "ans"] {
        let link = scratch.path(format!("p/data/secret/a.{extension}"));
        std::os::unix::fs::symlink(format!("../sample/9.{extension}"), link).unwrap();
    }
    let result = scratch.sh("cat", "cat").json("run p cat").exits(0).first_result();
    let order = ["sample/9", "secret/10", "secret/2", "secret/Z", "secret/a", "secret/b/1"];
    assert_eq!(strings(&result["tests"], "name"), order);
    scratch.remove("p/data/sample/9.in").json("list p").exits(2).finds("bad-link", &["a.in"]);
}

#[test]
fn the_default_validator_takes_each_flag() {
    for (flags, output, verdict) in [
        ("", "YES   100", "AC"),
        ("", "yes 100.0", "WA"),
        ("case_sensitive", "YES 100", "WA"),
        ("space_change_sensitive", "yes  100", "WA"),
        ("space_change_sensitive", "YES 100", "AC"),
        ("float_absolute_tolerance 0.5", "yes 100.5", "AC"),
        ("float_absolute_tolerance 0.5", "yes 101", "WA"),
        ("float_relative_tolerance 1E-2", "yes 101", "AC"),
        ("float_tolerance 1e-3", "yes 101", "WA"),
        // Within it as doubles but not exactly, and the reverse.
        ("float_tolerance 0", "yes 100.000000000000000001", "AC"),
        ("float_absolute_tolerance 0.4", "yes 100.4", "AC"),
        ("float_absolute_tolerance 0.4", "yes 100.40000000001", "WA"),
    ] {
        let scratch = echoing(&format!("validator_flags: {flags}"), &[]);
        case(&scratch, "secret/1", "", "yes 100\n");
        scratch.sh("a", &format!("echo '{output}'")).json("run p a").verdicts(&[verdict]);
    }
}

#[test]
fn a_tests_own_arguments_win_over_its_groups() {
    let scratch = echoing(CURRENT, &["sample/1", "secret/g/1", "secret/g/2"]);
    scratch.write("p/data/secret/g/test_group.yaml", "output_validator_args: [float_tolerance, 0]");
    scratch.write("p/data/secret/g/2.yaml", "output_validator_args: []");
    scratch.sh("a", "read n; echo $n.0").json("run p a --all-tests").marks(&["WA", "AC", "WA"]);
}

#[test]
fn a_stated_time_limit_is_not_rounded_and_a_derived_one_is_rounded_up() {
    let scratch = package(&format!("{CURRENT}limits: {{time_limit: 1.2, memory: 100}}"));
    case(&scratch, "secret/1", "1\n", "1\n");
    let problem = &scratch.json("list p").exits(0).report()["problems"][0];
    assert_eq!(problem["time_limit_ms"].as_f64(), Some(1200.0));
    assert_eq!(problem["memory_limit_kib"], 102_400);

    scratch.write("p/problem.yaml", format!("{DRAFT}limits: {{time_resolution: 7}}"));
    scratch.json("run p p/problem.yaml").finding("no-time-limit");
    let outcome = scratch.sh("p/submissions/accepted/a", "cat").json("run p");
    assert_eq!(outcome.exits(0).report()["problems"][0]["time_limit_ms"].as_f64(), Some(7000.0));
}

#[test]
fn domjudge_needs_no_problem_yaml() {
    let scratch = Scratch::new();
    case(&scratch, "secret/1", "1\n", "1\n");
    scratch.write("p/domjudge-problem.ini", "name = \"Été\"\r\ntimelimit='2.5' ; seconds\r\n");
    let limit = || scratch.json("list").report()["problems"][0]["time_limit_ms"].as_f64();
    assert_eq!(limit(), Some(2500.0));
    scratch
        .write("p/.timelimit", "\u{feff}3\r\n")
        .judge("list")
        .says("Été")
        .says("conflicting-limit");
    assert_eq!(limit(), Some(2500.0));
    scratch.write("p/domjudge-problem.ini", "name = Sum");
    assert_eq!(limit(), Some(3000.0));
    scratch.write("p/domjudge-problem.ini", "special_compare=float");
    scratch.json("list").exits(2).finds("unsupported", &["domjudge-problem.ini"]);
}

#[test]
fn the_title_may_come_from_the_statement() {
    let scratch = echoing("", &["secret/1"]);
    scratch.write("p/problem_statement/problem.sv.tex", "\\problemname{Eko}");
    scratch.write("p/problem_statement/problem.en.tex", "%\\problemname{Old}\n\\problemname{Echo}");
    scratch.judge("list").says("Echo");
    scratch.write("p/problem.yaml", "name: {sv: Eko, en: Parrot}");
    scratch.write("p/statement/problem.en.md", "Repeat it.");
    scratch.judge("show p").exits(0).says("Parrot").says("Repeat it.");
}

#[test]
fn files_as_people_save_them_mean_the_same() {
    let savers: [fn(&str) -> Vec<u8>; 6] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "  \n\n").into(),
        |text| text.replace(' ', "\u{a0}").into(),
        |text| text.chars().map(|it| it as u8).collect(),
        |text| {
            let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        },
    ];
    for save in savers {
        let scratch = Scratch::new();
        for (name, text) in [
            ("problem.yaml", "name: Crème\ntype: scoring\nlimits:\n  time_limit: 5\n"),
            (
                "data/secret/testdata.yaml",
                "accept_score: 7\noutput_validator_flags: float_tolerance 0\n",
            ),
            ("data/secret/1.in", "1\n"),
            ("data/secret/1.ans", "1\n"),
            ("submissions/submissions.yaml", "odd:\n  score: 8\n"),
        ] {
            scratch.write(format!("p/{name}"), save(text));
        }
        scratch.sh("p/submissions/odd/a", "read n; echo $n.0").judge("list").says("Crème");
        scratch.json("verify").exits(1).scores(Some(7.0)).says("needs 8");
    }
}

#[test]
fn a_fault_names_its_line_and_remedy() {
    let deep = format!("a: {}{}", "[".repeat(40), "]".repeat(40));
    let double = |level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    let aliases = format!("a0: &a0 x\n{}", (1..30).map(double).collect::<String>());
    for (yaml, line, words) in [
        ("name: a\nvalidaton: custom", 2, "did you mean `validation`?"),
        ("limits:\n  time_limit: 1,5", 2, "write it as 2, 1.5"),
        ("limits:\n\tmemory: 5", 2, "use spaces"),
        ("name: Sum: two", 1, "in quotes"),
        ("type: [scoring, pass-fail]", 1, "keep one"),
        ("type: scored", 1, "write pass-fail, scoring"),
        ("\nvalidator_flags: float_tolerence 1", 2, "did you mean `float_tolerance`?"),
        ("validator_flags: float_tolerance", 1, "needs a number"),
        ("problem_format_version: 2099-01", 1, "use legacy"),
        ("name: a\n---\ntype: scoring", 3, "second document"),
        (&deep, 1, "more than 32 deep"),
        (&aliases, 17, "more than 200000 values"),
    ] {
        let scratch = package(yaml);
        case(&scratch, "secret/1", "", "");
        let outcome = scratch.json("list p");
        let finding = &outcome.exits(2).says(words).report()["findings"][0];
        assert_eq!(finding["line"], line, "{yaml}");
        assert_eq!(finding["path"], "problem.yaml");
    }
}

#[test]
fn what_is_not_used_is_named() {
    let scratch = echoing("mascot: owl\nvalidator_flags: float_tolerance 1e6", &["secret/1"]);
    scratch.write("p/input_validators/a.ctd", "EOF").write("p/input_validators/b.viva", "<x>");
    scratch.sh("p/output_validators/check", "exit 43").write("p/data/extra/1.in", "");
    let outcome = scratch.json("list p");
    outcome.exits(0).finds("unsupported", &["b.viva"]);
    outcome.finds("unused-file", &["check", "data/extra"]).finds("unknown-key", &["problem.yaml"]);
    outcome.finds("large-tolerance", &["problem.yaml"]);
    scratch.write("p/data/secret/testdata.yaml", "static_validation_score: 5");
    scratch.json("list p").exits(2).says("there is no static validator");
}
