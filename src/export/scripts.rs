//! The commands that build and start one of the jury's programs on another machine.

use super::draft::{Material, Result, refuse};
use super::save::Tree;
use super::sources::{self, family, is_c};
use crate::judge::Purpose;
use crate::language::{Blanks, Form, Source};
use crate::model::{Program, Words};
use crate::store::Blob;
use crate::text::shell_word;
use crate::units::GIB;

/// Stands for the folder that the program was built in.
pub const HERE: &str = "{here}";
/// The oldest comes first, since older copies of testlib go wrong under later ones.
const CPP_STANDARDS: [&str; 3] = ["-std=gnu++17", "-std=gnu++20", "-std=gnu++2b -include cstdint"];

/// One of the jury's programs, ready to be copied.
#[derive(Clone)]
pub struct Portable {
    pub name: String,
    pub source: Source,
    /// For a C or C++ compiler.
    pub flags: Vec<String>,
    class: String,
}

impl Portable {
    pub fn of(material: &Material, program: &Program) -> Result<Self> {
        let source = sources::tidied(sources::read(material, program, Purpose::Jury)?);
        let defines = program.dialect.unwrap_or(material.problem.dialect).defines.iter();
        let text = sources::own_text(&source);
        let used = defines.filter(|it| text.contains(**it)).map(|it| format!("-D{it}"));
        let flags = used.chain(program.flags.clone()).collect();
        let run = source.language().and_then(|it| it.spec.run.as_ref());
        let class = match run.filter(|it| it.uses("class")) {
            None => String::new(),
            Some(_) => {
                match material.judge.build(material.problem, program, Purpose::Jury).result {
                    Ok(built) => built.class,
                    Err(_) => return refuse(format!("{} does not build; mend it", program.name)),
                }
            }
        };
        Ok(Self { name: program.name.clone(), source, flags, class })
    }

    /// Whether any judge can tell how to build it from its files alone.
    pub fn needs_no_script(&self) -> bool {
        let is_lone = self.source.files.len() == 1 && self.source.language().is_some();
        (matches!(self.source.form, Form::Scripts) && self.source.files.contains_key("build"))
            || (self.flags.is_empty() && (is_lone || is_c(&self.source)))
    }

    /// A shell command. `linking` is for a compiler that makes the file `binary`.
    pub fn build(&self, binary: &str, linking: &str) -> String {
        let Source { sources, main, form, files, .. } = &self.source;
        let inputs = format!("{} {linking} -o {binary}", words(self.flags.iter().chain(sources)));
        match (family(&self.source), form) {
            ("c", _) => format!("gcc -O2 -std=gnu17 -I. {inputs} -lm -pthread"),
            ("cpp", _) => {
                let under = |standard| format!("g++ -O2 {standard} -I. {inputs} -pthread");
                CPP_STANDARDS.map(under).join(" ||\n    ")
            }
            ("rust", _) => {
                let fixed =
                    if linking.contains("-static") { " -C target-feature=+crt-static" } else { "" };
                let main = shell_word(main);
                format!(
                    "rustc -O -C strip=symbols{fixed} --edition 2021 --crate-name main {main} -o {binary}"
                )
            }
            (_, Form::Scripts) if files.contains_key("build") => {
                "chmod +x build && ./build && chmod +x run".into()
            }
            (family, Form::Language(language)) if family != "python" => {
                let flags = language.spec.flags.iter().flatten().last().map_or(&[][..], |it| &it.0);
                let command = language.spec.build.as_ref().map(|it| self.fill(it, ".", flags));
                let folder = command.iter().flatten().any(|it| it == "classes");
                let command =
                    command.filter(|it| !it.is_empty()).map_or(":".to_owned(), |it| words(&it));
                format!("{}{command}", if folder { "mkdir -p classes && " } else { "" })
            }
            _ => format!("chmod +x {}", shell_word(main)),
        }
    }

    /// With `folder` for where it lies.
    pub fn command(&self, binary: &str, folder: &str) -> Vec<String> {
        match &self.source.form {
            _ if is_c(&self.source) || family(&self.source) == "rust" => {
                vec![format!("{folder}/{binary}")]
            }
            Form::Language(_) if family(&self.source) == "python" => {
                ["python3", "-B", &format!("{folder}/{}", self.source.main)]
                    .map(String::from)
                    .to_vec()
            }
            Form::Language(language) => {
                language.spec.run.as_ref().map(|it| self.fill(it, folder, &[])).unwrap_or_default()
            }
            _ => vec![format!("{folder}/{}", self.source.main)],
        }
    }

    fn fill(&self, command: &Words, dir: &str, flags: &[String]) -> Vec<String> {
        let Source { sources, main, .. } = &self.source;
        let blanks = Blanks { dir, sources, main, class: &self.class, flags, memory: GIB };
        let mut words = blanks.fill(command);
        // Of several tools that would do, the usual one.
        words.iter_mut().take(1).for_each(|it| it.truncate(it.find('|').unwrap_or(it.len())));
        words
    }

    /// How a line of its standard error starts after an uncaught error.
    pub fn crash_sign(&self) -> &str {
        let declared = self.source.language().and_then(|it| it.spec.crash.as_ref()?.first());
        let python =
            (family(&self.source) == "python").then_some("Traceback (most recent call last)");
        declared.map(String::as_str).or(python).unwrap_or_default()
    }

    /// A folder with the scripts `build` and `run`.
    pub fn with_scripts(&self, linking: &str) -> Tree {
        let mut tree = sources::tree(&self.source);
        if matches!(self.source.form, Form::Scripts) {
            if !self.source.files.contains_key("build") {
                tree.add_program("build", script(&["chmod +x run".to_owned()]));
            }
            return tree;
        }
        tree.add_program("build", script(&[self.build("run", linking)]));
        let command = self.command("run", HERE);
        if command != [format!("{HERE}/run")] {
            tree.add_program("run", starter(&[format!("exec {} \"$@\"", line(&command))]));
        }
        tree
    }
}

pub fn words<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> String {
    Vec::from_iter(words.into_iter().map(|it| shell_word(it.as_ref()))).join(" ")
}

/// For a script that [`starter`] made.
pub fn line(command: &[String]) -> String {
    let quoted = |part: &str| if part.is_empty() { String::new() } else { shell_word(part) };
    let word = |word: &String| match word.split_once(HERE) {
        Some((before, after)) => format!("{}\"$here\"{}", quoted(before), quoted(after)),
        None => shell_word(word),
    };
    Vec::from_iter(command.iter().map(word)).join(" ")
}

pub fn script(lines: &[String]) -> Blob {
    Blob::from_bytes(format!("#!/bin/sh\nset -e\n{}\n", lines.join("\n")))
}

/// A script that knows its own folder.
pub fn starter(lines: &[String]) -> Blob {
    script(&[&["here=$(cd \"$(dirname \"$0\")\" && pwd)".to_owned()], lines].concat())
}

/// Several programs in one folder, each in a folder of its own only where their files would clash.
#[derive(Default)]
pub struct Workshop {
    pub tree: Tree,
    pub build: Vec<String>,
}

impl Workshop {
    /// Gives the command that starts it.
    pub fn add(&mut self, program: &Portable, linking: &str) -> Vec<String> {
        let binary = format!("program{}", self.build.len() + 1);
        let mut program = program.clone();
        if let Some(extension) =
            program.source.main.strip_prefix("main").filter(|_| program.source.files.len() == 1)
        {
            program
                .source
                .rename(&program.source.main.clone(), &format!("{binary}_source{extension}"));
        }
        let clashes = |(name, file): (&String, &Blob)| {
            ["build", "run", "adapter.c"].contains(&name.as_str())
                || self
                    .tree
                    .files()
                    .any(|it| it.0 == name && !it.1.same_content(file).unwrap_or(false))
        };
        let is_built = program.source.language().is_some_and(|it| it.spec.build.is_some());
        let names_outputs =
            is_c(&program.source) || ["rust", "python"].contains(&family(&program.source));
        let shares_outputs = !self.build.is_empty() && is_built && !names_outputs;
        let (tree, build) = (sources::tree(&program.source), program.build(&binary, linking));
        if shares_outputs || program.source.files.iter().any(clashes) {
            self.tree.graft(&format!("{binary}.d/"), tree);
            self.build.push(format!("(cd {binary}.d && {{ {build}; }})"));
            return program.command(&binary, &format!("{HERE}/{binary}.d"));
        }
        self.tree.graft("", tree);
        self.build.push(build);
        program.command(&binary, HERE)
    }

    pub fn finish(mut self) -> Tree {
        self.tree.add_program("build", script(&self.build));
        self.tree
    }
}
