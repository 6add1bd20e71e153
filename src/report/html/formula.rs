//! A LaTeX formula as MathML, which browsers draw without a script or a font of ours.

use askama::filters::{Escaper, Html};
use math_core::{MathCoreConfig, MathDisplay};

use crate::report::statement::mathml::with_converter;
use crate::report::statement::readable;

const ELEMENTS: &str = "math mi mn mo mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom \
    msub msup msubsup munder mover munderover mmultiscripts mprescripts mtable mtr mtd menclose \
    b i code span";
const ATTRIBUTES: &str = "display displaystyle scriptlevel mathvariant style class form stretchy \
    symmetric largeop movablelimits lspace rspace minsize maxsize accent accentunder \
    linethickness width height depth voffset columnspan notation";

pub fn escaped(text: &str) -> String {
    let mut markup = String::new();
    let _ = Html.write_escaped_str(&mut markup, text);
    markup
}

/// One that can't be converted is shown as the terminal shows it.
pub fn render(formula: &str, is_block: bool) -> String {
    let display = if is_block { MathDisplay::Block } else { MathDisplay::Inline };
    let converted = with_converter(formula, display, MathCoreConfig::default(), |convert| {
        convert(formula).ok().filter(|it| is_only_math(it))
    });
    converted.unwrap_or_else(|| {
        format!("<span class=\"formula\">{}</span>", escaped(&readable(formula)))
    })
}

/// The converter copies the argument of `\operatorname` unescaped, so its output is not trusted.
fn is_only_math(markup: &str) -> bool {
    let is_harmless = |node: roxmltree::Node| {
        ELEMENTS.split(' ').any(|name| node.has_tag_name(name))
            && node.attributes().all(|it| ATTRIBUTES.split(' ').any(|name| it.name() == name))
    };
    !markup.contains("<!")
        && !markup.contains("<?")
        && roxmltree::Document::parse(markup)
            .is_ok_and(|it| it.descendants().filter(|it| it.is_element()).all(is_harmless))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::statement::mathml::LONGEST;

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
