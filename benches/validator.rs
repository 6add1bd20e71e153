//! Whether the default comparison of a Kattis package agrees with Kattis's own validator.
//!
//! `cargo bench --bench validator -- PATH_TO_VALIDATOR [--small | --cases N]`. On N cases the two
//! must agree. Cases on which the validator is known to break the specification are told by their
//! text before either runs, and come on top: there `judge` must follow the specification.

#[path = "validator/cases.rs"]
mod cases;
#[path = "validator/oracle.rs"]
mod oracle;
mod support;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitCode};

use cases::{Case, Flags};
use support::workload::Workload;
use support::{is_small, print_table};

const SEED: u64 = 1;
/// Prints the bytes that its input lists, which no reading of test files as text can change.
const ECHO: &str = "use std::io::*; fn main() {
    let bytes: Vec<u8> = stdin().lines().map(|line| line.unwrap().parse().unwrap()).collect();
    stdout().write_all(&bytes).unwrap();
}";
const AGREED: &str = "judge and the validator agree";
const FAULT: &str = "FAULT";

fn write_package(workload: &Workload, flags: &Flags, cases: &[Case]) {
    let words = flags.words().join(" ");
    workload.write("p/problem.yaml", format!("name: Echo\nvalidator_flags: \"{words}\"\n"));
    workload.write("p/.timelimit", "5\n");
    for (index, case) in cases.iter().enumerate() {
        let codes: String = case.output.iter().map(|byte| format!("{byte}\n")).collect();
        workload.write(&format!("p/data/secret/{index}.in"), codes);
        workload.write(&format!("p/data/secret/{index}.ans"), &case.answer);
    }
}

fn judge_accepts(workload: &Workload, echo: &Path) -> HashMap<String, bool> {
    fs::copy(echo, workload.path("echo")).expect("the program was built");
    let judged = workload.judge("run p echo --all-tests --no-cache");
    let verdicts = judged.tests().iter().map(|test| {
        assert!(test["verdict"] == "AC" || test["verdict"] == "WA", "{test:#}");
        (test["name"].as_str().unwrap_or_default().to_owned(), test["verdict"] == "AC")
    });
    verdicts.collect()
}

fn validator_accepts(validator: &Path, workload: &Workload, flags: &Flags, case: &Case) -> bool {
    // judge reads CRLF in any test file as LF before it compares.
    workload.write("answer", with_lf(&case.answer));
    let (stdin, mut pipe) = std::io::pipe().expect("a pipe can be made");
    pipe.write_all(&case.output).expect("a case fits in a pipe");
    drop(pipe);
    let status = Command::new(validator)
        .args(["answer", "answer", ""].map(|name| workload.path(name)))
        .args(flags.words())
        .stdin(stdin)
        .status();
    match status.expect("the validator starts").code() {
        Some(42) => true,
        Some(43) => false,
        other => panic!("the validator ended with {other:?}"),
    }
}

fn with_lf(text: &[u8]) -> Vec<u8> {
    let ends_line = |at: usize| text[at..].iter().find(|&&byte| byte != b'\r') == Some(&b'\n');
    (0..text.len()).filter(|&at| text[at] != b'\r' || !ends_line(at)).map(|at| text[at]).collect()
}

fn known_flaw(flags: &Flags, case: &Case) -> Option<oracle::Flaw> {
    oracle::flaw(flags, &case.output, &with_lf(&case.answer))
}

fn outcome(flags: &Flags, case: &Case, judge: bool, validator: bool) -> &'static str {
    let right = oracle::accepts(flags, &case.output, &with_lf(&case.answer));
    match known_flaw(flags, case) {
        None if judge == validator => AGREED,
        Some(flaw) if judge == (right || (flaw.is_rounding && validator)) => flaw.name,
        _ => FAULT,
    }
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let Some(validator) = args.iter().find(|it| Path::new(it).is_file()) else {
        eprintln!("nothing compared: name the default_validator that problemtools installs");
        return if args.iter().all(|it| it.starts_with('-')) { 0 } else { 2 }.into();
    };
    let validator = Path::new(validator).canonicalize().expect("it is a file");
    let asked = args.iter().skip_while(|it| *it != "--cases").nth(1);
    let usual = if is_small() { 2_000 } else { 100_000 };
    let total: usize = asked.map_or(usual, |it| it.parse().expect("--cases takes a number"));
    let tools = Workload::new();
    tools.compile_rust("echo", ECHO);
    let echo = tools.path("echo");
    let all_flags = Flags::all();
    let mut random = fastrand::Rng::with_seed(SEED);
    let mut counts: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
    for flags in &all_flags {
        let (mut cases, mut comparable) = (Vec::new(), 0);
        while comparable < total.div_ceil(all_flags.len()) {
            let case = Case::new(flags, &mut random);
            comparable += usize::from(known_flaw(flags, &case).is_none());
            cases.push(case);
        }
        let workload = Workload::new();
        write_package(&workload, flags, &cases);
        let (ours, theirs) = std::thread::scope(|scope| {
            let ours = scope.spawn(|| judge_accepts(&workload, &echo));
            let ask = |case| validator_accepts(&validator, &workload, flags, case);
            let theirs: Vec<bool> = cases.iter().map(ask).collect();
            (ours.join().expect("judge gives a report"), theirs)
        });
        for (index, case) in cases.iter().enumerate() {
            let accepted = ours[&format!("secret/{index}")];
            let outcome = outcome(flags, case, accepted, theirs[index]);
            let [count, differing] = counts.entry(outcome).or_default();
            *count += 1;
            *differing += usize::from(accepted != theirs[index]);
            if outcome == FAULT && *count <= 10 {
                let (output, answer) = (case.output.escape_ascii(), case.answer.escape_ascii());
                let (flags, verdict) = (flags.words(), if accepted { "AC" } else { "WA" });
                println!("{outcome}: {verdict} for \"{output}\" against \"{answer}\" {flags:?}");
            }
        }
    }
    let row = |(name, [count, differing]): (&&str, &[usize; 2])| {
        [name.to_string(), count.to_string(), differing.to_string()]
    };
    print_table(["kind", "cases", "verdicts differ"], &counts.iter().map(row).collect::<Vec<_>>());
    u8::from(counts.contains_key(FAULT)).into()
}
