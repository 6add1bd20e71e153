//! The headings and labels that a printed statement adds, in each language.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub problem: String,
    pub statement: String,
    pub constraints: String,
    pub input: String,
    pub output: String,
    pub interaction: String,
    pub scoring: String,
    pub notes: String,
    pub samples: String,
    pub sample_input: String,
    pub sample_output: String,
    pub sample_interaction: String,
    pub read: String,
    pub write: String,
    pub pass: String,
    pub time_limit: String,
    pub memory_limit: String,
    pub input_file: String,
    pub output_file: String,
    pub figure: String,
    pub table: String,
    pub seconds: String,
    pub mebibytes: String,
}

static ALL: LazyLock<BTreeMap<String, Words>> = LazyLock::new(|| {
    toml::from_str(include_str!("words.toml")).expect("the built-in words are well formed")
});

impl Words {
    /// English for a language that has none here.
    pub fn of(language: &str) -> &'static Self {
        ALL.get(without_region(language)).unwrap_or(&ALL["en"])
    }
}

pub fn without_region(language: &str) -> &str {
    language.split('-').next().unwrap_or(language)
}

/// For a statement whose package names no language, the one that its script suggests.
pub fn likely_language(text: &str) -> &'static str {
    let letters = |first, last| text.chars().filter(|it| (first..=last).contains(it)).count();
    let latin = letters('a', 'z');
    let (kana, han) = (letters('ぁ', 'ヿ'), letters('一', '鿿'));
    match () {
        () if letters('а', 'я') > latin && text.contains(['ї', 'є']) => "uk",
        () if letters('а', 'я') > latin && text.contains(['ы', 'э']) => "ru",
        () if letters('가', '힣') * 4 > latin => "ko",
        () if kana > 0 && (kana + han) * 4 > latin => "ja",
        () if han * 4 > latin => "zh",
        () => "en",
    }
}
