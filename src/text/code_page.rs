//! Text in a Windows code page, which nothing in the file names.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, WINDOWS_1252};

use super::decode;

/// How much text outside UTF-8 is weighed.
const SAMPLE: usize = 64 * 1024;

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

/// `None` for UTF-8.
pub fn guess_code_page(bytes: &[u8]) -> Option<&'static Encoding> {
    str::from_utf8(bytes).err()?;
    let foreign = lines(bytes).filter(|it| str::from_utf8(it).is_err());
    let sample: Vec<u8> = foreign.flatten().copied().take(SAMPLE).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, false);
    detector.feed(b"\n", sample.len() < SAMPLE);
    Some(detector.guess(None, Utf8Detection::Deny))
}

/// `None` if it is UTF-8 already. Each line is read alone, since a file that two editors have
/// saved may be in both.
pub fn from_code_page(bytes: &[u8]) -> Option<String> {
    let code_page = guess_code_page(bytes)?;
    let read = |line| match decode(line, code_page) {
        decoded if decoded.is_damaged => decode(line, WINDOWS_1252).text,
        decoded => decoded.text,
    };
    Some(lines(bytes).map(read).collect())
}

/// In UTF-8 or in a code page, whichever it is.
pub fn in_any_code_page(bytes: &[u8]) -> String {
    from_code_page(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes).into_owned())
}

#[cfg(test)]
mod tests {
    use encoding_rs::{EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251};
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn common_code_pages_are_read_back(
            (code_page, words) in select(vec![
                (WINDOWS_1252, "le résultat est déjà calculé"),
                (WINDOWS_1250, "součet dvou čísel, žádné přetečení"),
                (WINDOWS_1251, "сумма двух чисел"),
                (GBK, "计算两个整数的和并输出结果"),
                (SHIFT_JIS, "二つの整数の和を表示する"),
                (EUC_KR, "두 정수의 합을 출력한다"),
            ]),
            code in "([a-z(){};=é ]{0,20}\n){0,4}",
        ) {
            let comment = format!("// {words}\n");
            let saved = [code.as_bytes(), &code_page.encode(&comment).0].concat();
            prop_assert_eq!(from_code_page(&saved), Some(code + &comment));
        }
    }
}
