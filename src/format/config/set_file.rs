//! judge.toml.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::de::{DeValue, ValueDeserializer};

use super::keys::FileKind;
use super::reader::{Item, Reader, brief};
use super::settings::Settings;
use super::source::{Place, Source};
use crate::diagnostic::Diagnostic;
use crate::format::package::entries;
use crate::model::LanguageSpec;
use crate::text::{excerpt, nearest, suggest};

#[derive(Debug, Default)]
pub struct SetFile {
    /// Canonical.
    pub folder: PathBuf,
    pub path: PathBuf,
    /// The canonical folders to search.
    pub problems: Option<Vec<PathBuf>>,
    pub defaults: Settings,
    pub languages: BTreeMap<String, LanguageSpec>,
    pub grade: Vec<GradeSetting>,
    pub faults: Vec<Diagnostic>,
}

/// A key under `[grade]`. It stands for a flag, so the command line checks it.
#[derive(Debug, Clone)]
pub struct GradeSetting {
    pub key: String,
    /// As they would be typed. A table's are `name=value`.
    pub values: Vec<String>,
    pub place: Place,
}

fn typed(value: &DeValue) -> Option<String> {
    Some(match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => number.as_str().to_owned(),
        DeValue::Float(number) => number.as_str().to_owned(),
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Datetime(time) => time.to_string(),
        DeValue::Array(_) | DeValue::Table(_) => return None,
    })
}

fn grade_setting(reader: &mut Reader, item: &Item) -> Option<GradeSetting> {
    let values: Option<_> = match item.value.get_ref() {
        DeValue::Table(_) => {
            let pair = |it: &Item| Some(format!("{}={}", it.key, typed(it.value.get_ref())?));
            reader.table(item, "").iter().map(pair).collect()
        }
        _ => item.elements().iter().map(|it| typed(it.value.get_ref())).collect(),
    };
    let values =
        values.or_else(|| reader.bad_value(item, "write what would follow the flag, in quotes"))?;
    Some(GradeSetting {
        key: item.key.to_owned(),
        values,
        place: reader.place(item.key_span.clone()),
    })
}

impl SetFile {
    pub fn read(folder: &Path, path: &Path) -> Self {
        let mut file = Self { folder: folder.to_owned(), path: path.to_owned(), ..Self::default() };
        file.faults = match Source::read(path) {
            Ok(source) => {
                Reader::run(FileKind::Set, &source, |reader, items| file.fill(reader, items))
            }
            Err(faults) => faults,
        };
        file
    }

    fn fill(&mut self, reader: &mut Reader, items: &[Item]) {
        for item in items {
            match item.key {
                "problems" => self.problems = self.folders(reader, item),
                "defaults" => {
                    let items = reader.table(item, "time_limit = \"2s\"");
                    self.defaults.fill(reader, &items);
                }
                "languages" => {
                    let tables = reader.table(item, "cpp.extensions = [\"cpp\"]");
                    let named = |it: &Item| Some((it.key.to_owned(), language(reader, it)?));
                    self.languages = tables.iter().filter_map(named).collect();
                    self.defaults.languages = self.languages.keys().cloned().collect();
                }
                "grade" => {
                    let items = reader.table(item, "late = \"10%/day\"");
                    self.grade = items.iter().filter_map(|it| grade_setting(reader, it)).collect();
                }
                _ => reader.unknown(item),
            }
        }
    }

    fn folders(&self, reader: &mut Reader, item: &Item) -> Option<Vec<PathBuf>> {
        const EXAMPLE: &str = "write problems = [\"problems\"]";
        let DeValue::Array(names) = item.value.get_ref() else {
            return reader.wrong_type(item, "a list of folders", EXAMPLE);
        };
        if names.is_empty() {
            return reader.bad_value(item, "name a folder, or remove the key to search everywhere");
        }
        let mut folders = Vec::new();
        let present = entries(&self.folder).unwrap_or_default();
        for value in names.iter() {
            let Some(name) = value.get_ref().as_str() else {
                reader.fault(value.span(), "a folder's name must be text", EXAMPLE);
                continue;
            };
            let shown = brief(name);
            let path = fs::canonicalize(self.folder.join(name.replace('\\', "/")));
            match path.ok().filter(|path| path.is_dir()) {
                Some(path) if path.starts_with(&self.folder) => folders.push(path),
                Some(_) => {
                    let help = "move judge.toml to a folder that holds all the problems";
                    reader.fault(value.span(), &format!("`{shown}` lies outside the set"), help);
                }
                None => {
                    let known = present.iter().filter(|entry| entry.file_type.is_dir());
                    let help = match nearest(&shown, known.map(|entry| entry.name.as_str())) {
                        _ if name.contains('*') => "name a folder, not a pattern".to_owned(),
                        Some(meant) => format!("did you mean `{meant}`?"),
                        None => "create it, or take it off the list".to_owned(),
                    };
                    reader.fault(value.span(), &format!("there is no folder `{shown}`"), &help);
                }
            }
        }
        Some(folders)
    }
}

fn language(reader: &mut Reader, item: &Item) -> Option<LanguageSpec> {
    let name = brief(item.key);
    if !item.value.get_ref().is_table() {
        return reader.wrong_type(item, "a table", "start each language with [languages.NAME]");
    }
    let error = match LanguageSpec::deserialize(ValueDeserializer::from(item.value.clone())) {
        Ok(language) => return Some(language),
        Err(error) => error,
    };
    let span = error.span().unwrap_or(item.key_span.clone());
    // Serde names the unknown field and then the known ones, each in backticks.
    let mut quoted = error.message().split('`').skip(1).step_by(2);
    match quoted.next().map(brief).filter(|_| error.message().starts_with("unknown field")) {
        Some(key) => {
            let known: Vec<_> = quoted.collect();
            let meant = nearest(&key, known.iter().copied());
            let help = suggest(meant, format!("the keys here are {}", known.join(", ")));
            reader.fault(span, &format!("unknown key `{key}` in [languages.{name}]"), &help);
        }
        None => {
            let why = excerpt(error.message().replace("a sequence", "a list").as_bytes(), 200);
            reader.fault(span, &format!("bad value in [languages.{name}]"), &why);
        }
    }
    None
}
