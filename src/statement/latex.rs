//! A LaTeX formula as one line of Unicode. One that is not understood stays as it was written.

use math_core::{MathCoreConfig, MathDisplay};
use roxmltree::Document;

use super::mathml::{Convert, with_converter};
use super::unicode::{spelled, tidy};

/// Commands that the converter lacks, or draws in pieces.
const MACROS: [(&str, &str); 4] =
    [("dots", "…"), ("dotsc", "…"), ("ldots", "…"), ("lcm", r"\operatorname{lcm}")];
/// Of each kind, since each costs a conversion.
const MOST_EDITS: usize = 128;

pub fn readable(formula: &str) -> String {
    // A `%` is more often meant than a comment, and `&` and `\\` need a table.
    let cells = formula.replace(r"\%", "%").replace('%', r"\%").replace(r"\mbox", r"\text");
    let table = format!(r"\begin{{matrix}}{cells}\end{{matrix}}");
    let as_written = || formula.split_whitespace().collect::<Vec<_>>().join(" ");
    text_of(&table, true).map_or_else(as_written, |text| tidy(&text))
}

/// What a command such as `\dots` stands for outside a formula.
pub fn symbol(name: &str) -> Option<String> {
    text_of(&format!("\\{name}"), false)
}

fn text_of(formula: &str, ignore_unknown_commands: bool) -> Option<String> {
    let macros = MACROS.map(|(name, body)| (name.to_owned(), body.to_owned())).into();
    let config = MathCoreConfig { macros, ignore_unknown_commands, ..Default::default() };
    with_converter(formula, MathDisplay::Inline, config, |convert| {
        let markup = with_written_spaces(with_signs_escaped(formula, convert), convert)?;
        Some(spelled(Document::parse(&markup).ok()?.root_element()))
    })
}

/// Authors leave the backslash out, as in `\texttt{a_b}`.
fn with_signs_escaped(formula: &str, convert: Convert) -> String {
    let mut formula = formula.to_owned();
    for _ in 0..MOST_EDITS {
        let fault = convert(&formula).err().map(|error| error.0);
        match fault.filter(|it| matches!(formula.get(it.clone()), Some("_" | "#" | "$" | "&"))) {
            Some(sign) => formula.insert(sign.start, '\\'),
            None => break,
        }
    }
    formula
}

/// LaTeX drops spaces, but one line of text needs them. Each is made explicit, unless that changes
/// the formula, as it would in `\frac a b`.
fn with_written_spaces(mut formula: String, convert: Convert) -> Option<String> {
    let mut markup = convert(&formula).ok()?;
    let spaces: Vec<usize> = formula.match_indices([' ', '\n']).map(|(at, _)| at).collect();
    for at in spaces.into_iter().take(MOST_EDITS).rev() {
        let spaced = format!(r"{}\;{}", &formula[..=at], &formula[at + 1..]);
        if let Some(same) = convert(&spaced).ok().filter(|it| outline(it).eq(outline(&markup))) {
            (formula, markup) = (spaced, same);
        }
    }
    Some(markup)
}

/// The characters and the structure, without what a space may add or split.
fn outline(markup: &str) -> impl Iterator<Item = char> {
    markup.split('<').filter_map(|it| it.split_once('>')).flat_map(|(tag, text)| {
        let name = tag.split([' ', '/']).find(|it| !it.is_empty());
        let name = name.filter(|it| !["mrow", "mspace", "mi", "mn"].contains(it));
        name.unwrap_or_default().chars().chain(text.chars())
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn formulas_keep_their_meaning() {
        for (formula, text) in [
            (r"1\le n\leq 2\cdot10^5", "1 ≤ n ≤ 2 · 10⁵"),
            (r"a_1, a_2, \dots, a_{n-1}", "a₁, a₂, …, aₙ₋₁"),
            (r"10^{-6}, 2^{2^k}, x_b, x_{b+1}", "10⁻⁶, 2^(2ᵏ), x_b, x_(b+1)"),
            (r"\sum_{i=1}^{n} \frac{a_i+1}{2n}", "∑ᵢ₌₁ⁿ (aᵢ+1)/(2n)"),
            (r"\left\lfloor \frac n2 \right\rfloor \frac12x", "⌊n/2⌋ (1/2)x"),
            (r"\sqrt[3]{x+1} \not= \alpha \pmod{10^9+7}", "³√(x+1) ≠ α (mod 10⁹+7)"),
            (r"100\,000 \text{ if a_b}", "100 000 if a_b"),
            (r"x \in \{0, 1\}, 90^\circ, n \log n", "x ∈ {0, 1}, 90°, n log n"),
            (
                r"a+b - c, a_1 a_2 \binom n k <= \mathcal{O}(\bar x)",
                "a+b - c, a₁ a₂ C(n, k) <= O(x̅)",
            ),
            (r"\begin{cases} 1 & 5% \\ 0 & \mbox{or not} \end{cases}", "{1 5%; 0 or not}"),
            (r"\unknown{x} \le 1", r"\unknown{x} ≤ 1"),
            (r"\unknown{x} \", r"\unknown{x} \"),
        ] {
            assert_eq!(readable(formula), text);
        }
    }

    #[test]
    fn a_deep_formula_is_shown_as_written() {
        for opener in ["{", "^", r"\sqrt", r"\frac{"] {
            let formula = opener.repeat(100_000);
            assert_eq!(readable(&formula), formula);
            let formula = opener.repeat(1900 / opener.len());
            assert_eq!(readable(&formula), formula);
        }
    }

    #[test]
    fn the_deepest_formula_that_is_converted_keeps_its_text() {
        for (opener, closer) in [("{a", "}"), ("x^{", "}"), (r"\sqrt", " ")] {
            let depth = 1900 / (opener.len() + closer.len());
            let formula = format!(r"{}\pi{}", opener.repeat(depth), closer.repeat(depth));
            assert!(readable(&formula).contains('π'), "{opener}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_character_of_a_broken_formula_is_lost(
            formula in r"([{}^_李 \[\]]|\\frac|\\sqrt|\\text|\\left|\\é){0,30}",
        ) {
            prop_assert_eq!(readable(&formula).matches('李').count(), formula.matches('李').count());
        }
    }
}
