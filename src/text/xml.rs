//! The XML parser recurses into elements, and compares an element's attributes pair by pair.

const MOST_ATTRIBUTES: usize = 64;

/// Refuses, with its offset, what would be too much for the parser. All else is left to that.
pub fn check_xml_shape(text: &str, deepest: usize) -> Result<(), (usize, String)> {
    const OPAQUE: [(&str, &str); 3] = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
    let (mut at, mut depth) = (0, 0_usize);
    let next = |from: usize, wanted: &str| text[from..].find(wanted).map(|it| from + it);
    while let Some(start) = next(at, "<") {
        if let Some((open, close)) = OPAQUE.iter().find(|it| text[start..].starts_with(it.0)) {
            at = next(start + open.len(), close).unwrap_or(text.len());
            continue;
        }
        let (mut quote, mut attributes) = (None, 0);
        let length = text[start..].find(|symbol| {
            match (quote, symbol) {
                (None, '"' | '\'') => (quote, attributes) = (Some(symbol), attributes + 1),
                (Some(open), _) if open == symbol => quote = None,
                _ => {}
            }
            quote.is_none() && symbol == '>'
        });
        at = length.map_or(text.len(), |length| start + length);
        let tag = &text[start..at];
        if tag.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !tag.ends_with('/') {
            depth += 1;
        }
        if depth > deepest {
            return Err((start, format!("elements nest more than {deepest} deep; close them")));
        }
        if attributes > MOST_ATTRIBUTES {
            return Err((start, format!("this has more than {MOST_ATTRIBUTES} attributes")));
        }
    }
    Ok(())
}
