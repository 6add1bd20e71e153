use serde::Deserialize;

/// A `[languages.NAME]` table.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageSpec {
    pub extensions: Option<Vec<String>>,
}
