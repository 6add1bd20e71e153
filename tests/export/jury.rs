//! Checkers and interactors under another system's protocol.

use super::*;
use crate::support::have;

/// Half the marks for an output that is one too large, and a failure of its own for a 7.
fn checker(protocol: &str) -> String {
    let (output, answer, reply) = match protocol {
        "testlib" => (
            "fopen(v[2], \"r\")",
            3,
            "if (half) fputs(\"points 0.5 near\\n\", stderr); return half ? 7 : !right;",
        ),
        "cms" => {
            ("fopen(v[3], \"r\")", 2, "puts(half ? \"0.5\" : right ? \"1\" : \"0\"); return 0;")
        }
        _ => (
            "stdin",
            2,
            "char path[999]; sprintf(path, \"%s/score_multiplier.txt\", v[3]);
             if (half) fputs(\"0.5\", fopen(path, \"w\")); return half || right ? 42 : 43;",
        ),
    };
    format!(
        "#include <stdio.h>\nvoid read(int *at) {{ *at = 0; }}\nint main(int c, char **v) {{ int got = 0, wanted;
         if (fscanf({output}, \"%d\", &got) > 1 || c < 4 || fscanf(fopen(v[{answer}], \"r\"), \"%d\", &wanted) != 1 || got == 7) return 3;
         int right = got == wanted, half = got == wanted + 1; {reply} }}\n"
    )
}

const PROGRAMS: &str = "p/solutions/reference.sh near.sh far.sh seven.sh";

fn with_programs(scratch: &Scratch) {
    scratch
        .write("near.sh", "read a b; echo $((a + b + (a == 50)))")
        .write("far.sh", "echo 0")
        .write("seven.sh", "echo 7");
}

/// The scores alone, since a partial test is `AC` in some systems.
#[track_caller]
fn scores(scratch: &Scratch) -> Vec<Option<f64>> {
    earned(scratch, "there", PROGRAMS).as_array().unwrap().iter().map(|it| it[1].as_f64()).collect()
}

#[test]
fn each_protocol_gives_its_partial_marks_on_each_target() {
    if !have("gcc") {
        return;
    }
    on_each(&TARGETS, |target| {
        for (protocol, scoring, near) in
            [("testlib", "min", 50.0), ("kattis", "sum", 91.667), ("cms", "all", 0.0)]
        {
            let scratch =
                sum(&format!("scoring = '{scoring}'\n[checker]\nprotocol = '{protocol}'"));
            with_programs(&scratch);
            scratch.write("p/checker.c", checker(protocol));
            scratch.judge(&format!("export p --to {target} -o there")).exits(0);
            assert_eq!(scores(&scratch), [Some(100.0), Some(near), Some(0.0), None], "{protocol}");
            let is_kept = |file: &(Vec<u8>, _, _, _)| file.0 == checker(protocol).as_bytes();
            assert!(scratch.snapshot("there").values().any(is_kept), "{protocol}");
        }
    });
}

#[test]
fn a_script_is_started_by_the_adapter() {
    on_each(&TARGETS, |target| {
        let scratch = sum("scoring = 'min'");
        with_programs(&scratch);
        let checker = "read got <$2; read wanted <$3; [ $got = 7 ] && exit 3
            [ $got = $((wanted + 1)) ] && echo 'points 0.5' >&2 && exit 7; [ $got = $wanted ]";
        scratch.write("p/checker.sh", checker);
        let outcome = scratch.judge(&format!("export p --to {target} -o there"));
        if target == "dmoj" {
            outcome.exits(1).says("checker.sh");
        } else {
            outcome.exits(0);
            assert_eq!(scores(&scratch), [Some(100.0), Some(50.0), Some(0.0), None]);
        }
    });
}

#[test]
fn the_rust_helper_works_on_other_systems() {
    on_each(&["domjudge", "cms", "dmoj"], |target| {
        let scratch = sum("scoring = 'min'");
        with_programs(&scratch);
        let checker = "mod judge;\nfn main() { judge::check(|_, output, answer| {
            match output.int(\"a\", 0..=999_i64) - answer.int(\"a\", 0..=999_i64) {
                0 => judge::accept(), 1 => judge::partial(0.5, \"near\"), _ => judge::wrong(\"far\") } }) }\n";
        scratch.write("p/checker.rs", checker);
        scratch.judge(&format!("export p --to {target} -o there")).exits(0);
        assert_eq!(scores(&scratch)[..3], [Some(100.0), Some(50.0), Some(0.0)]);
    });
}

#[test]
fn an_interactor_talks_on_each_target_and_back() {
    if !have("gcc") {
        return;
    }
    on_each(&TARGETS, |target| {
        let scratch = sum("[interactor]\nprotocol = 'kattis'");
        let interactor = "#include <stdio.h>\nint main(int c, char **v) { int a, b, got, sum;
            if (c < 4 || fscanf(fopen(v[2], \"r\"), \"%d\", &sum) != 1) return 1;
            if (fscanf(fopen(v[1], \"r\"), \"%d%d\", &a, &b) != 2) return 1;
            printf(\"%d %d\\n\", a, b); fflush(stdout);
            return scanf(\"%d\", &got) == 1 && got == sum ? 42 : 43; }\n";
        scratch
            .write("p/interactor.c", interactor)
            .write("p/solutions/wrong_answer/w.sh", wrong_on(50));
        scratch.judge(&format!("export p --to {target} -o there")).exits(0);
        scratch.judge("export there --to native -o back").exits(0);
        for problem in ["there", "back"] {
            let programs = "p/solutions/reference.sh p/solutions/wrong_answer/w.sh";
            assert_eq!(earned(&scratch, problem, programs), json!([["AC", 100.0], ["WA", 0.0]]));
        }
    });
}

#[test]
fn a_checker_follows_its_interactor() {
    on_each(&["kattis", "bapctools", "domjudge", "cms"], |target| {
        let scratch = sum("");
        scratch
            .write("p/interactor.sh", "cat $1; read got; echo $got >$2")
            .write("p/checker.sh", "cmp -s $2 $3");
        scratch.write("wrong.sh", wrong_on(50));
        scratch.judge(&format!("export p --to {target} -o there")).exits(0);
        let programs = "p/solutions/reference.sh wrong.sh";
        assert_eq!(earned(&scratch, "there", programs), json!([["AC", 100.0], ["WA", 0.0]]));
    });
}

#[test]
fn each_test_keeps_its_own_comparison() {
    on_each(&["cms", "dmoj", "domjudge"], |target| {
        let scratch = Scratch::new();
        for (group, input, flags) in
            [("loose", "1.01", "float_tolerance 0.1"), ("strict", "1.010", "")]
        {
            scratch.write(format!("p/data/secret/{group}/1.in"), format!("{input}\n"));
            scratch.write(format!("p/data/secret/{group}/1.ans"), "1\n");
            scratch.write(
                format!("p/data/secret/{group}/testdata.yaml"),
                format!("output_validator_flags: '{flags}'\n"),
            );
        }
        scratch.write("p/submissions/accepted/one.sh", "echo 1").write("echo.sh", "cat");
        scratch.judge(&format!("export p --to {target} -o there")).exits(0);
        let report = scratch.json("run there echo.sh --all-tests").report();
        assert_eq!(
            crate::support::strings(&report["results"][0]["tests"], "verdict"),
            ["AC", "WA"]
        );
    });
}

/// Each input is an output to try, so the proof compares the two comparisons on all of them.
#[test]
fn the_written_comparison_agrees_with_the_judges_own() {
    const PIECES: [&str; 14] =
        ["1", "1.1", "1.11", "-0", "0", "1e0", "a", "A", ".", " ", " ", "\n", "\n", "\t"];
    let settings = [
        "mode = 'lines'",
        "mode = 'exact'\nignore_case = true",
        "absolute_tolerance = 0.1",
        "relative_tolerance = 0.1\nignore_case = true",
    ];
    on_each(&settings, |setting| {
        let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(1));
        scratch.write("p/problem.toml", format!("scoring = 'sum'\n[compare]\n{setting}"));
        for test in 0..60 {
            let answer =
                Vec::from_iter((0..random.usize(1..5)).map(|_| random.choice(PIECES).unwrap()));
            let mut output = answer.clone();
            let (at, piece) = (random.usize(..answer.len()), random.choice(PIECES).unwrap());
            match test % 3 {
                0 => output[at] = piece,
                1 => output.insert(at + 1, piece),
                _ => output[at] = ["1.1", "A"][usize::from(answer[at] == "a")],
            }
            scratch.test("p", &format!("secret/{test}"), output.concat(), answer.concat());
        }
        scratch.write("p/solutions/rejected/echo.sh", "cat");
        let report = scratch.json("export p --to cms -o there").exits(0).report();
        let score = report["results"][0]["score"].as_f64().unwrap();
        assert!(
            score > 0.0 && score < 100.0 && scratch.path("there/check/checker").exists(),
            "{score}"
        );
    });
}
