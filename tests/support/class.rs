//! A generated class, with the grades that each contestant was built to earn.
//! The benchmark uses it too, so it needs nothing else from the tests.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

pub const PROBLEMS: [(&str, char); 3] = [("difference", '-'), ("product", '*'), ("sum", '+')];
pub const FIVE_LANGUAGES: [&str; 5] = ["c", "cpp", "py", "rs", "sh"];
/// The quickest to judge.
pub const SCRIPTS: [&str; 1] = ["sh"];

/// `-` is a problem that was not handed in.
pub const EVERY_FATE: [&str; 13] =
    ["AC", "WA", "AC", "TLE", "WA", "RTE", "AC", "MLE", "CE", "OLE", "-", "WA", "JE"];
pub const QUICK_FATES: [&str; 5] = ["AC", "WA", "AC", "RTE", "-"];
const ODD_NAMES: [&str; 7] =
    ["O'Neil {}", "李 {}", "=1+{}", "-x {}", "Åsa, \"Z\" {}", "<b>{}", "$(id) {}"];
const LITTER: [&str; 3] = [".DS_Store", "Thumbs.db", "sum.py~"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout {
    FilePerProblem,
    FolderPerProblem,
    ByProblem,
    Moodle,
    Canvas,
    Blackboard,
    Classroom,
}

pub struct Class {
    pub contestants: usize,
    pub tests: usize,
    pub languages: &'static [&'static str],
    pub fates: &'static [&'static str],
    pub layout: Layout,
}

/// By contestant and problem, the verdict and the score under `--scoring sum`.
pub type Grades = BTreeMap<(String, String), (String, Option<f64>)>;

/// Right while `a <= passes`, and then it meets its fate. `tag` makes every source different.
fn source(language: &str, operator: char, passes: usize, fate: &str, tag: &str) -> String {
    let faults = match language {
        "c" | "cpp" => [
            "puts(\"no\"); return 0;",
            "for (volatile int i = 0;; i = i ^ 1) {}",
            "return 3;",
            "for (int i = 0; i < 200; i++) { volatile char *p = (char *)malloc(1 << 20); for (int j = 0; j < 1 << 20; j += 4096) p[j] = 1; }",
            "for (int i = 0; i < 9999; i++) puts(\"more and more and more\");",
        ],
        "rs" => [
            "println!(\"no\"); return;",
            "loop { std::hint::black_box(0); }",
            "std::process::exit(3);",
            "std::hint::black_box(vec![1_u8; 200 << 20]);",
            "print!(\"{}\", \"more\\n\".repeat(99999));",
        ],
        "py" => [
            "exit(print('no'))",
            "any(iter(int, 1))",
            "exit(3)",
            "x = b'1' * (200 << 20)",
            "print('more\\n' * 99999)",
        ],
        _ => [
            "echo no; exit",
            "while :; do :; done",
            "exit 3",
            "head -c 200000000 /dev/zero | tail -c 200000000 >/dev/null",
            "yes more | head -n 99999",
        ],
    };
    let fault =
        faults[["WA", "TLE", "RTE", "MLE", "OLE"].iter().position(|it| *it == fate).unwrap_or(0)];
    let body = match language {
        "c" | "cpp" => format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ int a, b; if (scanf(\"%d %d\", &a, &b) != 2) return 9;\n\
             if (a > {passes}) {{ {fault} }}\nprintf(\"%d\\n\", a {operator} b); }}\n// {tag}\n"
        ),
        "rs" => format!(
            "fn main() {{ let line = std::io::stdin().lines().next().unwrap().unwrap();\n\
             let v: Vec<i64> = line.split(' ').map(|x| x.parse().unwrap()).collect();\n\
             if v[0] > {passes} {{ {fault} }}\nprintln!(\"{{}}\", v[0] {operator} v[1]); }}\n// {tag}\n"
        ),
        "py" => format!(
            "a, b = map(int, input().split())\nif a > {passes}: {fault}\nprint(a {operator} b)\n# {tag}\n"
        ),
        _ => format!(
            "#!/bin/sh\nread a b\nif [ $a -gt {passes} ]; then {fault}; fi\necho $((a {operator} b))\n# {tag}\n"
        ),
    };
    if fate == "CE" { body + ")(" } else { body }
}

fn write(root: &Path, name: &str, content: &str) {
    let path = root.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

impl Class {
    fn name(&self, index: usize) -> String {
        match self.layout {
            Layout::Canvas | Layout::Blackboard | Layout::Classroom => format!("student{index:04}"),
            _ if index % 3 == 1 => {
                ODD_NAMES[index / 3 % ODD_NAMES.len()].replace("{}", &format!("n{index}"))
            }
            _ => format!("student-{index:04}"),
        }
    }

    fn place(&self, index: usize, problem: &str, dot_extension: &str) -> String {
        let (name, id) = (self.name(index), 5000 + index);
        let file = match index % 4 {
            1 => format!("{problem}{dot_extension}").to_uppercase(),
            2 => format!("{problem} (1){dot_extension}"),
            _ => format!("{problem}{dot_extension}"),
        };
        match self.layout {
            Layout::FilePerProblem => format!("{name}/{file}"),
            Layout::FolderPerProblem => format!("{name}/{problem}/main{dot_extension}"),
            Layout::ByProblem => format!("{problem}/{name}{dot_extension}"),
            Layout::Moodle => format!("{name}_{id}_assignsubmission_file_/{file}"),
            Layout::Canvas => format!("{name}_{id}_{}{}_{file}", 70000 + index, problem.len()),
            Layout::Blackboard => format!("Week 1_{name}_attempt_2026-03-04-10-20-30_{file}"),
            Layout::Classroom => format!("week-1-{name}/{file}"),
        }
    }

    /// Writes `problems/` and `class/` below `root`.
    pub fn write(&self, root: &Path) -> Grades {
        let limits = "time_limit = \"300ms\"\nmemory_limit = 48\noutput_limit = \"64KiB\"\n";
        for (problem, operator) in PROBLEMS {
            write(root, &format!("problems/{problem}/problem.toml"), limits);
            write(
                root,
                &format!("problems/{problem}/statement.md"),
                &format!("Print $a {operator} b$.\n"),
            );
            for a in 1..=self.tests as i64 {
                let answer = [a - 7, a * 7, a + 7]["-*+".find(operator).unwrap()];
                let test = format!(
                    "problems/{problem}/tests/{}/{a}",
                    if a == 1 { "sample" } else { "secret" }
                );
                write(root, &format!("{test}.in"), &format!("{a} 7\n"));
                write(root, &format!("{test}.ans"), &format!("{answer}\n"));
            }
        }
        let mut grades = Grades::new();
        for index in 0..self.contestants {
            for (column, (problem, operator)) in PROBLEMS.into_iter().enumerate() {
                let turn = index * PROBLEMS.len() + column;
                let (language, fate) = (
                    self.languages[index % self.languages.len()],
                    self.fates[turn % self.fates.len()],
                );
                let (language, fate) = match (language, fate) {
                    (_, "-") => continue,
                    // A language that the judge knows of, and has no definition for.
                    (_, "JE") => ("zig", fate),
                    ("sh", "CE") => (language, "WA"),
                    other => other,
                };
                let passes = match fate {
                    "AC" => self.tests,
                    "WA" | "RTE" => turn % self.tests,
                    "CE" | "JE" => 0,
                    _ => self.tests - 1,
                };
                let place =
                    format!("class/{}", self.place(index, problem, &format!(".{language}")));
                let text = if fate == "JE" {
                    "pub fn main() void {}\n".to_owned()
                } else {
                    source(language, operator, passes, fate, &turn.to_string())
                };
                write(root, &place, &text);
                if self.layout == Layout::Classroom {
                    write(
                        &root.join(&place).with_file_name(".git"),
                        "HEAD",
                        "ref: refs/heads/main\n",
                    );
                }
                write(&root.join(place).with_file_name(""), LITTER[turn % LITTER.len()], "litter");
                let score = (fate != "JE")
                    .then(|| (100.0 * passes as f64 / self.tests as f64 * 1e9).round() / 1e9);
                grades.insert((self.name(index), problem.to_owned()), (fate.to_owned(), score));
            }
        }
        write(root, "class/__MACOSX/._class", "litter");
        grades
    }
}

/// The grades in a JSON report.
pub fn grades_in(report: &serde_json::Value) -> Grades {
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let results = report["results"].as_array().unwrap().iter();
    results
        .map(|it| {
            (
                (text(&it["contestant"]), text(&it["problem"])),
                (text(&it["verdict"]), it["score"].as_f64()),
            )
        })
        .collect()
}
