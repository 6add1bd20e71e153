//! A LaTeX formula as MathML, which browsers draw without a script or a font of ours.

use askama::filters::{Escaper, Html};
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

use crate::report::statement::readable;

/// The converter recurses, at worst once for each byte.
const LONGEST: usize = 2000;
const STACK_PER_BYTE: usize = 128 * 1024;

pub fn escaped(text: &str) -> String {
    let mut markup = String::new();
    let _ = Html.write_escaped_str(&mut markup, text);
    markup
}

/// One that can't be converted is shown as the terminal shows it.
pub fn render(formula: &str, is_block: bool) -> String {
    let converted = (formula.len() <= LONGEST).then(|| convert(formula, is_block)).flatten();
    converted.unwrap_or_else(|| {
        format!("<span class=\"formula\">{}</span>", escaped(&readable(formula)))
    })
}

fn convert(formula: &str, is_block: bool) -> Option<String> {
    let display = if is_block { MathDisplay::Block } else { MathDisplay::Inline };
    let work = || {
        let converter = LatexToMathML::new(MathCoreConfig::default()).ok()?;
        Some(converter.convert_with_local_state(formula, display).ok()?.mathml)
    };
    let thread = std::thread::Builder::new().stack_size((formula.len() + 16) * STACK_PER_BYTE);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).ok()?.join().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_a_formula_stays_text() {
        for formula in [
            r"a<img>b",
            r"\text{<img src=x>}",
            r"\operatorname{<img>}",
            r"\nosuch{<img>}",
            r#"x\label{"><img>}\eqref{"><img>}"#,
        ] {
            assert!(!render(formula, true).contains("<img"), "{formula}");
        }
        assert!(render(r"\frac{n}{2}", false).contains("<mfrac>"));
    }

    #[test]
    fn a_deep_formula_does_not_overflow_the_stack() {
        for (opener, closer) in [("{", "}"), ("x^{", "}"), (r"\sqrt", " "), ("{", "")] {
            for depth in [(LONGEST - 2) / (opener.len() + closer.len()), 100_000] {
                let formula = format!("{} z{}", opener.repeat(depth), closer.repeat(depth));
                assert!(render(&formula, false).contains('z'), "{opener} {depth}");
            }
        }
    }
}
