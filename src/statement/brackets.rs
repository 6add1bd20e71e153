//! Formulas that a Markdown statement writes between `\(` and `\)`, or `\[` and `\]`.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use super::events;

const LONGEST_FORMULA: usize = 4000;

/// The same Markdown with those between dollars. Code stays as it is.
pub fn with_dollars(markdown: &str) -> String {
    let is_literal = |event: &Event| {
        matches!(
            event,
            Event::Code(_)
                | Event::InlineMath(_)
                | Event::DisplayMath(_)
                | Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock)
        )
    };
    let literal = events(markdown).into_offset_iter().filter(|it| is_literal(&it.0)).map(|it| it.1);
    let (mut converted, mut done) = (String::new(), 0);
    for Range { start, end } in literal {
        if start >= done {
            converted += &(in_prose(&markdown[done..start]) + &markdown[start..end]);
            done = end;
        }
    }
    converted + &in_prose(&markdown[done..])
}

fn in_prose(mut rest: &str) -> String {
    let mut converted = String::new();
    while let Some(at) = rest.find('\\') {
        converted += &rest[..at];
        rest = &rest[at..];
        let (closer, dollars) = if rest.starts_with(r"\[") { (r"\]", "$$") } else { (r"\)", "$") };
        let inside = rest.strip_prefix(r"\(").or(rest.strip_prefix(r"\["));
        let formula = inside.and_then(|it| {
            Some(it[..it.floor_char_boundary(LONGEST_FORMULA)].split_once(closer)?.0)
        });
        // `a\[1\]` is Markdown's way to write plain brackets, so those must stand alone or hold TeX.
        let is_formula = |it: &&str| {
            let before = converted.trim_end_matches(' ');
            let stands_alone = (before.is_empty() || before.ends_with('\n'))
                && rest[it.len() + 4..]
                    .trim_start_matches(' ')
                    .chars()
                    .next()
                    .is_none_or(|it| it == '\n');
            let is_display = stands_alone
                || (!converted.ends_with(char::is_alphanumeric) && it.contains(['^', '=', '{']));
            !it.trim().is_empty() && !it.contains("\n\n") && (dollars == "$" || is_display)
        };
        let length = match formula.filter(is_formula) {
            Some(formula) => {
                converted += &format!("{dollars}{}{dollars}", formula.trim());
                formula.len() + 4
            }
            None => {
                let length = rest.ceil_char_boundary(2.min(rest.len()));
                converted += &rest[..length];
                length
            }
        };
        rest = &rest[length..];
    }
    converted + rest
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_formulas_change() {
        assert_eq!(
            with_dollars("Print \\( x^2 \\).\n\n\\[\na_i\n\\]\n"),
            "Print $x^2$.\n\n$$a_i$$\n"
        );
        for kept in [
            r"`\(x\)`",
            "```\n\\(x\\)\n```",
            r"a\[1\] and \[x\]",
            r"\\(x\\)",
            r"$\(x\)$",
            "\\(a\n\nb\\)",
        ] {
            assert_eq!(with_dollars(kept), kept);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_letter_is_lost(text in r"(\\\(|\\\)|\\\[|\\\]|[\\`$é\n ^]){0,30}") {
            prop_assert_eq!(with_dollars(&text).matches('é').count(), text.matches('é').count());
        }
    }
}
