//! A formula as MathML that holds nothing else, or why it has none.

use math_core::{MathCoreConfig, MathDisplay};

use super::mathml::{LONGEST, with_converter};

const ELEMENTS: &str = "math mi mn mo mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom \
    msub msup msubsup munder mover munderover mmultiscripts mprescripts mtable mtr mtd menclose \
    b i code span";
const ATTRIBUTES: &str = "display displaystyle scriptlevel mathvariant style class form stretchy \
    symmetric largeop movablelimits lspace rspace minsize maxsize accent accentunder \
    linethickness width height depth voffset columnspan notation";
/// Of elements, which a typesetter must be able to follow.
const DEEPEST: usize = 40;
const MOST_EDITS: usize = 128;

/// Commands of packages and sites, and what standard LaTeX writes for each.
const SYNONYMS: &str = "t=\\texttt mbox=\\text hbox=\\text emph=\\textit textnormal=\\text \
    textsc=\\text lcm=\\operatorname{lcm} mathbbm=\\mathbb nicefrac=\\tfrac sfrac=\\tfrac \
    and=\\land or=\\lor dotsc=\\ldots dotsb=\\cdots dotsm=\\cdots fbox=\\boxed num= numprint= \
    nonumber= notag= hfill= small= large= Large= LARGE= huge= normalsize= footnotesize= scriptsize=";
/// Environments that the converter lacks, and the nearest that it has.
const ENVIRONMENTS: [(&str, &str, &str); 4] = [
    ("split", "aligned", ""),
    ("smallmatrix", "matrix", ""),
    ("eqnarray", "darray", "{rcl}"),
    ("eqnarray*", "darray", "{rcl}"),
];
/// Standard commands that it lacks.
const MACROS: [(&str, &str); 4] = [
    ("substack", r"\begin{subarray}{c}#1\end{subarray}"),
    ("boxed", r"\begin{array}{|c|}\hline #1\\\hline\end{array}"),
    ("tag", r"\qquad(#1)"),
    ("pod", r"\quad(#1)"),
];

/// The same formula, without the commands and the liberties that only some readers take.
pub fn standard(tex: &str) -> String {
    if tex.len() > LONGEST {
        return tex.to_owned();
    }
    let (mut standard, mut rest) = (String::new(), tex);
    // For each open brace, whether it holds text.
    let (mut groups, mut wants_text) = (Vec::new(), false);
    while let Some(next) = rest.chars().next() {
        let letters = rest[next.len_utf8()..].bytes().take_while(u8::is_ascii_alphabetic).count();
        let length = if next == '\\' {
            rest.ceil_char_boundary(1 + letters.max(1))
        } else {
            next.len_utf8()
        };
        let mut token;
        (token, rest) = rest.split_at(length);
        let mut synonyms = SYNONYMS.split(' ').filter_map(|it| it.split_once('='));
        token = synonyms.find(|it| token.strip_prefix('\\') == Some(it.0)).map_or(token, |it| it.1);
        match token {
            "{" => groups.push(wants_text),
            "}" => drop(groups.pop()),
            "\\textcolor" => {
                if let Some((colour, after)) = rest.split_once("}{") {
                    standard += &format!("{{\\color{colour}}}");
                    groups.push(false);
                    (token, rest) = ("", after);
                }
            }
            "%" => token = "\\%",
            // A formula inside text is the same as text on both sides of it.
            "$" if groups.last() == Some(&true) && rest.contains('$') => {
                let (inner, after) = rest.split_once('$').unwrap_or_default();
                standard += &format!("}}{inner}\\text{{");
                (token, rest) = ("", after);
            }
            _ => {}
        }
        wants_text = token.starts_with("\\text") || (wants_text && token == " ");
        standard += token;
    }
    let has_rows = standard.replace("\\&", "").contains('&') || standard.contains("\\\\");
    match has_rows && !standard.contains("\\begin") && !standard.contains("\\substack") {
        true if standard.contains("\\\\") && !standard.contains('&') => {
            format!("\\begin{{gathered}}{standard}\\end{{gathered}}")
        }
        true if standard.contains("\\\\") || standard.contains("&=") => {
            format!("\\begin{{aligned}}{standard}\\end{{aligned}}")
        }
        _ => standard,
    }
}

pub fn to_mathml(tex: &str, is_display: bool) -> Result<String, String> {
    let display = if is_display { MathDisplay::Block } else { MathDisplay::Inline };
    let mut tex = standard(tex);
    for (name, other, columns) in ENVIRONMENTS {
        tex = tex.replace(&format!("\\begin{{{name}}}"), &format!("\\begin{{{other}}}{columns}"));
        tex = tex.replace(&format!("\\end{{{name}}}"), &format!("\\end{{{other}}}"));
    }
    let macros = MACROS.map(|(name, body)| (name.to_owned(), body.to_owned())).into();
    let config =
        MathCoreConfig { macros, allow_unreliable_rendering: true, ..MathCoreConfig::default() };
    let converted = with_converter(&tex, display, config, |convert| {
        let mut tex = tex.clone();
        for _ in 0..MOST_EDITS {
            let error = match convert(&tex) {
                Ok(markup) => return Some(checked(markup)),
                Err(error) => error,
            };
            // Authors leave the backslash out, as in `\texttt{a_b}`.
            match tex.get(error.0.clone()) {
                Some("#" | "&") => tex.insert(error.0.start, '\\'),
                Some("_") if tex[..error.0.start].contains("\\text") => {
                    tex.insert(error.0.start, '\\')
                }
                _ => return Some(Err(error.error_message())),
            }
        }
        None
    });
    converted.unwrap_or_else(|| Err(format!("it is longer than {LONGEST} bytes, or too involved")))
}

/// The converter copies the argument of `\operatorname` unescaped, so its output is not trusted.
fn checked(markup: String) -> Result<String, String> {
    let is_harmless = |node: roxmltree::Node| {
        ELEMENTS.split(' ').any(|name| node.has_tag_name(name))
            && node.attributes().all(|it| ATTRIBUTES.split(' ').any(|name| it.name() == name))
            && node.attribute("style").is_none_or(loads_nothing)
    };
    let document = roxmltree::Document::parse(&markup).ok();
    let document = document.filter(|_| !markup.contains("<!") && !markup.contains("<?"));
    let elements = || document.iter().flat_map(|it| it.descendants()).filter(|it| it.is_element());
    if document.is_none() || !elements().all(is_harmless) {
        Err("it holds a link or markup".to_owned())
    } else if elements().any(|it| it.ancestors().nth(DEEPEST).is_some()) {
        Err(format!("it nests more than {DEEPEST} deep"))
    } else {
        Ok(markup)
    }
}

/// It calls no function such as `url`.
fn loads_nothing(style: &str) -> bool {
    !style.replace("calc(", "").contains(['(', '\\'])
}
