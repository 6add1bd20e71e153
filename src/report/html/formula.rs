//! A LaTeX formula as MathML, which browsers draw without a script or a font of ours.

use askama::filters::{Escaper, Html};

use crate::statement::formula::to_mathml;
use crate::statement::readable;

pub fn escaped(text: &str) -> String {
    let mut markup = String::new();
    let _ = Html.write_escaped_str(&mut markup, text);
    markup
}

/// One that can't be converted is shown as the terminal shows it.
pub fn render(formula: &str, is_block: bool) -> String {
    to_mathml(formula, is_block).unwrap_or_else(|_| {
        format!("<span class=\"formula\">{}</span>", escaped(&readable(formula)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statement::mathml::LONGEST;

    #[test]
    fn markup_in_a_formula_stays_text() {
        for formula in [
            r"a<img>b",
            r"\text{<img src=x>}",
            r"\operatorname{<img>}",
            r"\operatorname{<img/>}",
            r"\nosuch{<img>}",
            r#"x\label{"><img>}\eqref{"><img>}"#,
        ] {
            assert!(!render(formula, true).contains("<img"), "{formula}");
        }
    }

    #[test]
    fn common_formulas_become_mathml() {
        for formula in [
            r"1 < n \le 2 \cdot 10^5, 100\,000, a_i', \mathbb{Z}, \vert x \vert",
            r"\sum_{i=1}^n \left\lfloor \frac{a_i}{2} \right\rfloor \bmod \binom{n}{k}",
            r"\operatorname{lcm}(a, b) \pmod{p}, \max_i \sqrt[3]{\overline{ab}}, \hat x \big(",
            r"\begin{cases} 1 & \text{if a~b} \\ 0 & \texttt{x\&y} \textbf{z} \end{cases}",
            r"\begin{aligned} a &= \begin{pmatrix} 1 \\ 2 \end{pmatrix} \end{aligned}",
        ] {
            assert!(render(formula, true).starts_with("<math"), "{formula}");
        }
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
