//! MathML as the content of a Typst equation. Typst knows the class of each symbol, and spaces them.

use roxmltree::{Document, Node};

use super::typst::string;

const FENCES: &str = "()[]{}⟨⟩⌊⌋⌈⌉|‖∥⟦⟧";
const LARGE_OPERATORS: &str = "∑∏∐⋃⋂⋁⋀⨁⨂⨀⨄⨆∫∬∭∮";
/// Each mark as MathML has it, and the combining one that Typst takes.
const ACCENTS: [(&str, char); 12] = [
    ("^ˆ\u{302}", '\u{302}'),
    ("~˜\u{303}", '\u{303}'),
    ("¯ˉ\u{304}", '\u{304}'),
    ("˙.\u{307}", '\u{307}'),
    ("¨\u{308}", '\u{308}'),
    ("´ˊ\u{301}", '\u{301}'),
    ("`ˋ\u{300}", '\u{300}'),
    ("˘\u{306}", '\u{306}'),
    ("ˇ\u{30c}", '\u{30c}'),
    ("˚\u{30a}", '\u{30a}'),
    ("→\u{20d7}", '\u{20d7}'),
    ("←\u{20d6}", '\u{20d6}'),
];

/// `mathml` has been checked, and so is well formed and not deep.
pub fn from_mathml(mathml: &str) -> String {
    Document::parse(mathml).map_or_else(|_| "[]".to_owned(), |it| row(it.root_element()))
}

fn parts<'a>(node: Node<'a, 'a>) -> Vec<Node<'a, 'a>> {
    node.children().filter(Node::is_element).collect()
}

fn text_of(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|it| it.text()).collect()
}

fn is_one_of(node: Node, characters: &str) -> bool {
    let text = text_of(node);
    node.has_tag_name("mo") && text.chars().count() == 1 && characters.contains(&text)
}

fn style<'a>(node: Node<'a, 'a>, property: &str) -> Option<&'a str> {
    let mut all = node.attribute("style")?.split(';').filter_map(|it| it.split_once(':'));
    all.find(|it| it.0.trim() == property).map(|it| it.1.trim())
}

/// In em.
fn length(text: &str) -> Option<f64> {
    let units = [("rem", 1.0), ("em", 1.0), ("ex", 0.45), ("pt", 0.1), ("px", 0.07), ("", 1.0)];
    let value = units
        .iter()
        .find_map(|(unit, em)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * em));
    value.filter(|it| it.abs() < 100.0)
}

fn row(node: Node) -> String {
    let parts = parts(node);
    let content =
        format!("[{}]", String::from_iter(parts.iter().map(|it| format!("#{}", element(*it)))));
    let stretches = |it: &Node| match it.attribute("stretchy") {
        _ if it.has_attribute("minsize") => false,
        Some(stretchy) => stretchy == "true",
        None => is_one_of(*it, FENCES),
    };
    // `\left.` leaves one end open, where Typst would stretch whatever stands there.
    match &parts[..] {
        [first, .., last] if stretches(first) || stretches(last) => {
            let [start, end] =
                [first, last].map(|it| if stretches(it) { "" } else { "#h(0.01pt)" });
            format!("math.lr([{start}#{content}{end}])")
        }
        _ => content,
    }
}

fn element(node: Node) -> String {
    let parts = parts(node);
    let part = |index: usize| parts.get(index).map_or_else(|| "[]".to_owned(), |it| element(*it));
    let content = match node.tag_name().name() {
        "mi" => identifier(node),
        "mn" => format!("text({})", string(&text_of(node))),
        "mo" => operator(node),
        "mtext" => words(node),
        "mspace" => match node.attribute("width").and_then(length) {
            Some(width) => format!("h({width}em)"),
            None => "[]".to_owned(),
        },
        "mfrac" if node.attribute("linethickness").and_then(length) == Some(0.0) => {
            format!("math.vec(delim: none, {}, {})", part(0), part(1))
        }
        "mfrac" => format!("math.frac({}, {})", part(0), part(1)),
        "msqrt" => format!("math.sqrt({})", row(node)),
        "mroot" => format!("math.root({}, {})", part(1), part(0)),
        "msub" => format!("math.attach({}, br: {})", part(0), part(1)),
        "msup" => format!("math.attach({}, tr: {})", part(0), part(1)),
        "msubsup" => format!("math.attach({}, br: {}, tr: {})", part(0), part(1), part(2)),
        "mmultiscripts" => {
            let before = parts.iter().position(|it| it.has_tag_name("mprescripts")).unwrap_or(3);
            let after = if before > 1 {
                format!(", br: {}, tr: {}", part(1), part(2))
            } else {
                String::new()
            };
            format!(
                "math.attach({}, bl: {}, tl: {}{after})",
                part(0),
                part(before + 1),
                part(before + 2)
            )
        }
        "munder" | "mover" | "munderover" if parts.len() > 1 => stacked(node, &parts),
        "mphantom" => format!("hide({})", row(node)),
        "menclose" => enclosed(node),
        "mtable" => table(&parts),
        _ => row(node),
    };
    styled(node, content)
}

fn styled(node: Node, mut content: String) -> String {
    let size = match (node.attribute("displaystyle"), node.attribute("scriptlevel")) {
        _ if node.has_tag_name("mtable") => None,
        (Some("true"), _) => Some("display"),
        (_, Some("1")) => Some("script"),
        (_, Some("2")) => Some("sscript"),
        (Some("false"), _) => Some("inline"),
        _ => None,
    };
    if let Some(size) = size {
        content = format!("math.{size}({content})");
    }
    let is_colour =
        |it: &&str| [3, 6].contains(&it.len()) && it.bytes().all(|it| it.is_ascii_hexdigit());
    if let Some(colour) = style(node, "color").and_then(|it| it.strip_prefix('#')).filter(is_colour)
    {
        content = format!("text(fill: rgb(\"{colour}\"), {content})");
    }
    content
}

fn boxed(content: &str) -> String {
    format!("box(stroke: 0.5pt, inset: (x: 2pt), outset: (y: 3pt), math.equation({content}))")
}

fn symbols(text: &str) -> String {
    let text = text.replace(['\u{fe00}', '\u{fe01}'], "");
    match text.chars().count() {
        0 => "[]".to_owned(),
        1 if !text.contains(char::is_control) => format!("s({})", string(&text)),
        _ => format!("text({})", string(&text)),
    }
}

fn identifier(node: Node) -> String {
    let content = symbols(&text_of(node));
    match node.attribute("mathvariant") {
        Some("normal") => format!("math.class(\"normal\", math.upright({content}))"),
        _ => format!("math.class(\"normal\", {content})"),
    }
}

fn operator(node: Node) -> String {
    let text = text_of(node).replace(['\u{2061}', '\u{2062}', '\u{2063}', '\u{2064}'], "");
    let content = symbols(&text);
    let [left, right] = ["lspace", "rspace"].map(|it| node.attribute(it).and_then(length));
    if let Some(size) = node.attribute("minsize").and_then(length) {
        return format!("math.stretch({content}, size: {size}em)");
    }
    match (left, right) {
        _ if text.is_empty() || is_one_of(node, LARGE_OPERATORS) => content,
        _ if text.chars().all(|it| "′″‴".contains(it)) => content,
        (Some(0.2..), Some(0.2..)) if text.chars().all(char::is_alphabetic) => {
            format!("math.class(\"binary\", math.upright({content}))")
        }
        _ if text.chars().all(char::is_alphabetic) => format!("math.op({})", string(&text)),
        (Some(0.25..), Some(0.25..)) => format!("math.class(\"relation\", {content})"),
        _ if is_one_of(node, "|‖∥") && node.attribute("stretchy") == Some("false") => {
            let class = match node.attribute("form") {
                Some("prefix") => "opening",
                Some("postfix") => "closing",
                _ => "normal",
            };
            format!("math.class(\"{class}\", {content})")
        }
        _ if is_one_of(node, "|‖∥/") && is_middle(node) => format!("math.mid({content})"),
        (_, Some(0.0)) if text == "," => format!("math.class(\"normal\", {content})"),
        (Some(0.0), Some(0.0)) if !is_one_of(node, FENCES) => {
            format!("math.class(\"normal\", {content})")
        }
        _ if text.chars().count() > 1 => format!("math.class(\"relation\", {content})"),
        _ => content,
    }
}

fn is_middle(node: Node) -> bool {
    let has_neighbours = node.prev_sibling().is_some() && node.next_sibling().is_some();
    has_neighbours && node.attribute("stretchy") == Some("true")
}

fn words(node: Node) -> String {
    let piece = |text: Node| {
        let words = string(&text.text().unwrap_or_default().replace(' ', "\u{a0}"));
        let call = |content, tag: Node| match tag.tag_name().name() {
            "b" => format!("math.bold({content})"),
            "i" => format!("math.italic({content})"),
            "code" => format!("code({content})"),
            _ => content,
        };
        format!(
            "#{}",
            text.ancestors().take_while(|it| *it != node).fold(format!("text({words})"), call)
        )
    };
    format!("[{}]", String::from_iter(node.descendants().filter(Node::is_text).map(piece)))
}

fn stacked(node: Node, parts: &[Node]) -> String {
    let (base, is_over) = (element(parts[0]), node.has_tag_name("mover"));
    if let [_, mark] = *parts {
        let side = if is_over { "over" } else { "under" };
        let is_accent = node.has_attribute("accent") && is_over;
        if let Some((_, accent)) = ACCENTS.iter().find(|it| is_accent && is_one_of(mark, it.0)) {
            return format!("math.accent({base}, \"{accent}\")");
        }
        let lines =
            [("‾_\u{332}\u{305}", "line"), ("⏞⏟", "brace"), ("⎴⎵", "bracket"), ("⏜⏝", "paren")];
        if let Some((_, name)) = lines.iter().find(|it| is_one_of(mark, it.0)) {
            return format!("math.{side}{name}({base})");
        }
    }
    let is_movable = match parts[0].attribute("movablelimits") {
        Some(movable) => movable == "true",
        None => is_one_of(parts[0], LARGE_OPERATORS),
    };
    let base = if is_one_of(parts[0], "→←↔⇒⇐⇔↦") {
        format!("math.stretch({base})")
    } else {
        base
    };
    let sides = if is_over { &["t"][..] } else { &["b", "t"] };
    let scripts =
        sides.iter().zip(&parts[1..]).map(|(side, it)| format!(", {side}: {}", element(*it)));
    format!(
        "math.attach(math.limits({base}, inline: {}){})",
        !is_movable,
        String::from_iter(scripts)
    )
}

fn enclosed(node: Node) -> String {
    let (notation, content) = (node.attribute("notation").unwrap_or_default(), row(node));
    match (notation.contains("updiagonal"), notation.contains("downdiagonal")) {
        (true, true) => format!("math.cancel({content}, cross: true)"),
        (false, false) if notation.contains("strike") => {
            format!("math.cancel({content}, angle: 90deg)")
        }
        (false, false) => boxed(&content),
        (_, is_down) => format!("math.cancel({content}, inverted: {is_down})"),
    }
}

fn table(rows: &[Node]) -> String {
    // Numbered equations have a margin on each side, and the right one holds the number.
    let is_margin = |it: &Node| style(*it, "width").is_some();
    let is_wanted = |it: &Node| !is_margin(it) || it.has_children();
    let cells = Vec::from_iter(
        rows.iter().map(|it| Vec::from_iter(parts(*it).into_iter().filter(is_wanted))),
    );
    // What `\boxed` becomes.
    if let [only] = Vec::from_iter(cells.iter().flatten().filter(|it| it.has_children()))[..]
        && style(*only, "border-right").is_some()
    {
        return boxed(&row(*only));
    }
    let columns = cells.iter().map(Vec::len).max().unwrap_or(0);
    let aligns = |side: &str| {
        let is_aligned = |it: &Node| style(*it, "text-align").is_some_and(|it| it.ends_with(side));
        cells.iter().flatten().filter(|it| !is_margin(it)).any(is_aligned)
    };
    let is_display =
        rows.first().and_then(Node::parent).and_then(|it| it.attribute("displaystyle"))
            == Some("true");
    let cell = |it: &Node| match is_display {
        _ if is_margin(it) => format!("[#h(2em)#{}]", row(*it)),
        true => format!("math.display({})", row(*it)),
        false => row(*it),
    };
    // Equations that meet at their signs are one column, with points to align at.
    let is_centred = |it: &Node| style(*it, "text-align").is_none();
    let meets =
        aligns("right") && aligns("left") && is_display && !cells.iter().flatten().any(is_centred);
    let line = |cells: &Vec<Node>| match meets {
        true => format!(", ([#{}],)", Vec::from_iter(cells.iter().map(cell)).join("#$&$.body#")),
        false => {
            let padding = "[],".repeat(columns.max(1) - cells.len());
            format!(", ({}{padding})", String::from_iter(cells.iter().map(|it| cell(it) + ",")))
        }
    };
    let align = ["left", "right"].into_iter().find(|it| aligns(it)).unwrap_or("center");
    let has_line = |it: &Node, side| {
        style(*it, side).is_some_and(|it| !it.starts_with('0') || it.starts_with("0."))
    };
    let down =
        cells.first().into_iter().flatten().enumerate().filter(|it| has_line(it.1, "border-right"));
    let down = String::from_iter(down.map(|it| format!("{},", it.0 + 1)));
    let is_under_line = |it: &Node| it.descendants().take(2).any(|it| has_line(&it, "border-top"));
    let across = rows.iter().enumerate().filter(|it| is_under_line(it.1) && it.0 > 0);
    let across = String::from_iter(across.map(|it| format!("{},", it.0)));
    let lines = if meets {
        String::new()
    } else {
        format!(", augment: (vline: ({down}), hline: ({across}))")
    };
    let rows = String::from_iter(cells.iter().map(line));
    format!("math.mat(delim: none, align: {align}, row-gap: 0.4em, column-gap: 0.9em{lines}{rows})")
}
