//! A LaTeX formula as one line of Unicode. What is not understood stays as it was written.

use super::symbols;

/// A formula that nests deeper is shown as written.
const DEEPEST: usize = 32;

pub fn readable(formula: &str) -> String {
    let mut reader = Reader { rest: formula, depth: 0, in_text: false };
    let mut text = String::new();
    while !reader.rest.is_empty() {
        match reader.atom() {
            Some(atom) => text += &atom,
            None => return formula.split_whitespace().collect::<Vec<_>>().join(" "),
        }
    }
    tidy(&text)
}

/// Single spaces, and none inside brackets or before a comma.
fn tidy(text: &str) -> String {
    let mut tidy = String::new();
    for word in text.split_whitespace() {
        let clings = tidy.ends_with(['(', '[', '{', '⌊', '⌈', '⟨'])
            || word.starts_with([')', ']', '}', '⌋', '⌉', '⟩', ',', ';']);
        if !tidy.is_empty() && !clings {
            tidy.push(' ');
        }
        tidy += word;
    }
    tidy
}

/// Brackets all but a single number or symbol, so that the formula keeps its meaning.
fn operand(text: &str) -> String {
    let is_number = text.chars().all(|it| it.is_ascii_digit() || it == '.');
    let is_symbol = text.chars().skip(1).all(symbols::is_script);
    if is_number || is_symbol { text.to_owned() } else { format!("({text})") }
}

fn script(sign: char, text: &str) -> String {
    let compact = text.replace(' ', "");
    let small: Option<String> = compact.chars().map(|it| symbols::script(sign, it)).collect();
    small.unwrap_or_else(|| match text.chars().count() {
        1 => format!("{sign}{text}"),
        _ => format!("{sign}({text})"),
    })
}

/// Its methods give `None` when the formula nests too deeply.
struct Reader<'a> {
    rest: &'a str,
    depth: usize,
    in_text: bool,
}

impl<'a> Reader<'a> {
    fn skip(&mut self, prefix: char) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// The next character, or none at the end.
    fn character(&mut self) -> &'a str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    fn until(&mut self, closer: char) -> Option<String> {
        let mut text = String::new();
        while !self.rest.is_empty() && !self.skip(closer) {
            text += &self.atom()?;
        }
        Some(text)
    }

    fn argument(&mut self) -> Option<String> {
        self.rest = self.rest.trim_start();
        self.atom().map(|text| tidy(&text))
    }

    fn atom(&mut self) -> Option<String> {
        if self.depth == DEEPEST {
            return None;
        }
        self.depth += 1;
        let text = match self.character() {
            "{" => self.until('}')?,
            "\\" => self.command()?,
            "~" => " ".to_owned(),
            other if self.in_text => other.to_owned(),
            "^" => script('^', &self.argument()?),
            "_" => script('_', &self.argument()?),
            "&" => " ".to_owned(),
            "'" => "′".to_owned(),
            relation @ ("<" | ">" | "!" | ":") if self.skip('=') => format!(" {relation}= "),
            relation @ ("<" | ">" | "=") => format!(" {relation} "),
            other => other.to_owned(),
        };
        self.depth -= 1;
        Some(text)
    }

    fn command(&mut self) -> Option<String> {
        let name = match self.rest.bytes().take_while(u8::is_ascii_alphabetic).count() {
            0 => self.character(),
            letters => self.take(letters),
        };
        Some(match name {
            "frac" | "dfrac" | "tfrac" => {
                let (above, below) = (self.argument()?, self.argument()?);
                let fraction = format!("{}/{}", operand(&above), operand(&below));
                // 1/2n would read as 1/(2n).
                let factor_follows =
                    self.rest.starts_with(|it: char| it.is_alphanumeric() || it == '(');
                if factor_follows { format!("({fraction})") } else { fraction }
            }
            "binom" | "dbinom" => format!("C({}, {})", self.argument()?, self.argument()?),
            "sqrt" => {
                let degree = if self.skip('[') { self.until(']')? } else { String::new() };
                format!("{}√{}", script('^', &degree), operand(&self.argument()?))
            }
            "pmod" => format!(" (mod {})", self.argument()?),
            "text" | "textrm" | "texttt" | "textbf" | "textit" | "mbox" => {
                let outside = std::mem::replace(&mut self.in_text, true);
                self.rest = self.rest.trim_start();
                let text = self.atom()?;
                self.in_text = outside;
                text
            }
            "mathrm" | "mathit" | "mathbf" | "mathtt" | "mathsf" | "mathcal" | "boldsymbol"
            | "operatorname" => self.argument()?,
            "mathbb" => self.argument()?.chars().map(symbols::double_struck).collect(),
            "bar" | "overline" => self.accented('\u{305}')?,
            "hat" => self.accented('\u{302}')?,
            "tilde" => self.accented('\u{303}')?,
            "vec" => self.accented('\u{20d7}')?,
            "not" => match self.argument()?.as_str() {
                "=" => " ≠ ".to_owned(),
                "∈" => " ∉ ".to_owned(),
                relation => format!(" {relation}\u{338} "),
            },
            "begin" | "end" => match (self.argument()?.as_str(), name) {
                ("cases", "begin") => "{".to_owned(),
                ("cases", _) => "}".to_owned(),
                (matrix, "begin") if matrix.ends_with("matrix") => "[".to_owned(),
                (matrix, _) if matrix.ends_with("matrix") => "]".to_owned(),
                _ => " ".to_owned(),
            },
            "left" | "right" => {
                self.skip('.');
                String::new()
            }
            _ => match symbols::named(name) {
                Some(symbol) => symbol,
                None if self.skip('{') => format!("\\{name}{{{}}}", self.until('}')?),
                None => format!("\\{name}"),
            },
        })
    }

    fn accented(&mut self, accent: char) -> Option<String> {
        let letters = self.argument()?;
        Some(
            letters
                .chars()
                .flat_map(|it| [Some(it), it.is_alphanumeric().then_some(accent)])
                .flatten()
                .collect(),
        )
    }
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
