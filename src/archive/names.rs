//! The text of entries' names. Old tools write them in the machine's code page, and don't say which.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

use crate::text::decode;

/// The upper half of code page 850. It has each Latin letter of code page 437 in the same place.
const DOS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐\
                   └┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{ad}±‗¾¶§÷¸°¨·¹³²■\u{a0}";

/// Decodes the names of one archive, which all come from one machine.
pub struct Decoder {
    /// For names that aren't UTF-8. `None` is [`DOS`], which the detector doesn't know.
    code_page: Option<&'static Encoding>,
}

impl Decoder {
    pub fn for_names<'a>(names: impl Iterator<Item = &'a [u8]>) -> Self {
        const ENOUGH: usize = 2000;
        let names: Vec<_> = names.filter(|it| str::from_utf8(it).is_err()).take(ENOUGH).collect();
        let sample = names.join(&b'\n');
        if reads_as_latin(&from_dos(&sample)) {
            return Self { code_page: None };
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&[&sample[..], b"\n"].concat(), true);
        let guess = detector.guess(None, Utf8Detection::Deny);
        // DOS has its commonest letters where Windows has punctuation.
        let is_dos = guess == WINDOWS_1252 && sample.iter().any(|it| (0x80..0xa0).contains(it));
        Self { code_page: (!is_dos).then_some(guess) }
    }

    /// With accents composed, as a keyboard types them and macOS doesn't store them.
    pub fn decode(&self, name: &[u8]) -> String {
        let decoded = decode(name, self.code_page.unwrap_or(UTF_8));
        if decoded.is_damaged { from_dos(name) } else { decoded.text }.nfc().collect()
    }
}

fn from_dos(bytes: &[u8]) -> String {
    let upper = |byte: u8| DOS.chars().nth(usize::from(byte.checked_sub(0x80)?));
    bytes.iter().map(|&byte| upper(byte).unwrap_or(char::from(byte))).collect()
}

/// Whether the text outside ASCII is accented letters in ordinary words.
fn reads_as_latin(text: &str) -> bool {
    let words = text.split(|it: char| it.is_ascii() && !it.is_ascii_alphabetic());
    let (mut plain, mut accented) = (0, 0);
    for word in words.filter(|word| !word.is_ascii()) {
        let letters: Vec<char> = word.chars().collect();
        let is_odd = letters
            .windows(2)
            .any(|pair| pair[0].is_lowercase() && pair[1].is_uppercase() && !pair[1].is_ascii());
        if is_odd || !letters.iter().all(|it| it.is_alphabetic()) {
            return false;
        }
        plain += letters.iter().filter(|it| it.is_ascii_lowercase()).count();
        plain += letters.windows(2).filter(|it| it.iter().all(char::is_ascii_uppercase)).count();
        accented += letters.iter().filter(|it| !it.is_ascii()).count();
    }
    plain >= accented
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_KR, GBK, IBM866, SHIFT_JIS, WINDOWS_1251};
    use proptest::prelude::*;

    use super::*;

    fn decoded(name: &[u8]) -> String {
        Decoder::for_names([name].into_iter()).decode(name)
    }

    #[test]
    fn code_pages_are_told_apart() {
        assert_eq!(decoded(b"\x9abung/gr\x94\xe1e.py"), "Übung/größe.py");
        assert_eq!(decoded(b"caf\x82/r\x82sum\x82.c"), "café/résumé.c");
        assert_eq!(decoded(b"l\x9bsning.c"), "løsning.c");
        assert_eq!(decoded(b"\x9aBUNG.C"), "ÜBUNG.C");
        for (encoding, name) in [
            (IBM866, "задача/решение.cpp"),
            (WINDOWS_1251, "задача/решение.cpp"),
            (WINDOWS_1252, "Übung/größe.py"),
            (WINDOWS_1252, "café/résumé.c"),
            (GBK, "第一题/测试数据.in"),
            (BIG5, "第一題/測試資料.in"),
            (SHIFT_JIS, "課題/ソート表.c"),
            (SHIFT_JIS, "テスト/1.in"),
            (EUC_KR, "과제/정렬 문제.c"),
        ] {
            assert_eq!(decoded(&encoding.encode(name).0), name, "{}", encoding.name());
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn utf8_comes_out_composed_among_any_other_names(
            name in "[a-zéÅñ한ガ李/ ]{1,20}",
            other in any::<Vec<u8>>(),
        ) {
            let stored: String = name.nfd().collect();
            let decoder = Decoder::for_names([stored.as_bytes(), &other].into_iter());
            prop_assert_eq!(decoder.decode(stored.as_bytes()), name);
            prop_assert_eq!(decoder.decode(&other).is_empty(), other.is_empty());
        }
    }
}
