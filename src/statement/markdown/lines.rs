//! Markdown line by line, so that it can be mended and a fault still names the author's line.

/// A `$$` with no partner this near is text.
const LONGEST_DISPLAY: usize = 100;
const MOST_INNER_DOLLARS: usize = 9;

/// Each with its number in the file.
pub struct Lines(pub Vec<(usize, String)>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self((1..).zip(text.lines().map(str::to_owned)).collect())
    }

    pub(super) fn into_text(self) -> (String, Vec<usize>) {
        self.0.into_iter().map(|(number, line)| (line + "\n", number)).unzip()
    }

    /// Sites find formulas before they read Markdown, so authors write some that Markdown alone
    /// would break: with spaces inside the dollars, bars in a table, or lines that begin with `-`.
    pub(super) fn with_formulas_mended(self) -> Self {
        let (mut mended, mut fence, mut rest) = (Vec::new(), None, &self.0[..]);
        while let [(number, line), after @ ..] = rest {
            rest = after;
            let start = line.trim_start();
            let marks = ["```", "~~~"]
                .into_iter()
                .find(|it| start.starts_with(it) && !start.trim_start_matches('`').contains('`'));
            if fence.is_some() || marks.is_some() {
                fence = if fence == marks { None } else { fence.or(marks) };
                mended.push((*number, line.clone()));
                continue;
            }
            let mut line = line.clone();
            let closer = match line.matches("$$").count() % 2 {
                1 if !line.contains('`') => Some("$$".to_owned()),
                _ if start.trim_end() == "\\[" => Some("\\]".to_owned()),
                _ => None,
            };
            // MathJax needs no dollars around an environment.
            let name = start.strip_prefix("\\begin{").and_then(|it| it.split_once('}'));
            let bare_end =
                name.filter(|_| !line.contains('$')).map(|it| format!("\\end{{{}}}", it.0));
            let closer = closer.or(bare_end.clone().filter(|it| !line.contains(it)));
            let mut near = rest.iter().take(LONGEST_DISPLAY);
            if let Some(last) = closer.and_then(|end| near.position(|it| it.1.contains(&end))) {
                for (_, more) in &rest[..=last] {
                    line = format!("{line} {}", more.trim_start_matches(['>', ' ']));
                }
                rest = &rest[last + 1..];
            }
            if bare_end.is_some_and(|it| line.trim_end().ends_with(&it)) {
                line = format!("$${}$$", line.trim());
            }
            mended.push((*number, mended_line(&line)));
        }
        Self(mended)
    }
}

fn mended_line(line: &str) -> String {
    if line.starts_with("    ") && !line.trim_start().starts_with(['-', '*']) {
        return line.to_owned();
    }
    let is_row = line.trim_start().starts_with('|');
    let mend = |piece| match piece {
        Piece::Text(text) => text.to_owned(),
        Piece::Formula(tex, is_display) => {
            let dollars = if is_display { "$$" } else { "$" };
            let tex =
                if is_row { tex.replace("\\|", "|").replace('|', "\\vert ") } else { tex.into() };
            let tex = tex.trim();
            let brace = if tex.ends_with('\\') && !tex.ends_with("\\\\") { " {}" } else { "" };
            format!("{dollars}{tex}{brace}{dollars}")
        }
    };
    // Every other part is code.
    let parts = line.split('`').enumerate().map(|(index, part)| match index % 2 {
        0 => pieces(part).into_iter().map(mend).collect(),
        _ => part.to_owned(),
    });
    parts.collect::<Vec<String>>().join("`")
}

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Text(&'a str),
    /// With whether it is displayed.
    Formula(&'a str, bool),
}

pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let is_dollar = |at: &usize| !text[..*at].ends_with('\\') || text[..*at].ends_with("\\\\");
    let dollars = Vec::from_iter(text.match_indices('$').map(|it| it.0).filter(is_dollar));
    let (mut pieces, mut done, mut rest) = (Vec::new(), 0, &dollars[..]);
    while let [open, after @ ..] = rest {
        // Dollars inside braces, as in `\text{if $x$}`, end nothing.
        let is_closed = |end: &usize| {
            let tex = text[*open..*end].replace("\\{", "").replace("\\}", "");
            tex.matches('{').count() <= tex.matches('}').count()
        };
        let width = if after.len() > 2 && after[0] == open + 1 { 2 } else { 1 };
        let ends = &rest[width..];
        let skipped = ends.iter().take(MOST_INNER_DOLLARS).position(is_closed).unwrap_or(0);
        let end =
            ends.get(skipped..skipped + width).filter(|it| it[width - 1] == it[0] + width - 1);
        let tex = end.map_or("", |it| &text[open + width..it[0]]);
        if tex.trim().is_empty() || (width == 1 && !is_formula(tex)) {
            rest = after;
            continue;
        }
        pieces.extend([Piece::Text(&text[done..*open]), Piece::Formula(tex, width == 2)]);
        (done, rest) = (ends[skipped] + width, &ends[skipped + width..]);
    }
    pieces.push(Piece::Text(&text[done..]));
    pieces
}

/// As opposed to what lies between the dollars of `$5 or $6`.
fn is_formula(tex: &str) -> bool {
    let is_word = |it: &str| it.len() > 1 && it.chars().all(char::is_alphabetic);
    let is_price = tex.starts_with(|it: char| it.is_ascii_digit()) && tex.ends_with(' ');
    tex.trim() == tex
        || tex.contains(['\\', '^', '_', '{'])
        || !(is_price || tex.contains(['|', '\n']) || tex.split(' ').any(is_word))
}
