//! JSON and TOML as the tree that YAML is read into, and that tree as YAML again.

use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::package::Package;
use super::values::text_of;
use super::yaml::{self, DEEPEST, Node, Value};
use crate::diagnostic::Diagnostic;
use crate::model::{Code, Level};

fn read_with(
    package: &mut Package,
    path: &Path,
    parse: fn(&Path, &str) -> Result<Node, Diagnostic>,
) -> Option<Node> {
    let parsed = parse(path, &text_of(package, path)?);
    let root = parsed.map_err(|fault| package.report(Level::Error, Code::BadConfig, fault)).ok()?;
    root.map(package).is_some().then_some(root)
}

pub fn read_json(package: &mut Package, path: &Path) -> Option<Node> {
    read_with(package, path, parse_json)
}

pub fn read_toml(package: &mut Package, path: &Path) -> Option<Node> {
    read_with(package, path, parse_toml)
}

fn parse_json(path: &Path, text: &str) -> Result<Node, Diagnostic> {
    if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(text) {
        let before: usize =
            text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = before + error.column().saturating_sub(1);
        let fault = Diagnostic::new(path, format!("not valid JSON: {error}")).at(text, at..at + 1);
        return Err(fault.with_help("check the quotes, commas and brackets up to here"));
    }
    // But for its tabs, JSON is YAML.
    let root = yaml::parse(path, &text.replace('\t', " "))?;
    root.ok_or_else(|| Diagnostic::new(path, "this holds nothing; write an object").at(text, 0..1))
}

fn parse_toml(path: &Path, text: &str) -> Result<Node, Diagnostic> {
    let table = DeTable::parse(text).map_err(|error| {
        let fault = Diagnostic::new(path, format!("not valid TOML: {}", error.message()));
        fault
            .at(text, error.span().unwrap_or(0..0))
            .with_help("write `key = value`, with text in quotes")
    })?;
    of_table(&Node::scalar(path, text, 0..0), table.get_ref(), 0..0, 0)
}

fn of_table(
    file: &Node,
    table: &DeTable,
    span: Range<usize>,
    depth: usize,
) -> Result<Node, Diagnostic> {
    let mut entries = Vec::from_iter(table.iter());
    entries.sort_by_key(|(key, _)| key.span().start);
    let pairs = entries.into_iter().map(|(key, value)| {
        Ok((
            file.sibling(Value::Text((**key.get_ref()).into()), key.span()),
            of_value(file, value, depth + 1)?,
        ))
    });
    Ok(file.sibling(Value::Map(pairs.collect::<Result<_, Diagnostic>>()?), span))
}

fn of_value(file: &Node, value: &Spanned<DeValue>, depth: usize) -> Result<Node, Diagnostic> {
    let node = |own| file.sibling(own, value.span());
    if depth > DEEPEST {
        return Err(node(Value::Null)
            .diagnostic(format!("this nests more than {DEEPEST} deep; flatten it")));
    }
    let text = match value.get_ref() {
        DeValue::Table(table) => return of_table(file, table, value.span(), depth),
        DeValue::Array(items) => {
            let items = items.iter().map(|it| of_value(file, it, depth + 1));
            return Ok(node(Value::List(items.collect::<Result<_, _>>()?)));
        }
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .map_or(number.as_str().to_owned(), |it| it.to_string()),
        DeValue::Float(number) => number.as_str().to_owned(),
        DeValue::Boolean(flag) => flag.to_string(),
        DeValue::Datetime(moment) => moment.to_string(),
    };
    Ok(node(Value::Text(text.into())))
}

impl Node {
    pub fn is_quoted(&self) -> bool {
        self.written().starts_with(['"', '\''])
    }

    /// In the style in which it was written, without its comments.
    pub fn to_yaml(&self) -> String {
        self.block("").unwrap_or_else(|| self.inline() + "\n")
    }

    fn block(&self, indent: &str) -> Option<String> {
        let line = |(key, value): &(Node, Node)| match value.block(&format!("{indent}  ")) {
            Some(block) => format!("{indent}{}:\n{block}", key.inline()),
            None => {
                format!("{indent}{}: {}", key.inline(), value.inline()).trim_end().to_owned() + "\n"
            }
        };
        match &self.value {
            _ if self.written().starts_with(['[', '{']) => None,
            Value::Map(pairs) => Some(pairs.iter().map(line).collect()),
            Value::List(items) => {
                Some(items.iter().map(|it| format!("{indent}- {}\n", it.inline())).collect())
            }
            Value::Null | Value::Text(_) => None,
        }
    }

    fn inline(&self) -> String {
        let pair = |(key, value): &(Node, Node)| format!("{}: {}", key.inline(), value.inline());
        match &self.value {
            Value::Null => String::new(),
            Value::Text(text)
                if !self.is_quoted()
                    && !text.contains('\n')
                    && self.written().starts_with(&**text) =>
            {
                text.to_string()
            }
            Value::Text(text) => serde_json::Value::from(&**text).to_string(),
            Value::List(items) => {
                format!("[{}]", Vec::from_iter(items.iter().map(Self::inline)).join(", "))
            }
            Value::Map(pairs) => {
                format!("{{{}}}", Vec::from_iter(pairs.iter().map(pair)).join(", "))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn yaml_is_written_as_it_was_read() {
        let text = "a: [x, \"1\"]\nb:\n  c: 1e-6 case\n  d:\n    - e\nf:\n";
        assert_eq!(yaml::parse(Path::new("a"), text).unwrap().unwrap().to_yaml(), text);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_parses_or_names_a_line(text in r#"(a|é|=|:|1_0|\.|\n| |\t|\[|\]|\{|\}|,|"|"a"){0,20}"#) {
            for parse in [parse_json, parse_toml] {
                prop_assert!(parse(Path::new("a"), &text).err().is_none_or(|it| it.line.is_some() || text.is_empty()));
            }
        }

        #[test]
        fn json_and_toml_keep_values_and_their_order(values in prop::collection::vec("[a-z é:#\"'\\\\]{0,6}", 1..12)) {
            let quoted = || values.iter().map(|it| serde_json::Value::from(&**it)).enumerate();
            let json = Vec::from_iter(quoted().map(|(key, it)| format!("\t\"k{key}\":{it}"))).join(",\n");
            let toml = String::from_iter(quoted().map(|(key, it)| format!("k{key} = {it}\n")));
            for root in [parse_json(Path::new("a"), &format!("{{{json}}}")), parse_toml(Path::new("a"), &toml)] {
                let root = root.unwrap();
                prop_assert!(root.pairs().iter().map(|it| it.1.as_str()).eq(values.iter().map(|it| it.trim())));
            }
        }
    }
}
