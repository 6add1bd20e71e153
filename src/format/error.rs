use crate::diagnostic::Diagnostic;
use crate::model::{Code, Finding, Level};

pub(super) fn finding_from(level: Level, code: Code, diagnostic: Diagnostic) -> Finding {
    let finding = Finding::new(level, code, diagnostic.summary()).at(&diagnostic.path);
    Finding { line: diagnostic.line, detail: diagnostic.snippet, ..finding }
}

/// `a`, `a and b`, `a, b and c`, with a long list cut short.
pub(super) fn listing(items: impl IntoIterator<Item = impl ToString>, joint: &str) -> String {
    const MOST: usize = 10;
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MOST {
        let more = format!("{} more", items.len() - MOST);
        items.splice(MOST.., [more]);
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {joint} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
