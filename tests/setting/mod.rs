//! `stress` and `audit`, on small problems in C whose flaws are planted.

mod audit;
mod c;
mod hack;
mod modelled;
mod planted;
mod quadratic;
mod saving;
mod slow;
mod stress;

use c::{LIST, generator, program, validator};
use serde_json::Value;

use crate::support::{Outcome, Scratch};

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
