//! The tests of the judged testset, and how the generated ones are made.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use roxmltree::Node;

use super::jury::{checker_takes_options, validator_args};
use super::manifest::Manifest;
use super::paths::Pattern;
use super::sources::program;
use super::xml::{attribute, below, child, content};
use crate::format::manifests::MOST_TESTS;
use crate::model::{Code, Level, Problem, Program, Recipe, Test, TestSetup, Yield};

/// What problem.xml says of a test's scoring.
pub struct Listed<'a> {
    pub group: Option<&'a str>,
    pub points: Option<f64>,
}

/// Loads the tests, and gives one [`Listed`] for each. `None` after an error.
pub fn load<'a>(
    manifest: &mut Manifest,
    top: Node<'a, 'a>,
    testset: Node<'a, 'a>,
    files: Vec<(String, PathBuf)>,
    problem: &mut Problem,
) -> Option<Vec<Listed<'a>>> {
    let inputs = Pattern::read(manifest, testset, "input-path-pattern");
    let answers = Pattern::read(manifest, testset, "answer-path-pattern");
    let (nodes, inputs, answers) = (elements(manifest, testset)?, inputs?, answers?);
    let mut generators = Generators::new(top);
    let (mut setups, takes_options) = (HashMap::new(), checker_takes_options(problem));
    let mut listed = Vec::new();
    for (node, number) in nodes.into_iter().zip(1..) {
        let (input, answer) = (inputs.locate(manifest, number)?, answers.locate(manifest, number)?);
        if input == answer {
            manifest.fault(testset, "inputs and answers have the same pattern; change one");
            return None;
        }
        let recipe = match attribute(node, "method").unwrap_or("manual") {
            "generated" => generators.recipe(manifest, node, &input, &mut problem.generators),
            "manual" if input.exists() => None,
            "manual" => {
                let message =
                    format!("test {number} is not generated, so it can't be made; restore it");
                manifest.package.error(Code::MissingInput, &input, message);
                None
            }
            _ => {
                manifest.fault(node, "`method` must be manual or generated");
                None
            }
        };
        let group = attribute(node, "group");
        let setup = setups.entry(group).or_insert_with(|| {
            let args = validator_args(attribute(testset, "name"), group);
            Arc::new(TestSetup {
                checker_options: if takes_options { args.clone() } else { Vec::new() },
                validator_args: vec![args; problem.validators.len()],
                files: files.clone(),
                ..TestSetup::default()
            })
        });
        problem.tests.push(Test {
            name: inputs.label(number),
            sample: manifest.flag(node, "sample"),
            input,
            recipe: recipe.map(Box::new),
            answer,
            setup: Arc::clone(setup),
            ..Test::default()
        });
        listed.push(Listed { group, points: manifest.points(node) });
    }
    Some(listed)
}

/// One element for each test. A testset that only counts its tests stands in for each of them.
fn elements<'a>(manifest: &mut Manifest, testset: Node<'a, 'a>) -> Option<Vec<Node<'a, 'a>>> {
    let mut nodes = below(testset, "tests/test");
    if let Some(counter) = manifest.optional(testset, "test-count") {
        match content(counter).parse::<usize>() {
            Ok(count) if child(testset, "tests").is_none() => {
                nodes = vec![testset; count.min(MOST_TESTS + 1)];
            }
            Ok(count) if count == nodes.len() => {}
            _ => {
                let message = format!("<tests> lists {}; make <test-count> agree", nodes.len());
                manifest.fault(counter, message);
                return None;
            }
        }
    }
    let (code, message) = match nodes.len() {
        0 => (Code::NoTests, "this testset has no tests; add some".to_owned()),
        1..=MOST_TESTS => return Some(nodes),
        _ => (Code::TooLarge, format!("there are more than {MOST_TESTS} tests; split the problem")),
    };
    manifest.report(Level::Error, code, testset, message);
    None
}

struct Generators<'a> {
    /// By its source's name in lower case, with and without the extension.
    executables: HashMap<String, Node<'a, 'a>>,
    /// By name and by how much its absence matters: its index, if it can be built.
    loaded: HashMap<(String, bool), Option<usize>>,
}

impl<'a> Generators<'a> {
    fn new(top: Node<'a, 'a>) -> Self {
        let mut executables = HashMap::new();
        for executable in below(top, "files/executables/executable") {
            let path = child(executable, "source").and_then(|it| attribute(it, "path"));
            let name = base_name(path.unwrap_or_default());
            let stem = name.rsplit_once('.').map_or(&*name, |it| it.0).to_owned();
            executables.entry(stem).or_insert(executable);
            executables.insert(name, executable);
        }
        Self { executables, loaded: HashMap::new() }
    }

    fn recipe(
        &mut self,
        manifest: &mut Manifest,
        test: Node,
        input: &Path,
        programs: &mut Vec<Program>,
    ) -> Option<Recipe> {
        // In a full package the command is only a note of where the input came from.
        let is_needed = !input.exists();
        let level = if is_needed { Level::Error } else { Level::Note };
        let words = attribute(test, "cmd").and_then(split_command).unwrap_or_default();
        let Some((name, args)) = words.split_first() else {
            let message = "a generated test needs a `cmd`, with its quotes in pairs";
            manifest.report(level, Code::BadConfig, test, message);
            return None;
        };
        let name = base_name(name).trim_end_matches(".exe").to_owned();
        let generator = *self.loaded.entry((name.clone(), is_needed)).or_insert_with(|| {
            let Some(&executable) = self.executables.get(&name) else {
                let message = format!("the generator `{name}` is not among <executables>; add it");
                manifest.report(level, Code::MissingSource, test, message);
                return None;
            };
            let program = program(manifest, executable, level)?;
            programs.iter().position(|it| *it == program).or_else(|| {
                programs.push(program);
                Some(programs.len() - 1)
            })
        });
        let file = match attribute(test, "from-file") {
            Some(file) => Some(manifest.inside(test, file)?.join("/")),
            None => None,
        };
        Some(Recipe {
            generator: generator?,
            args: args.to_vec(),
            yields: file.map_or(Yield::Printed, Yield::File),
            ..Recipe::default()
        })
    }
}

fn base_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase()
}

/// As on Windows, where the tests were first made: only double quotes join words. The words seed
/// the generator, so a shell's reading of `'`, `\` or `#` would make other tests.
fn split_command(command: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    for symbol in command.chars() {
        match symbol {
            '"' => {
                is_quoted = !is_quoted;
                word.get_or_insert_default();
            }
            _ if symbol.is_ascii_whitespace() && !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(symbol),
        }
    }
    words.extend(word);
    (!is_quoted).then_some(words)
}
