//! `stress` and `audit`, on small problems in C whose flaws are planted.

mod audit;
mod hack;
mod modelled;
mod planted;
mod saving;
mod slow;
mod stress;

use serde_json::Value;

use crate::support::{Outcome, Scratch};

/// `R(a, b)` is a random number. A generator gets `n`, `m` and a seed.
const PRELUDE: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>
#define R(a, b) ((a) + rand() % ((b) - (a) + 1))\n#define FOR(i, n) for (int i = 0; i < (n); i++)\n";
/// `get` reads a number within bounds, and the one character after it.
const STRICT: &str = "long get(long low, long high, int after) {
    long x; int c = getchar(); ungetc(c, stdin);
    if (c < '-' || scanf(\"%ld\", &x) != 1 || x < low || x > high || getchar() != after) exit(3);
    return x;
}\n";

pub fn program(body: &str) -> String {
    format!("{PRELUDE}int main(int argc, char **argv) {{\n{body}\n}}\n")
}

pub fn generator(body: &str) -> String {
    program(&format!(
        "int n = atoi(argv[1]), m = atoi(argv[2]); srand(atoi(argv[argc - 1])); {body}"
    ))
}

pub fn validator(body: &str) -> String {
    format!("{PRELUDE}{STRICT}int main(void) {{ {body} return getchar() != EOF; }}\n")
}

const LIST: &str =
    r#"printf("%d\n", n); FOR(i, n) printf("%d%c", R(1, m), i + 1 < n ? ' ' : '\n');"#;
const VALID_LIST: &str =
    r"int n = get(1, 100000, '\n'); FOR(i, n) get(1, 1000000000, i + 1 < n ? ' ' : '\n');";

impl Scratch {
    /// The problem `p`, with a test for each of the generator's commands.
    fn of_problem(making: &str, commands: &[&str], valid: &str, reference: &str) -> Self {
        let scratch = Self::new();
        let test = |(index, args)| format!("'secret/{index}' = 'random {args}'\n");
        let tests: String = commands.iter().enumerate().map(test).collect();
        scratch.write("p/problem.toml", format!("time_limit = 0.3\n[generate]\n{tests}"));
        scratch
            .write("p/generators/random.c", generator(making))
            .write("p/validator.c", validator(valid));
        scratch.write("p/solutions/reference.c", program(reference)).judge("regen p").exits(0);
        scratch
    }
}

impl Outcome {
    /// A text that the first finding with this code shows.
    #[track_caller]
    fn exhibit(&self, code: &str, name: &str) -> String {
        let finding = self.finding(code);
        let found = finding["exhibits"].as_array().unwrap().iter().find(|it| it["name"] == name);
        found.unwrap()["text"].as_str().unwrap().to_owned()
    }

    fn all_of(&self, code: &str) -> Vec<Value> {
        self.report()["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["code"] == code)
            .cloned()
            .collect()
    }
}
