use crate::support::Scratch;

fn class() -> Scratch {
    let scratch = Scratch::with_sum();
    scratch.sh(
        "class/asks.sh",
        "printf 'Enter 2 numbers: '; read a b; echo \"The sum is $((a + b)).\"",
    );
    scratch.sh("class/wrong.sh", "read a b; echo \"The sum is 1$((a + b))\"");
    scratch
}

#[test]
fn a_prompt_fails_by_default_and_the_teacher_is_told_once() {
    let scratch = class();
    let outcome = scratch.json("grade class --problem sum");
    let said = outcome.verdicts(&["WA", "WA"]).finding("prompts")["message"].to_string();
    assert!(said.contains("1 submission prints") && said.contains("--compare contains"), "{said}");
    for mode in ["contains", "numbers"] {
        scratch
            .json(&format!("grade class --problem sum --compare {mode}"))
            .verdicts(&["AC", "WA"])
            .never_says("\"prompts\"");
    }
}

#[test]
fn a_pattern_is_found_and_is_never_replaced_by_an_output() {
    let scratch = class();
    scratch
        .write("sum/problem.toml", "[compare]\nmode = 'regex'")
        .sh("sum/solutions/reference.sh", "read a b; echo is $((a + b))");
    scratch
        .write("sum/tests/sample/1.ans", "is +3\\b\r\n")
        .write("sum/tests/secret/1.ans", "is 42\\.?$\n");
    scratch.json("grade class --problem sum").verdicts(&["AC", "WA"]);
    scratch.json("regen sum").exits(0).finds("written", &[]);
}

#[test]
fn numbers_take_a_tolerance() {
    let scratch = Scratch::new();
    scratch
        .test("p", "1", "\n", "area 3.1416\n")
        .write("p/problem.toml", "[compare]\nmode = 'numbers'\nfloat_tolerance = 0.01");
    scratch.sh("near.sh", "echo 'r=1: 3.14cm'").sh("far.sh", "echo 3.1416 or 3");
    scratch.json("run p near.sh far.sh").verdicts(&["AC", "WA"]);
}

#[test]
fn an_answer_that_does_not_suit_its_mode_is_a_judge_error() {
    let scratch = class();
    scratch.write("sum/tests/sample/1.ans", "(three\n");
    for (mode, words) in [("regex", "unclosed group"), ("numbers", "holds no number")] {
        scratch
            .json(&format!("grade class --problem sum --compare {mode}"))
            .exits(3)
            .verdicts(&["JE", "JE"])
            .says(words);
    }
}
