//! Files as editors save them (BOM, CRLF, UTF-16), read as plain UTF-8 with LF.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Cursor, ErrorKind, Read, Write};
use std::path::Path;
use std::{fmt, mem};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use memchr::memchr;

use crate::units::format_size;

/// How much of a file's start decides its encoding.
const HEAD: usize = 4096;
const BLOCK: usize = 64 * 1024;

pub struct Decoded {
    pub text: String,
    /// Some bytes made no character, and became U+FFFD.
    pub is_damaged: bool,
}

/// UTF-8 is believed over a code page, since editors convert a text and leave its label alone.
pub fn decode(bytes: &[u8], encoding: &'static Encoding) -> Decoded {
    let is_utf8 = encoding.is_ascii_compatible() && str::from_utf8(bytes).is_ok();
    let encoding = if is_utf8 { UTF_8 } else { encoding };
    let (text, is_damaged) = encoding.decode_without_bom_handling(bytes);
    Decoded { text: text.into_owned(), is_damaged }
}

/// How a file differs from plain UTF-8 with LF. Displays as what the file "has".
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Quirks {
    pub utf16: Option<&'static Encoding>,
    bom: bool,
    crlf: bool,
}

impl Quirks {
    /// Whether [`normalize`] would copy the file unchanged.
    pub fn is_clean(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for Quirks {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = |it| if it == UTF_16LE { "UTF-16 LE encoding" } else { "UTF-16 BE encoding" };
        let encoding = self.utf16.map(name);
        let parts = [encoding, self.bom.then_some("a BOM"), self.crlf.then_some("CRLF line ends")];
        match parts.into_iter().flatten().collect::<Vec<_>>().as_slice() {
            [] => formatter.write_str("plain text with LF line ends"),
            [only] => formatter.write_str(only),
            [most @ .., last] => write!(formatter, "{} and {last}", most.join(", ")),
        }
    }
}

pub fn quirks(reader: impl Read) -> io::Result<Quirks> {
    copy_normalized(reader, io::sink())
}

/// Writes the same text in plain UTF-8 with LF. A CR that ends no line stays, and so do bytes that
/// aren't UTF-8. CR CR LF, the mark of a file converted twice, is one line end.
pub fn normalize(reader: impl Read, writer: impl Write) -> io::Result<()> {
    copy_normalized(reader, BufWriter::with_capacity(BLOCK, writer)).map(drop)
}

fn copy_normalized(reader: impl Read, mut writer: impl Write) -> io::Result<Quirks> {
    let (mut found, mut body) = open(reader)?;
    let mut held_crs = 0_u64;
    loop {
        let piece = body.fill_buf()?;
        let text = &piece[..memchr(b'\r', piece).unwrap_or(piece.len())];
        match piece.first() {
            Some(b'\r') => held_crs += 1,
            Some(b'\n') => found.crlf |= mem::take(&mut held_crs) > 0,
            _ => (0..mem::take(&mut held_crs)).try_for_each(|_| writer.write_all(b"\r"))?,
        }
        if piece.is_empty() {
            return writer.flush().map(|()| found);
        }
        writer.write_all(text)?;
        let length = text.len().max(1);
        body.consume(length);
    }
}

/// A config file or statement, normalised; Windows-1252 when it isn't UTF-8.
pub fn read_text(path: &Path, most_bytes: u64) -> io::Result<String> {
    Ok(decode(&read_normalized(path, most_bytes)?, WINDOWS_1252).text)
}

/// As [`read_text`], and a lone CR ends a line, as in old Mac editors.
pub fn read_lines(path: &Path, most_bytes: u64) -> io::Result<String> {
    Ok(read_text(path, most_bytes)?.replace('\r', "\n"))
}

/// As with `std::fs`, the caller adds the path to an error.
pub fn read_normalized(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    // Asked before opening, since opening a named pipe waits for a writer.
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder, not a text file"));
    }
    if !metadata.is_file() {
        let message = "it is a pipe, socket or device, not a text file";
        return Err(io::Error::new(ErrorKind::InvalidInput, message));
    }
    let mut saved = Vec::new();
    if metadata.len() <= most_bytes {
        File::open(path)?.take(most_bytes.saturating_add(1)).read_to_end(&mut saved)?;
    }
    if metadata.len().max(saved.len() as u64) > most_bytes {
        let message = format!("it is larger than the limit of {}", format_size(most_bytes));
        return Err(io::Error::new(ErrorKind::FileTooLarge, message));
    }
    let mut plain = Vec::with_capacity(saved.len());
    normalize(saved.as_slice(), &mut plain).map(|()| plain)
}

/// The file as UTF-8 with no BOM, and what its start tells. Only UTF-16 is read whole.
fn open(reader: impl Read) -> io::Result<(Quirks, impl BufRead)> {
    let refusal = |why: String| Err(io::Error::new(ErrorKind::InvalidData, why));
    let (mut head, mut rest) = (Vec::with_capacity(HEAD), BufReader::with_capacity(BLOCK, reader));
    rest.by_ref().take(HEAD as u64).read_to_end(&mut head)?;
    if is_utf32(&head) {
        return refusal("it is UTF-32, which is not read; save it as UTF-8".to_owned());
    }
    let (encoding, bom) = Encoding::for_bom(&head).unwrap_or_else(|| (without_bom(&head), 0));
    head.drain(..bom);
    let utf16 = (encoding != UTF_8).then_some(encoding);
    if utf16.is_some() {
        rest.read_to_end(&mut head)?;
        let Decoded { text, is_damaged } = decode(&head, encoding);
        if let Some((before, after)) = text.split_once('\u{fffd}').filter(|_| is_damaged) {
            let fault = match after {
                "" => "ends in the middle of a character".to_owned(),
                _ => format!("line {} has half a surrogate pair", before.split('\n').count()),
            };
            return refusal(format!("it is UTF-16 but {fault}; save it again as UTF-8"));
        }
        head = text.into_bytes();
    }
    Ok((Quirks { utf16, bom: bom > 0, crlf: false }, Cursor::new(head).chain(rest)))
}

/// `encoding_rs` would take it for UTF-16, or for UTF-8 full of NULs.
fn is_utf32(head: &[u8]) -> bool {
    matches!(head, [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..])
        || is_wide_text(head, u32::from_le_bytes)
        || is_wide_text(head, u32::from_be_bytes)
}

/// `chardetng` never guesses UTF-16.
fn without_bom(head: &[u8]) -> &'static Encoding {
    match head {
        _ if is_wide_text(head, |unit| u16::from_le_bytes(unit).into()) => UTF_16LE,
        _ if is_wide_text(head, |unit| u16::from_be_bytes(unit).into()) => UTF_16BE,
        _ => UTF_8,
    }
}

/// Unmistakable without a BOM: whole units, most of them ASCII, no control characters, and either
/// a line end or too many to be chance.
fn is_wide_text<const WIDTH: usize>(head: &[u8], value: impl Fn([u8; WIDTH]) -> u32) -> bool {
    let (units, rest) = head.as_chunks::<WIDTH>();
    let values = || units.iter().map(|&unit| value(unit));
    rest.is_empty()
        && memchr(0, head).is_some()
        && values().all(|value| matches!(value, 0x09..=0x0d | 0x20..=0x7e | 0xa0..=0x10_ffff))
        && values().filter(|&value| value < 0x80).count() * 2 > units.len()
        && (units.len() >= 8 || (units.len() >= 2 && values().any(|value| value == 0x0a)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    struct Trickle<'a>(&'a [u8], usize);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let most = buffer.len().min(self.1);
            self.0.read(&mut buffer[..most])
        }
    }

    fn plain(saved: impl Read) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        normalize(saved, &mut text).map(|()| text)
    }

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn names_the_quirks() {
        let named = |saved: &[u8]| quirks(saved).unwrap().to_string();
        assert_eq!(named(b"\xef\xbb\xbf1\r\n"), "a BOM and CRLF line ends");
        assert_eq!(named(&utf16("1\n", u16::to_be_bytes)), "UTF-16 BE encoding");
        let notepad = utf16("\u{feff}1\r\n", u16::to_le_bytes);
        assert_eq!(named(&notepad), "UTF-16 LE encoding, a BOM and CRLF line ends");
    }

    #[test]
    fn leaves_other_bytes_alone() {
        for saved in [&b""[..], b"a\rb\r\r", b"\xe9\xff\n", b"a\0b\0", b"\0\0\0\0", b"1\0\n"] {
            assert!(quirks(saved).unwrap().is_clean(), "{saved:?}");
            assert_eq!(plain(saved).unwrap(), saved);
        }
    }

    #[test]
    fn names_what_it_cannot_decode() {
        for (saved, cause) in [
            (&b"\xff\xfe\0\x001\0\0\0"[..], "UTF-32"),
            (b"1\0\0\0\n\0\0\0", "UTF-32"),
            (b"\xff\xfe1\0\n", "middle of a character"),
            (b"\xff\xfe\n\0\0\xd81\0", "line 2 has half a surrogate"),
        ] {
            assert!(quirks(saved).is_err());
            let error = plain(saved).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::InvalidData);
            assert!(error.to_string().contains(cause), "{error}");
        }
    }

    #[test]
    fn reads_small_regular_files_only() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("statement.md");
        fs::write(&path, b"caf\xe9 \x80\r\n").unwrap();
        assert_eq!(read_text(&path, 8).unwrap(), "café €\n");
        assert!(read_text(&path, 7).unwrap_err().to_string().contains("limit of 7 B"));
        fs::write(&path, "a\rb\r\n").unwrap();
        assert_eq!(read_lines(&path, 8).unwrap(), "a\nb\n");
        assert!(read_text(folder.path(), 8).unwrap_err().to_string().contains("folder"));
        let pipe = folder.path().join("pipe");
        rustix::fs::mkfifoat(rustix::fs::CWD, &pipe, rustix::fs::Mode::RWXU).unwrap();
        assert!(read_text(&pipe, 8).unwrap_err().to_string().contains("pipe"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_way_of_saving_reads_the_same(
            tail in "([a é李😀\u{fffd}\n]|\r1){0,30}",
            padding in prop_oneof![40..50_usize, 2030..2050_usize, 4070..4100_usize],
            line_end in "\r{0,2}\n",
            bom in "\u{feff}?",
            encoding in 0..3,
            step in 1..9_usize,
        ) {
            let text = "7".repeat(padding + tail.len()) + &tail;
            let saved = bom + &text.replace('\n', &line_end);
            let saved = match encoding {
                0 => saved.into_bytes(),
                1 => utf16(&saved, u16::to_le_bytes),
                _ => utf16(&saved, u16::to_be_bytes),
            };
            prop_assert_eq!(plain(Trickle(&saved, step))?, text.as_bytes());
            prop_assert_eq!(quirks(Trickle(&saved, step))?.is_clean(), saved == text.as_bytes());
        }
    }
}
