//! Characters that can't be seen, or that pass for others.

/// The first character of `bytes`, where a reader could not tell it from `other`, or see it at all.
pub fn describe(bytes: &[u8], other: Option<u8>) -> Option<String> {
    let character = bytes.utf8_chunks().next()?.valid().chars().next()?;
    let faces_letter = other.is_some_and(|it| it.is_ascii_alphabetic());
    let what = match character {
        '\u{a0}' | '\u{202f}' => "a no-break space",
        '\u{2000}'..='\u{200a}' | '\u{3000}' => "a space that is not the usual one",
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => "an invisible character",
        '\u{2010}'..='\u{2015}' | '\u{2212}' if other == Some(b'-') => "a dash that is not -",
        '‘' | '’' | '“' | '”' if matches!(other, Some(b'\'' | b'"')) => "a curly quote",
        '\u{ff01}'..='\u{ff5e}' if other == Some((character as u32 - 0xfee0) as u8) => {
            "a full-width character"
        }
        _ if faces_letter && "АВЕКМНОРСТХаеорсухі".contains(character) => {
            "a Cyrillic letter"
        }
        _ if faces_letter && "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο".contains(character) => {
            "a Greek letter"
        }
        _ => return None,
    };
    Some(format!("{what} (U+{:04X})", character as u32))
}
