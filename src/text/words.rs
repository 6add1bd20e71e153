//! Names and headings, less what differs between those who type them.

use unicode_normalization::UnicodeNormalization;

/// The words of a name, in lower case and without accents.
pub fn words(name: &str) -> Vec<String> {
    let mut plain = String::new();
    for letter in name.nfkd().flat_map(char::to_lowercase) {
        match letter {
            '\u{300}'..='\u{36f}' | '\'' | '’' => {}
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' => plain.push('d'),
            'ı' => plain.push('i'),
            other => plain.push(other),
        }
    }
    let is_gap = |it: char| it.is_whitespace() || it.is_ascii_punctuation() || "–—".contains(it);
    plain.split(is_gap).filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

/// Words run together. Numbers stay apart, so that `p1-1` is not `p11`.
pub fn joined<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    words.into_iter().fold(String::new(), |key, word| {
        let parts_numbers = key.ends_with(char::is_numeric) && word.starts_with(char::is_numeric);
        key + if parts_numbers { "." } else { "" } + word
    })
}

/// The same for names that differ only in case, accents and separators.
pub fn key(name: &str) -> String {
    joined(&words(name))
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit())
}

/// Whether `word` is in a list that spaces part.
pub fn among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}
