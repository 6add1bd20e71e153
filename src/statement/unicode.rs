//! MathML as one line of Unicode.

use roxmltree::Node;
use unicode_normalization::UnicodeNormalization;

/// These stand between spaces.
const SPACED: &str = "=<>≤⩽≥⩾≠≪≫≈≡≢∼≅∈∉⊂⊆⊃⊇∪∩∖⋅×÷⊕⊗∧∨∣∤→←↔⇒⇐⇔↦⟂⊥∥";

/// Each is the characters to replace, then what replaces them.
const FAMILIAR: (&str, &str) = ("−∗⋅∙∣⟂⩽⩾⟹⟺ϵ”’‘", "-*·•|⊥≤≥⇒⇔ε\"'`");
const ACCENTS: (&str, &str) = ("¯\u{332}ˆ˜\u{20d7}", "\u{305}\u{305}\u{302}\u{303}\u{20d7}");
const SUPERSCRIPTS: (&str, &str) = (
    "0123456789+-=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW∘′",
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ°′",
);
const SUBSCRIPTS: (&str, &str) =
    ("0123456789+-=()aehijklmnoprstuvx,", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,");

pub fn spelled(node: Node) -> String {
    let parts: Vec<String> = node.children().map(spelled).collect();
    let part = |at: usize| parts.get(at).map_or_else(String::new, |it| tidy(it));
    let base = || parts.first().cloned().unwrap_or_default();
    let text = match node.tag_name().name() {
        "" => plain(node.text().unwrap_or_default()),
        "mo" => operator(node, parts.concat()),
        "mspace" if node.has_attribute("width") => " ".to_owned(),
        "mphantom" => String::new(),
        "mtr" => parts.join(" "),
        "mtable" => parts.join("; "),
        "mrow" if is_around(node, "mtable") => match part(0).as_str() {
            "{" => format!("{{{}}}", parts[1]),
            _ => format!("[{}]", parts[1]),
        },
        "mrow" if is_around(node, "mfrac") && parts[1].starts_with("C(") => part(1),
        "mfrac" if node.attribute("linethickness") == Some("0") => {
            format!("C({}, {})", part(0), part(1))
        }
        "mfrac" => fraction(node, &part(0), &part(1)),
        "msqrt" => format!("√{}", operand(&tidy(&parts.concat()))),
        "mroot" => format!("{}√{}", script('^', &part(1)), operand(&part(0))),
        "mover" if node.has_attribute("accent") => accented(&part(0), &part(1)),
        "munder" if node.has_attribute("accentunder") => part(0),
        "msub" | "munder" => base() + &script('_', &part(1)),
        "msup" | "mover" => base() + &script('^', &part(1)),
        "msubsup" | "munderover" => base() + &script('_', &part(1)) + &script('^', &part(2)),
        _ => parts.concat(),
    };
    // What touches an unknown command is likely its argument.
    let follows_unknown = node.prev_sibling().is_some_and(|it| it.has_tag_name("merror"));
    match node.tag_name().name() {
        "mi" | "mn" | "mrow" if follows_unknown => format!("{{{text}}}"),
        _ => text,
    }
}

/// Single spaces, and none inside brackets or before a comma.
pub fn tidy(text: &str) -> String {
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

/// Without invisible marks, and without the bold and italic letters that terminals' fonts lack.
fn plain(text: &str) -> String {
    let mut plain = String::new();
    for character in text.chars() {
        match character {
            '\u{2061}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}' => {}
            styled if ('𝐀'..='𝟿').contains(&styled) || "ℎℬℰℱℋℐℒℳℛ″‴".contains(styled) =>
            {
                plain.extend(styled.nfkc());
            }
            other => plain.push(translate(FAMILIAR, other).unwrap_or(other)),
        }
    }
    plain
}

fn operator(node: Node, sign: String) -> String {
    let pairs = |left: Option<Node>, right: Option<Node>| {
        matches!(left.and_then(|it| it.text()), Some("<" | ">" | "!" | ":"))
            && right.and_then(|it| it.text()) == Some("=")
    };
    let is_function = sign.starts_with(|it: char| it.is_ascii_alphabetic());
    match node.text() {
        _ if is_function || pairs(Some(node), node.next_sibling()) => format!(" {sign}"),
        _ if pairs(node.prev_sibling(), Some(node)) => format!("{sign} "),
        Some(written) if SPACED.contains(written) => format!(" {sign} "),
        _ => sign,
    }
}

/// Whether the row is that element between two brackets.
fn is_around(row: Node, name: &str) -> bool {
    row.children().map(|it| it.tag_name().name()).eq(["mo", name, "mo"])
}

fn fraction(node: Node, above: &str, below: &str) -> String {
    let fraction = format!("{}/{}", operand(above), operand(below));
    // 1/2n would read as 1/(2n).
    let next = node.next_sibling().and_then(|it| it.descendants().find(Node::is_text)?.text());
    let is_factor = |text: &str| text.starts_with(|it: char| it.is_alphanumeric() || it == '(');
    if next.is_some_and(is_factor) { format!("({fraction})") } else { fraction }
}

/// Brackets all but a single number or symbol, so that the formula keeps its meaning.
fn operand(text: &str) -> String {
    let is_number = text.chars().all(|it| it.is_ascii_digit() || it == '.');
    let is_script = |it| SUPERSCRIPTS.1.contains(it) || SUBSCRIPTS.1.contains(it);
    let is_symbol = text.chars().skip(1).all(is_script);
    if is_number || is_symbol { text.to_owned() } else { format!("({text})") }
}

/// Raised for the sign `^`, else lowered.
fn script(sign: char, text: &str) -> String {
    let table = if sign == '^' { SUPERSCRIPTS } else { SUBSCRIPTS };
    let small: Option<String> =
        text.replace(' ', "").chars().map(|it| translate(table, it)).collect();
    small.unwrap_or_else(|| match text.chars().count() {
        1 => format!("{sign}{text}"),
        _ => format!("{sign}({text})"),
    })
}

fn accented(letters: &str, accent: &str) -> String {
    let accent = accent.chars().find_map(|it| translate(ACCENTS, it)).or(accent.nfkd().last());
    let accented = |it: char| [Some(it), accent.filter(|_| it.is_alphanumeric())];
    letters.chars().flat_map(accented).flatten().collect()
}

fn translate((from, to): (&str, &str), character: char) -> Option<char> {
    from.chars().zip(to.chars()).find(|(plain, _)| *plain == character).map(|(_, other)| other)
}
