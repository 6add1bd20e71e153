use super::pytest::have_pytest;
use super::{assert_tests, folder};

const JSON: &str = "repo/.github/classroom/autograding.json";
const STEPS: &str = r#"{"tests": [
    {"name": "Builds", "setup": "sudo apt-get install -y nonesuch && mkdir empty && sh .github/copy.sh", "run": "test -s made -a -d empty -a -e .github/copy.sh", "input": "", "output": "", "comparison": "included", "timeout": 10, "points": 1},
    {"name": "Greets", "setup": "", "run": "sh made", "input": "Ada\n", "output": "Hello, Ada\r\n", "comparison": "exact", "timeout": 1, "points": 4},
    {"name": "Greets", "run": "sh made", "input": "Bo\n", "output": "Bo$", "comparison": "regex", "points": 2},
    {"name": "Free", "run": "sh made", "input": "Cy\n", "output": "ello", "comparison": "included", "points": null}
]}"#;

#[test]
fn autograding_json_is_graded_as_it_lies() {
    let scratch = folder(&[
        (JSON, &format!("\u{feff}{STEPS}")),
        ("repo/.github/copy.sh", "cp greet.sh made"),
        ("class/a/greet.sh", "read name; echo \"Hello, $name\""),
        ("class/b/greet.sh", "read name; echo \"Hi, $name\""),
    ]);
    let outcome = scratch.json("grade class --problem repo");
    assert_tests(&outcome, &["AC AC AC AC", "AC WA AC WA"]);
    assert_eq!(outcome.scores(Some(7.0)).report()["results"][1]["score"], 3.0);
    outcome.says("Greets (2)").finding("needs-network");
    assert_tests(&scratch.json("run repo class/a --test 'Greets (2)'"), &["AC"]);

    scratch
        .write(JSON, STEPS.replace("test -s", "nonesuch"))
        .json("run repo class/a")
        .verdicts(&["JE"])
        .says("`nonesuch` is not installed");
    let broken = scratch.write(JSON, STEPS.replace("Bo$", "(Bo")).json("run repo class/a");
    assert_eq!(broken.exits(2).says("unclosed group").finding("bad-config")["line"], 4);
}

#[test]
fn a_step_that_only_starts_a_framework_has_a_test_for_each_function() {
    if !have_pytest() {
        return;
    }
    let workflow = "jobs:\n  grade:\n    steps:\n    - uses: actions/checkout@v4\n    - run: echo 2 > two\n\
        \x20   - uses: classroom-resources/autograding-io-grader@v1\n      with: {test-name: Two, command: cat two, expected-output: 2, comparison-method: exact, max-score: 1}\n\
        \x20   - uses: classroom-resources/autograding-command-grader@v1\n      with: {test-name: A, command: 'pytest -v test_lab.py::test_a', max-score: 3}\n\
        \x20   - name: All\n      uses: classroom-resources/autograding-python-grader@v1\n      with: {max-score: 10, setup-command: pip install pytest}\n";
    let scratch = folder(&[
        ("repo/.github/workflows/classroom.yml", workflow),
        (
            "repo/test_lab.py",
            "import lab\ndef test_a(): assert lab.a\ndef test_b(): assert lab.b\n",
        ),
        ("a/lab.py", "a, b = 1, 0"),
    ]);
    assert_tests(scratch.json("run repo a --all-tests").scores(Some(9.0)), &["AC AC AC WA"]);
}
