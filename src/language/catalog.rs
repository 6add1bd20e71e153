//! The built-in languages, with the set's own on top.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use super::toolchain::{self, INTERPRETER, Installed, SCRIPTS, script_toolchain};
use crate::code::EntryPoint;
use crate::exec::Toolchain;
use crate::model::{Dialect, LanguageSpec, Syntax, Words};
use crate::store::Cache;
use crate::text::nearest;

pub const SANITIZERS: [&str; 3] =
    ["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

#[derive(Debug)]
pub struct Language {
    pub name: String,
    pub spec: LanguageSpec,
    /// The set's own table for it.
    pub own: Option<LanguageSpec>,
    installed: OnceLock<Result<Installed, String>>,
    cache: OnceLock<Arc<Cache>>,
}

impl Language {
    /// Looks for the toolchain on first use. The error says what to install.
    pub fn toolchain(&self) -> Result<&Installed, &String> {
        let find = || match self.cache.get() {
            Some(cache) => super::remembered::find(&self.name, &self.spec, cache),
            None => toolchain::find(&self.name, &self.spec),
        };
        self.installed.get_or_init(find).as_ref()
    }

    /// The same, with an error that names the language.
    pub fn installed(&self) -> Result<&Installed, String> {
        self.toolchain()
            .map_err(|why| format!("{} programs can't be judged here: {why}", self.name))
    }

    /// The same C or C++ with the address and undefined-behaviour sanitizers, which can't be static.
    pub fn sanitized(&self) -> Option<Self> {
        Some(Self {
            name: format!("sanitized {}", self.name),
            ..self.with_further_flags(&SANITIZERS)?
        })
    }

    /// Linked dynamically and with its symbols. `None` if its build takes no flags.
    pub fn with_further_flags(&self, added: &[&str]) -> Option<Self> {
        self.spec.build.as_ref().filter(|command| command.uses("flags"))?;
        let extended = |flags: &Words| {
            let kept =
                flags.0.iter().map(String::as_str).filter(|it| !["-static", "-s"].contains(it));
            Words(kept.chain(added.iter().copied()).map(String::from).collect())
        };
        let choices = self.spec.flags.clone().unwrap_or_else(|| vec![Words::default()]);
        let flags = Some(choices.iter().map(extended).collect());
        Some(self.variant(LanguageSpec { flags, ..self.spec.clone() }))
    }

    /// Built as before, and with these flags too.
    pub fn with_added_flags(&self, added: &[String]) -> Self {
        let mut choices = self.spec.flags.clone().unwrap_or_else(|| vec![Words::default()]);
        choices.iter_mut().for_each(|flags| flags.0.extend_from_slice(added));
        self.choosing_among(choices)
    }

    /// With these flags in place of its own.
    pub fn with_flags(&self, mut flags: Vec<String>) -> Self {
        // Optimising brings warnings of its own, which a course's -Werror would make errors.
        if self.spec.syntax == Some(Syntax::C) {
            flags.insert(0, "-O0".to_owned());
        }
        self.choosing_among(vec![Words(flags)])
    }

    fn choosing_among(&self, flags: Vec<Words>) -> Self {
        let mut spec = LanguageSpec { flags: Some(flags), ..self.spec.clone() };
        let command = spec.build.iter_mut().filter(|it| !it.0.is_empty() && !it.uses("flags"));
        command.for_each(|it| it.0.insert(1, "{flags}".to_owned()));
        self.variant(spec)
    }

    /// The same toolchain, used in another way.
    pub fn variant(&self, spec: LanguageSpec) -> Self {
        Self {
            name: self.name.clone(),
            spec,
            own: self.own.clone(),
            installed: self.toolchain().cloned().map_err(String::clone).into(),
            cache: OnceLock::new(),
        }
    }

    /// Whether the set has said how to build it, which no package overrules.
    pub fn has_own_build(&self) -> bool {
        self.own.as_ref().is_some_and(|own| own.flags.is_some() || own.build.is_some())
    }

    /// With the dialect's standard as its first choice. `None` if that changes nothing.
    pub fn in_dialect(&self, dialect: Dialect) -> Option<Self> {
        if self.has_own_build() {
            return None;
        }
        let first = match self.name.as_str() {
            "cpp" => {
                let standard = format!("-std=gnu++{}", dialect.cpp?);
                vec![format!("{standard} -static -s"), standard]
            }
            "rust" => vec![format!("--edition {}", dialect.rust_edition?)],
            _ => return None,
        };
        let first = first.iter().map(|it| Words(it.split(' ').map(String::from).collect()));
        let flags = Some(first.chain(self.spec.flags.iter().flatten().cloned()).collect());
        Some(self.variant(LanguageSpec { flags, ..self.spec.clone() }))
    }

    pub fn extensions(&self) -> &[String] {
        self.spec.extensions.as_deref().unwrap_or_default()
    }

    /// `.C` is C++, but `SUM.C` is how DOS and some students write `sum.c`.
    pub fn claims(&self, file: &str) -> bool {
        let Some((stem, extension)) = file.rsplit_once('.') else { return false };
        let is_cpp = extension == "C" && stem.chars().any(char::is_lowercase);
        let extension = if is_cpp { extension.to_owned() } else { extension.to_lowercase() };
        self.extensions().contains(&extension)
    }

    /// Every Python reads `.py` files, though only one claims them.
    pub(super) fn reads(&self, file: &str, catalog: &Catalog) -> bool {
        let is_python = |it: &Self| it.spec.syntax == Some(Syntax::Python);
        self.claims(file)
            || (is_python(self) && catalog.of_file(file).is_some_and(|it| it.name == "python"))
    }

    /// What a problem that allows or provides for a language calls this one.
    pub fn family(&self) -> &str {
        if self.name == "pypy" { "python" } else { &self.name }
    }

    /// Whether, among the sources of another language, its files are likely a tool's or a test script.
    pub fn is_often_auxiliary(&self) -> bool {
        self.name == "shell"
            || (self.own.is_none()
                && ["d", "lua", "perl", "php", "ruby", "typescript"].contains(&&*self.name))
    }

    pub fn entry_point(&self) -> EntryPoint<'_> {
        EntryPoint::of(self.family(), &self.spec)
    }

    pub(super) fn runs_jar(&self) -> bool {
        self.spec.run.iter().flat_map(|run| &run.0).any(|word| word == "-jar")
    }
}

#[derive(Debug, Clone)]
pub struct Catalog {
    /// The set's own come first, so that they win an extension.
    languages: Vec<Arc<Language>>,
}

static BUILTIN: LazyLock<BTreeMap<String, LanguageSpec>> = LazyLock::new(builtin);

static FURTHER: LazyLock<BTreeMap<String, LanguageSpec>> = LazyLock::new(|| {
    toml::from_str(include_str!("further.toml")).expect("the built-in languages are valid")
});

fn builtin() -> BTreeMap<String, LanguageSpec> {
    let mut all: BTreeMap<String, LanguageSpec> =
        toml::from_str(include_str!("builtin.toml")).expect("the built-in languages are valid");
    // Other Pythons differ only in their program.
    for (name, program, extension) in [("pypy", "pypy3", "pypy"), ("python2", "python2", "py2")] {
        let mut spec = all["python"].clone();
        for command in [&mut spec.build, &mut spec.run, &mut spec.jury_run].into_iter().flatten() {
            command.0[0] = if name == "python2" { "python2|pypy" } else { program }.to_owned();
        }
        for command in [&mut spec.build, &mut spec.locate].into_iter().flatten() {
            command.0.iter_mut().filter(|word| *word == "-I").for_each(|word| *word = "-E".into());
        }
        spec.aliases = Some(vec![program.to_owned()]);
        spec.interpreters = Some(vec![program.to_owned()]);
        spec.extensions = Some(vec![extension.to_owned()]);
        spec.install = Some(program.to_owned());
        // PyPy sizes its heap by the processor's cache and the machine's memory.
        let collector = [("PYPY_GC_NURSERY", "2MB"), ("PYPY_GC_MAX_DELTA", "{first_heap_mib}MB")];
        spec.env
            .get_or_insert_default()
            .extend(collector.map(|(name, value)| (name.into(), value.into())));
        all.insert(name.to_owned(), spec);
    }
    all.extend(FURTHER.clone());
    all
}

/// Whether it is one of the built-in languages that a set's own definition replaces.
pub fn is_further(name: &str) -> bool {
    FURTHER.contains_key(name)
}

pub fn builtin_names() -> Vec<String> {
    BUILTIN.keys().cloned().collect()
}

/// The built-in language of this name or alias.
pub fn language_called(name: &str) -> Result<String, String> {
    Ok(Catalog::new(&BTreeMap::new())?.named(name)?.name.clone())
}

impl Catalog {
    /// The error names the table that is at fault.
    pub fn new(own: &BTreeMap<String, LanguageSpec>) -> Result<Self, String> {
        let mut builtin = BUILTIN.clone();
        let mut languages = Vec::new();
        for (name, spec) in own {
            let base =
                builtin.remove(name).map(|base| match spec.run.is_some() && is_further(name) {
                    true => names_only(base),
                    false => without_what_is_replaced(base, spec),
                });
            let mut spec = spec.clone().over(base.unwrap_or_default());
            for extension in spec.extensions.iter_mut().flatten() {
                *extension = extension.trim_start_matches('.').to_owned();
            }
            super::recipe::check(&spec).map_err(|fault| format!("[languages.{name}] {fault}"))?;
            languages.push((name.clone(), spec));
        }
        let language = |(name, spec): (String, _)| {
            let (installed, cache) = Default::default();
            Arc::new(Language { own: own.get(&name).cloned(), name, spec, installed, cache })
        };
        Ok(Self { languages: languages.into_iter().chain(builtin).map(language).collect() })
    }

    pub fn remember_in(&self, cache: &Arc<Cache>) {
        for language in self.all() {
            let _ = language.cache.set(Arc::clone(cache));
        }
    }

    pub fn all(&self) -> &[Arc<Language>] {
        &self.languages
    }

    pub fn named(&self, name: &str) -> Result<&Arc<Language>, String> {
        let is_it = |other: &String| other.eq_ignore_ascii_case(name);
        let by_alias = || self.all().iter().find(|it| it.spec.aliases.iter().flatten().any(is_it));
        self.all().iter().find(|it| is_it(&it.name)).or_else(by_alias).ok_or_else(|| {
            let names: Vec<&str> = self.all().iter().map(|it| it.name.as_str()).collect();
            match nearest(name, names.iter().copied()) {
                Some(meant) => format!("there is no language `{name}`; did you mean `{meant}`?"),
                None => format!("there is no language `{name}`; there are {}", names.join(", ")),
            }
        })
    }

    /// Whether `written` is that language's name or an alias of it.
    pub fn means(&self, written: &str, language: &str) -> bool {
        self.named(written).map_or(written, |it| &it.name).eq_ignore_ascii_case(language)
    }

    /// Whether the set has its own terms for Python, which no package overrules.
    pub fn defines_python(&self) -> bool {
        self.named("python").is_ok_and(|python| python.own.is_some())
    }

    pub fn of_file(&self, name: &str) -> Option<&Arc<Language>> {
        self.all().iter().find(|language| language.claims(name))
    }

    /// By the program in a `#!` line, which may carry a version: `python3.11`.
    pub fn of_interpreter(&self, program: &str) -> Option<&Arc<Language>> {
        let major = program.split('.').next().unwrap_or(program);
        self.all().iter().find(|it| it.spec.interpreters.iter().flatten().any(|it| it == major))
    }

    /// This machine's toolchain of the name that another machine gave its own.
    pub fn toolchain(&self, name: &str) -> Result<Arc<Toolchain>, String> {
        match name.strip_prefix(INTERPRETER) {
            Some(interpreter) => script_toolchain(interpreter),
            None if let Some(tools) = name.strip_prefix(SCRIPTS) => {
                Ok(self.scripts_toolchain(tools))
            }
            None => Ok(Arc::clone(&self.named(name)?.installed()?.toolchain)),
        }
    }

    /// Python, the C and C++ compilers and the other tools that `script` names, as far as they
    /// are installed.
    pub fn scripts_toolchain(&self, script: &str) -> Arc<Toolchain> {
        const FURTHER: [(&str, &str); 4] =
            [("rustc", "rust"), ("java", "java"), ("go", "go"), ("node", "javascript")];
        let is_named = |it: &&(&str, &str)| {
            script.split(|it: char| !it.is_alphanumeric()).any(|word| word == it.0)
        };
        let (tools, further): (Vec<_>, Vec<_>) = FURTHER.iter().filter(is_named).copied().unzip();
        let languages = ["python", "c", "cpp"]
            .into_iter()
            .chain(further)
            .filter_map(|name| self.named(name).ok());
        let found = languages.filter_map(|it| it.installed().ok());
        let name = [&[SCRIPTS], &tools[..]].concat().join(" ");
        toolchain::for_scripts(name, &Vec::from_iter(found.map(|it| &*it.toolchain)))
    }

    /// The toolchains that have been looked for and found.
    pub fn in_use(&self) -> impl Iterator<Item = (&str, &Installed)> {
        self.all().iter().filter_map(|it| Some((&*it.name, it.installed.get()?.as_ref().ok()?)))
    }
}

/// A set may have defined the language, with other tools, before it was built in.
fn names_only(LanguageSpec { aliases, extensions, .. }: LanguageSpec) -> LanguageSpec {
    LanguageSpec { aliases, extensions, ..LanguageSpec::default() }
}

/// With a `run` of the set's own, the built-in commands must not go on using another interpreter.
fn without_what_is_replaced(mut base: LanguageSpec, own: &LanguageSpec) -> LanguageSpec {
    let program = |command: &Option<Words>| command.as_ref()?.0.first().cloned();
    if let (Some(old), Some(new)) = (program(&base.run), program(&own.run)) {
        for command in [&mut base.build, &mut base.jury_run].into_iter().flatten() {
            let tool = command.0.iter_mut().take(1).filter(|it| **it == old);
            tool.for_each(|it| it.clone_from(&new));
        }
    }
    base
}
