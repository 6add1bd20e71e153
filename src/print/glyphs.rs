//! Finds the characters that no font has, which Typst would print as boxes without a word.

use std::collections::BTreeSet;

use super::page::Page;
use super::typst::{self, string};
use crate::judge::{JudgeError, Result, Typesetter, Typesetting};
use crate::model::{Code, Finding};
use crate::statement::ImageFormat;
use crate::text::printable;

/// Adds a finding to each page that has one. Returns whether Typst's own fonts are too few.
pub fn check(typesetter: &Typesetter, source: &str, pages: &mut [Page]) -> Result<bool> {
    let wanted = |text: &str| BTreeSet::from_iter(text.chars().filter(|it| !it.is_ascii()));
    let of_page = |page: &Page| {
        let drawings = page.document.images.iter().filter(|it| it.format == ImageFormat::Svg);
        let drawings = drawings.flat_map(|it| wanted(&String::from_utf8_lossy(&it.bytes)));
        Vec::from_iter(drawings.chain(wanted(&typst::problem(page, 0))))
    };
    let by_page = Vec::from_iter(pages.iter().map(of_page));
    let mut all = wanted(source);
    all.extend(by_page.iter().flatten());
    let all = Vec::from_iter(all);
    if lacking(typesetter, &all, false)?.is_empty() {
        return Ok(false);
    }
    let lacking = lacking(typesetter, &all, true)?;
    for (index, page) in pages.iter_mut().enumerate() {
        // The cover's are told with the first problem.
        let is_own = |it: &&char| {
            by_page[index].contains(it)
                || (index == 0 && !by_page.iter().any(|all| all.contains(it)))
        };
        if let Some(&character) = lacking.iter().find(is_own) {
            page.document.findings.push(finding(page, character));
        }
    }
    Ok(true)
}

/// At least the first few that are lacking.
fn lacking(typesetter: &Typesetter, all: &[char], uses_installed_fonts: bool) -> Result<Vec<char>> {
    if all.is_empty() {
        return Ok(Vec::new());
    }
    // Apart, so that a complaint quotes one alone.
    let source =
        String::from_iter(all.iter().map(|it| format!("#box({})\n", string(&it.to_string()))));
    let typesetting = Typesetting {
        source: &source,
        format: "pdf",
        uses_installed_fonts,
        is_archival: true,
        ..Default::default()
    };
    let Err(complaints) = typesetter.run(typesetting)? else { return Ok(Vec::new()) };
    let is_lacking =
        |it: &char| complaints.contains(&format!("`{:?}` could not be", it.to_string()));
    let lacking = Vec::from_iter(all.iter().copied().filter(is_lacking));
    // PDF/A has other rules too, which don't matter here.
    match lacking.is_empty() && (complaints.contains("displayed") || !complaints.contains("PDF/A"))
    {
        true => Err(JudgeError::new("Typst can't tell which characters its fonts lack")
            .with_detail(complaints)),
        false => Ok(lacking),
    }
}

fn finding(page: &Page, character: char) -> Finding {
    let remedy = match character {
        '\u{2e80}'..='\u{d7ff}' | '\u{ff00}'..='\u{ffef}' => {
            "one such as Noto CJK (fonts-noto-cjk)"
        }
        _ => "one that has it, such as Noto (fonts-noto)",
    };
    let message = format!(
        "no font here has `{}` (U+{:04X}); install {remedy}, or name its folder in TYPST_FONT_PATHS",
        printable(&character.to_string()),
        u32::from(character)
    );
    let finding = Finding::warning(Code::MissingGlyph, message).of(&page.problem.name);
    let mut sources = page.document.sources.iter();
    match sources
        .find_map(|(file, text)| Some((file, text.lines().position(|it| it.contains(character))?)))
    {
        Some((file, index)) => {
            page.problem.place(Finding { line: Some(index + 1), ..finding }, file)
        }
        None => finding,
    }
}
