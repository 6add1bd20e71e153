use std::collections::BTreeMap;
use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::units::{parse_duration, parse_size};

/// A `[languages.NAME]` table, as `docs/languages.md` describes it. `None` is a key left out.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageSpec {
    pub aliases: Option<Vec<String>>,
    pub extensions: Option<Vec<String>>,
    pub interpreters: Option<Vec<String>>,
    pub syntax: Option<Syntax>,
    pub build: Option<Words>,
    pub flags: Option<Vec<Words>>,
    pub run: Option<Words>,
    pub jury_run: Option<Words>,
    pub env: Option<BTreeMap<String, String>>,
    pub needs: Option<Vec<String>>,
    pub locate: Option<Words>,
    pub version: Option<Words>,
    pub paths: Option<Vec<String>>,
    pub install: Option<String>,
    pub sample: Option<String>,
    pub warm_up: Option<String>,
    pub entry: Option<Vec<String>>,
    pub out_of_memory: Option<Vec<String>>,
    pub crash: Option<Vec<String>>,
    #[serde(default, deserialize_with = "factor")]
    pub time_factor: Option<f64>,
    #[serde(default, deserialize_with = "duration")]
    pub build_time_limit: Option<Duration>,
    #[serde(default, deserialize_with = "size")]
    pub build_memory_limit: Option<u64>,
}

impl LanguageSpec {
    /// These keys, and `base`'s where these leave one out.
    pub fn over(self, base: Self) -> Self {
        macro_rules! merged {
            ($($key:ident)*) => { Self { $($key: self.$key.or(base.$key)),* } };
        }
        merged!(aliases extensions interpreters syntax build flags run jury_run env needs locate
            version paths install sample warm_up entry out_of_memory crash time_factor
            build_time_limit build_memory_limit)
    }
}

/// How a package's home judge takes a language, where that is not `judge`'s own way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Dialect {
    /// The year of the C++ standard, as in `gnu++17`.
    pub cpp: Option<u16>,
    pub rust_edition: Option<u16>,
    /// Python 3 means PyPy.
    pub pypy: bool,
    /// Names that a program can test for while it is built, as C's macros are.
    pub defines: &'static [&'static str],
    /// A program in C, C++ or Python need not flush its output.
    pub unbuffered: bool,
    pub strict_java: Option<StrictJava>,
}

/// A Java program must have a public class, in no package, and is started there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct StrictJava {
    /// The full names of classes whose use ends its run.
    pub barred: &'static [&'static str],
}

impl Dialect {
    pub const fn of_cpp(year: u16) -> Self {
        Self {
            cpp: Some(year),
            rust_edition: None,
            pypy: false,
            defines: &[],
            unbuffered: false,
            strict_java: None,
        }
    }
}

/// How a source names the files beside it, or the class that it must be saved as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    C,
    Rust,
    Python,
    Java,
}

/// A command: a list of words, or one text that is split as a shell would. No shell runs it.
#[derive(Debug, Clone, Default)]
pub struct Words(pub Vec<String>);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "write a command as text, or as a list of words")]
        enum Written {
            Text(String),
            List(Vec<String>),
        }
        match Written::deserialize(deserializer)? {
            Written::List(words) => Ok(Self(words)),
            Written::Text(text) => {
                shlex::split(&text).map(Self).ok_or_else(|| Error::custom("a quote is not closed"))
            }
        }
    }
}

fn factor<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    match f64::deserialize(deserializer)? {
        factor @ 0.1..=100.0 => Ok(Some(factor)),
        _ => Err(Error::custom("a time factor is a number from 0.1 to 100")),
    }
}

/// A number, or text that may carry a unit.
fn quantity<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "write a number, or text such as \"60s\" or \"2GiB\"")]
    enum Written {
        Number(f64),
        Text(String),
    }
    Ok(match Written::deserialize(deserializer)? {
        Written::Number(number) => number.to_string(),
        Written::Text(text) => text,
    })
}

fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    parse_duration(&quantity(deserializer)?).map(Some).map_err(Error::custom)
}

fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    parse_size(&quantity(deserializer)?).map(Some).map_err(Error::custom)
}
