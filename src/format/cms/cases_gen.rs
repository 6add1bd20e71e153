//! gen/cases.gen: commands after a colon, and a generator's arguments on each other line.

use std::collections::HashMap;

use super::plan::{Input, Plan, points};
use crate::format::manifests::program_at;
use crate::format::package::Package;
use crate::format::values::quoted;
use crate::format::yaml::Node;
use crate::model::{Program, VALIDATED_FILE};

/// Generators or validators by name, each with the names of its arguments.
#[derive(Default)]
struct Declared {
    all: HashMap<String, (Program, Vec<String>)>,
    default: Option<String>,
}

impl Declared {
    fn get(
        &self,
        package: &mut Package,
        line: &Node,
        name: &str,
    ) -> Option<&(Program, Vec<String>)> {
        let message = || {
            format!(
                "{} is not declared; add `: GEN` or `: VAL` with its name and path above",
                quoted(name)
            )
        };
        self.all.get(name).or_else(|| line.refuse(package, &message()))
    }

    fn declare(
        &mut self,
        package: &mut Package,
        line: &Node,
        name: &str,
        path: &str,
        args: &[String],
    ) -> Option<()> {
        let path = line.locate(package, &package.root.clone(), path)?;
        if self.all.insert(name.to_owned(), (program_at(package, &path), args.to_vec())).is_some() {
            return line.refuse(package, "this name is declared twice; keep one");
        }
        if self.default.is_none() || name == "default" {
            self.default = Some(name.to_owned());
        }
        Some(())
    }
}

/// Operands, and the comparisons between them.
type Constraint = Vec<String>;

struct Reader<'a> {
    plan: &'a mut Plan,
    generators: Declared,
    validators: Declared,
    generator: Option<String>,
    /// Those of the whole file, and those of the current subtask.
    constraints: [Vec<Constraint>; 2],
}

pub fn read(package: &mut Package, lines: &[Node], plan: &mut Plan) -> Option<()> {
    let (generators, validators, generator, constraints) = Default::default();
    let mut reader = Reader { plan, generators, validators, generator, constraints };
    for line in lines {
        let text = line.as_str().split('#').next().unwrap_or_default().trim();
        match text.strip_prefix(':').map(first_word) {
            Some((command, rest)) => reader.obey(package, line, command, rest),
            None if text.is_empty() => None,
            None => reader.generate(
                package,
                line,
                &reader.generator.clone().unwrap_or("default".to_owned()),
                text,
            ),
        };
    }
    Some(())
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim_start())
}

fn constraint(text: &str) -> Option<Constraint> {
    let mut parts: Vec<String> = Vec::new();
    for letter in text.chars().filter(|it| !it.is_whitespace()) {
        match parts.last_mut() {
            Some(last) if last.starts_with(['<', '=', '>']) == "<=>".contains(letter) => {
                last.push(letter)
            }
            _ => parts.push(letter.into()),
        }
    }
    let fits = |(index, part): (usize, &String)| match index % 2 {
        0 => part.starts_with('$') || part.parse::<i64>().is_ok(),
        _ => ["<", "<=", "=", ">=", ">"].contains(&&**part),
    };
    (parts.len() > 2 && parts.len() % 2 == 1 && parts.iter().enumerate().all(fits)).then_some(parts)
}

/// One that names what the test does not give says nothing of it.
fn is_broken(constraint: &Constraint, value: impl Fn(&str) -> Option<i64>) -> bool {
    let number = |part: &String| part.strip_prefix('$').map_or_else(|| part.parse().ok(), &value);
    constraint.windows(3).step_by(2).any(|it| {
        let order = number(&it[0]).zip(number(&it[2])).map(|(left, right)| left.cmp(&right));
        order.is_some_and(|order| !it[1].contains(['<', '=', '>'][(order as i8 + 1) as usize]))
    })
}

impl Reader<'_> {
    fn obey(
        &mut self,
        package: &mut Package,
        line: &Node,
        command: &str,
        rest: &str,
    ) -> Option<()> {
        match (command, first_word(rest)) {
            ("GEN", (name, "")) => {
                self.generator = self.generators.get(package, line, name).map(|_| name.to_owned())
            }
            ("VAL", (name, "")) => self.validate_with(package, line, name)?,
            ("GEN" | "VAL", (name, rest)) => {
                let (path, args) = first_word(rest);
                let args = line.split(package, args)?;
                let declared =
                    if command == "GEN" { &mut self.generators } else { &mut self.validators };
                declared.declare(package, line, name, path, &args)?;
            }
            ("SUBTASK", (number, name)) => {
                let (points, name) =
                    (points(package, line, number), String::from_iter(name.split_whitespace()));
                self.plan.open(package, line, Some(&*name).filter(|it| !it.is_empty()), points)?;
                self.generator.clone_from(&self.generators.default);
                self.constraints[1].clear();
                self.validate_with(package, line, &self.validators.default.clone()?)?;
            }
            ("STDEP", _) => {
                let last = self.plan.last(package, line)?;
                self.plan
                    .dependencies
                    .extend(rest.split_whitespace().map(|it| (last, line.clone(), it.to_owned())));
            }
            ("COPY", _) => {
                self.plan.last(package, line)?;
                self.plan.add(Input::Copied(line.locate(package, &package.root.clone(), rest)?));
            }
            ("RUN", (name, args)) => self.generate(package, line, name, args)?,
            ("CONSTRAINT", _) => {
                let own = constraint(rest).or_else(|| {
                    line.refuse(package, "write a constraint such as 1 <= $N <= 100")
                })?;
                self.constraints[usize::from(!self.plan.subtasks.is_empty())].push(own);
            }
            _ => line.refuse(
                package,
                "this is no command; write GEN, VAL, SUBTASK, STDEP, COPY, RUN or CONSTRAINT",
            )?,
        }
        Some(())
    }

    fn validate_with(&mut self, package: &mut Package, line: &Node, name: &str) -> Option<()> {
        let (last, (program, args)) =
            (self.plan.last(package, line)?, self.validators.get(package, line, name)?);
        let usual = ["INPUT", "ST_NUM"].map(String::from);
        let fill = |name: &String| match name.trim_start_matches('$') {
            "INPUT" => Some(VALIDATED_FILE.to_owned()),
            "ST_NUM" => Some(last.to_string()),
            "ST_NAME" => Some(self.plan.subtasks[last].name.clone()),
            _ => line.refuse(
                package,
                &format!(
                    "the validator can't be given {}; write $INPUT, $ST_NUM or $ST_NAME",
                    quoted(name)
                ),
            ),
        };
        let args = if args.is_empty() { &usual[..] } else { args }
            .iter()
            .map(fill)
            .collect::<Option<_>>()?;
        self.plan.validators.insert(last, (program.clone(), args));
        Some(())
    }

    fn generate(
        &mut self,
        package: &mut Package,
        line: &Node,
        name: &str,
        args: &str,
    ) -> Option<()> {
        self.plan.last(package, line)?;
        let ((program, names), args) =
            (self.generators.get(package, line, name)?, line.split(package, args)?);
        let value = |name: &str| args.get(names.iter().position(|it| it == name)?)?.parse().ok();
        if let Some(broken) = self.constraints.iter().flatten().find(|it| is_broken(it, value)) {
            return line.refuse(
                package,
                &format!(
                    "this breaks the constraint {}; correct either",
                    quoted(&broken.join(" "))
                ),
            );
        }
        self.plan.generate(program, args);
        Some(())
    }
}
