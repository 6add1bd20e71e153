//! Typed values out of config files. Each fault is reported at its place, and gives `None`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use strsim::damerau_levenshtein;

use crate::format::error::listing;
use crate::format::package::Package;
use crate::format::yaml::{self, Node, Value};
use crate::model::{Code, Level};
use crate::text::{excerpt, nearest, read_lines, suggest};
use crate::units::{MIB, parse_duration, parse_size};

const LARGEST: u64 = 4 * MIB;

pub type Constants = BTreeMap<String, String>;

pub fn text_of(package: &mut Package, path: &Path) -> Option<String> {
    let unreadable = |error| format!("can't read this file: {error}");
    let text = read_lines(path, LARGEST).map_err(unreadable);
    let text = text.map_err(|why| package.error(Code::BadConfig, path, why)).ok()?;
    // Web pages indent with no-break spaces.
    Some(text.replace(['\u{a0}', '\u{202f}'], " "))
}

/// A YAML file that holds a map, unless it is empty or at fault.
pub fn read_map(package: &mut Package, path: &Path, constants: &Constants) -> Option<Node> {
    let text = substitute(&text_of(package, path)?, constants);
    let Some(text) = text else {
        let message = "its constants make this file too large; shorten them";
        package.error(Code::BadConfig, path, message);
        return None;
    };
    let root = yaml::parse(path, &text)
        .map_err(|fault| package.report(Level::Error, Code::BadConfig, fault))
        .ok()??;
    root.map(package).is_some().then_some(root)
}

pub fn substitute(text: &str, constants: &Constants) -> Option<String> {
    let mut pieces = text.split("{{");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once("}}").and_then(|(name, rest)| Some((constants.get(name)?, rest))) {
            Some((value, rest)) => result.extend([value, rest]),
            None => result.extend(["{{", piece]),
        }
        if result.len() as u64 > 2 * LARGEST {
            return None;
        }
    }
    Some(result)
}

pub fn is_plain_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && name.len() < 200 && !name.contains(['/', '\0', '\n'])
}

pub fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text.as_bytes(), 60))
}

/// As Python's `shlex.split`, for which `#` begins no comment.
pub fn shell_words(text: &str) -> Option<Vec<String>> {
    let words = shlex::split(&text.replace('#', "\0")).filter(|_| !text.contains('\0'))?;
    Some(words.iter().map(|word| word.replace('\0', "#")).collect())
}

impl Node {
    /// Reports a feature that the judge lacks.
    pub fn unsupported<T>(&self, package: &mut Package, what: &str) -> Option<T> {
        let message = format!(
            "{what} is not supported, and it could change results; remove it, or add a problem.toml to say how to judge"
        );
        self.report(package, Level::Error, Code::Unsupported, &message);
        None
    }

    pub fn required(&self, package: &mut Package, key: &str) -> Option<&Node> {
        self.get(key).or_else(|| self.refuse(package, &format!("`{key}` is missing here; add it")))
    }

    /// `text` is this value or a part of it.
    pub fn split(&self, package: &mut Package, text: &str) -> Option<Vec<String>> {
        shell_words(text)
            .or_else(|| self.refuse(package, "close every quote in the arguments, and use no NUL"))
    }

    /// The file or folder that `name`, a part of this value, leads to from `folder`.
    pub fn locate(&self, package: &mut Package, folder: &Path, name: &str) -> Option<PathBuf> {
        let path = folder.join(name);
        if name.is_empty() || !path.exists() {
            let message = format!(
                "there is no {}; add it, or correct the name",
                quoted(&package.relative(&path))
            );
            self.report(package, Level::Error, Code::MissingSource, &message);
            return None;
        }
        package.holds(&path).then_some(path)
    }

    pub fn file_in(&self, package: &mut Package, folder: &Path) -> Option<PathBuf> {
        let name = self.text(package)?;
        self.locate(package, folder, name)
    }

    /// With no folder in it.
    pub fn file_name(&self, package: &mut Package) -> Option<&str> {
        let name = Some(self.text(package)?).filter(|it| is_plain_name(it));
        name.or_else(|| self.refuse(package, "write a name with no folder in it"))
    }

    pub fn whole(&self, package: &mut Package, least: usize, most: usize) -> Option<usize> {
        let number = self.text(package)?.parse().ok().filter(|it| (least..=most).contains(it));
        number.or_else(|| {
            self.refuse(package, &format!("write a whole number from {least} to {most}"))
        })
    }

    /// A bare number is in seconds.
    pub fn duration(&self, package: &mut Package) -> Option<Duration> {
        let parsed = parse_duration(self.text(package)?);
        parsed.map_err(|error| self.refuse::<()>(package, &error.to_string())).ok()
    }

    /// A bare number is in MiB.
    pub fn size(&self, package: &mut Package) -> Option<u64> {
        let parsed = parse_size(self.text(package)?);
        parsed.map_err(|error| self.refuse::<()>(package, &error.to_string())).ok()
    }

    pub fn report(&self, package: &mut Package, level: Level, code: Code, message: &str) {
        package.report_with(level, code, || self.diagnostic(message));
    }

    pub fn refuse<T>(&self, package: &mut Package, message: &str) -> Option<T> {
        self.report(package, Level::Error, Code::BadConfig, message);
        None
    }

    pub fn text(&self, package: &mut Package) -> Option<&str> {
        match self.value {
            Value::Text(_) => Some(self.as_str()),
            _ => self.refuse(package, "write a single value here, in quotes if it holds [ or {"),
        }
    }

    pub fn map(&self, package: &mut Package) -> Option<&[(Node, Node)]> {
        match &self.value {
            Value::Map(pairs) => Some(pairs),
            Value::Null => Some(&[]),
            _ => {
                self.refuse(package, "write `key: value` lines here, with a space after the colon")
            }
        }
    }

    /// A list's items as they stand, or a scalar's words.
    pub fn words(&self, package: &mut Package) -> Vec<String> {
        match &self.value {
            Value::Null => Vec::new(),
            Value::Text(text) => text.split_whitespace().map(str::to_owned).collect(),
            Value::List(items) => {
                let word = |item: &Node| match &item.value {
                    Value::Text(text) => Some(text.to_string()),
                    _ => item.refuse(package, "write a single value here, in quotes"),
                };
                items.iter().filter_map(word).collect()
            }
            Value::Map(_) => self.refuse(package, "write a list here: [a, b]").unwrap_or_default(),
        }
    }

    /// A finite number that is at least `least`.
    pub fn number(&self, package: &mut Package, least: f64) -> Option<f64> {
        match self.text(package)?.parse::<f64>().ok().filter(|it| it.is_finite()) {
            Some(number) if number >= least => Some(number),
            Some(_) => self.refuse(package, &format!("this is too small; write {least} or more")),
            None => self.refuse(package, "this is not a number; write it as 2 or 1.5"),
        }
    }

    pub fn choice<T: Copy>(&self, package: &mut Package, choices: &[(&str, T)]) -> Option<T> {
        let word = self.text(package)?;
        self.pick(package, word, choices)
    }

    /// What `word`, a part of this value, stands for.
    pub fn pick<T: Copy>(
        &self,
        package: &mut Package,
        word: &str,
        choices: &[(&str, T)],
    ) -> Option<T> {
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        found.map(|(_, value)| *value).or_else(|| {
            let known = listing(choices.iter().map(|(name, _)| name), "or");
            self.refuse(package, &format!("{} means nothing here; write {known}", quoted(word)))
        })
    }

    pub fn flag(&self, package: &mut Package) -> Option<bool> {
        self.choice(package, &[("true", true), ("false", false), ("yes", true), ("no", false)])
    }

    /// For a file with more keys than can be listed: only a slip in one that `decides` is reported.
    pub fn check_slips(&self, package: &mut Package, decides: &[&str]) {
        for (key, _) in
            self.pairs().iter().filter(|it| !decides.contains(&&*it.0.as_str().to_lowercase()))
        {
            let name = excerpt(key.as_str().as_bytes(), 60);
            if let Some(meant) =
                decides.iter().find(|it| damerau_levenshtein(it, &name) <= (it.len() / 5).min(2))
            {
                key.report(
                    package,
                    Level::Error,
                    Code::UnknownKey,
                    &format!("`{name}` is no key here; did you mean `{meant}`?"),
                );
            }
        }
    }

    /// A slip in a key that `decides` verdicts is an error, and any other unknown key a warning.
    pub fn check_keys(&self, package: &mut Package, decides: &[&str], describes: &[&str]) {
        let mut seen = HashSet::new();
        for (key, _) in self.map(package).unwrap_or_default() {
            let name = key.as_str().to_lowercase();
            let known = || decides.iter().chain(describes).copied();
            if !seen.insert(name.clone()) {
                let message = format!("{} is given twice, and the last counts", quoted(&name));
                key.report(package, Level::Warning, Code::RepeatedKey, &(message + "; keep one"));
            }
            if known().any(|it| it == name) {
                continue;
            }
            let name = excerpt(name.as_bytes(), 60);
            let slip = decides.iter().find(|it| damerau_levenshtein(it, &name) <= it.len() / 4);
            let slip = slip.filter(|it| damerau_levenshtein(it, &name) <= 2).copied();
            let help = suggest(slip.or_else(|| nearest(&name, known())), "remove it");
            let level = if slip.is_some() { Level::Error } else { Level::Warning };
            let message = format!("`{name}` is no key here; {help}");
            key.report(package, level, Code::UnknownKey, &message);
        }
    }
}
