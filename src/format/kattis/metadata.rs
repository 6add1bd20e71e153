//! What problem.yaml says of the kind of problem.

use std::collections::BTreeMap;

use crate::format::package::{Entry, Kind, Package};
use crate::format::values::{Constants, quoted, read_map};
use crate::format::yaml::{Node, Value};
use crate::model::{Code, Level};

const DECIDES: [&str; 10] = [
    "problem_format_version",
    "type",
    "limits",
    "validation",
    "validator_flags",
    "grading",
    "scoring",
    "languages",
    "constants",
    "allow_file_writing",
];
const DESCRIBES: [&str; 11] = [
    "name",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "keywords",
];
/// Keys of `grading` that early packages have in place of a testdata.yaml.
const OLD_GRADING: [&str; 4] = ["accept_score", "reject_score", "range", "on_reject"];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Version {
    #[default]
    Legacy,
    /// It mixes the other two, so the files that are present decide.
    Draft,
    Current,
}

#[derive(Debug, Default)]
pub struct Metadata {
    file: Option<Node>,
    pub version: Version,
    pub scoring: bool,
    pub interactive: bool,
    pub multi_pass: bool,
    pub submit_answer: bool,
    /// `validation: custom`.
    pub custom: bool,
    /// The validator must give a score.
    pub custom_score: bool,
    pub minimizes: bool,
    pub constants: Constants,
}

type Switch = fn(&mut Metadata);

impl Metadata {
    pub fn read(package: &mut Package, entries: &[Entry]) -> Self {
        for entry in entries.iter().filter(|it| is_misnamed(&it.name)) {
            let message = "this file is not read; rename it to problem.yaml, or remove it";
            package.error(Code::BadFile, &entry.path, message);
        }
        let path = package.named(entries, "problem.yaml", Kind::File);
        let Some(file) = path.and_then(|path| read_map(package, &path, &Constants::new())) else {
            return Self::default();
        };
        file.check_keys(package, &DECIDES, &DESCRIBES);
        let mut metadata = Self::default();
        if let Some(node) = file.get("problem_format_version") {
            metadata.version = version(package, node).unwrap_or(Version::Draft);
        }
        let types: [(&str, Switch); 5] = [
            ("pass-fail", |_| {}),
            ("scoring", |it| it.scoring = true),
            ("interactive", |it| it.interactive = true),
            ("multi-pass", |it| it.multi_pass = true),
            ("submit-answer", |it| it.submit_answer = true),
        ];
        let validations: [(&str, Switch); 5] = [
            ("default", |_| {}),
            ("custom", |it| it.custom = true),
            ("score", |it| it.custom_score = true),
            ("interactive", |it| it.interactive = true),
            ("multi-pass", |it| it.multi_pass = true),
        ];
        for (key, choices) in [("type", types), ("validation", validations)] {
            let Some(node) = file.get(key) else { continue };
            let words = node.words(package);
            for word in &words {
                node.pick(package, word, &choices).inspect(|switch| switch(&mut metadata));
            }
            let has = |word: &str| words.iter().any(|it| it.eq_ignore_ascii_case(word));
            for (one, other) in [
                ("pass-fail", "scoring"),
                ("default", "custom"),
                ("submit-answer", "interactive"),
                ("submit-answer", "multi-pass"),
            ] {
                if has(one) && has(other) {
                    node.refuse::<()>(package, &format!("{one} excludes {other}; keep one"));
                }
            }
        }
        metadata.constants =
            file.get("constants").map(|it| constants(package, it)).unwrap_or_default();
        file.get("allow_file_writing").map(|it| it.flag(package));
        metadata.file = Some(file);
        if let Some(grading) = metadata.grading().cloned() {
            let decides = [&OLD_GRADING[..], &["objective"]].concat();
            grading.check_keys(package, &decides, &["show_test_data_groups"]);
            if let Some(node) = grading.get("objective")
                && node.choice(package, &[("max", false), ("min", true)]) == Some(true)
            {
                metadata.minimizes = true;
                let message = "a lower score is better here, but reports take higher for better";
                node.report(package, Level::Warning, Code::Unsupported, message);
            }
        }
        metadata
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.file.as_ref()?.get(key)
    }

    pub fn grading(&self) -> Option<&Node> {
        self.get("grading").or_else(|| self.get("scoring"))
    }

    pub fn credits(&self) -> BTreeMap<&'static str, String> {
        let names = |node: &Node| {
            let name = |it: &Node| it.get("name").unwrap_or(it).as_str().to_owned();
            let all = Vec::from_iter(node.get("authors").unwrap_or(node).each().iter().map(name));
            Some(all.join(", ")).filter(|it| !it.is_empty())
        };
        let keys = ["author", "source", "license", "rights_owner", "uuid"];
        let of = |key| self.get(key).or_else(|| self.get("credits").filter(|_| key == "author"));
        keys.into_iter().filter_map(|key| Some((key, names(of(key)?)?))).collect()
    }

    /// In English if there is a choice.
    pub fn name(&self) -> Option<&str> {
        let name = self.get("name")?;
        let name = name.get("en").or(name.pairs().first().map(|pair| &pair.1)).unwrap_or(name);
        Some(name.as_str()).filter(|name| !name.is_empty())
    }
}

fn is_misnamed(name: &str) -> bool {
    ["problem.yml", "problem.yaml.txt"].iter().any(|it| it.eq_ignore_ascii_case(name))
}

fn version(package: &mut Package, node: &Node) -> Option<Version> {
    match node.text(package)?.to_lowercase().as_str() {
        "legacy" | "legacy-icpc" => Some(Version::Legacy),
        "2023-07-draft" | "2023-07" | "2025-09-draft" | "draft" => Some(Version::Draft),
        "2025-09" => Some(Version::Current),
        other => {
            let message = format!(
                "version {} is not supported; use legacy, legacy-icpc, 2023-07-draft or 2025-09",
                quoted(other)
            );
            node.report(package, Level::Error, Code::Unsupported, &message);
            None
        }
    }
}

fn constants(package: &mut Package, node: &Node) -> Constants {
    let mut constants = Constants::new();
    for (key, value) in node.map(package).unwrap_or_default() {
        let name = key.as_str();
        let plain = match value.value {
            Value::Map(_) => value
                .get("value")
                .or_else(|| key.refuse(package, "this constant has variants only; add `value`")),
            _ => Some(value),
        };
        let variants = value.pairs().iter().map(|it| (format!("{name}.{}", it.0.as_str()), &it.1));
        let plain =
            plain.into_iter().flat_map(|it| [(name.into(), it), (format!("{name}.value"), it)]);
        for (name, node) in plain.chain(variants) {
            if let (Some(_), Value::Text(text)) = (node.text(package), &node.value) {
                constants.insert(name, text.to_string());
            }
        }
    }
    constants
}
