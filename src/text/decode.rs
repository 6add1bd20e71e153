//! Files as editors save them (BOM, CRLF, UTF-16), read as plain UTF-8 with LF.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Write};
use std::path::Path;

use encoding_rs::{DecoderResult, UTF_16BE, UTF_16LE, WINDOWS_1252};
use memchr::{memchr, memmem};

use crate::units::format_size;

/// How much of a file's start decides its encoding.
const HEAD: usize = 4096;
const BLOCK: usize = 64 * 1024;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Encoding {
    /// UTF-8, or bytes that are passed on as they are.
    #[default]
    Plain,
    Utf16Le,
    Utf16Be,
    Utf32,
}

/// How a file differs from plain UTF-8 with LF. Displays as what the file "has".
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Quirks {
    encoding: Encoding,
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
        let encoding = match self.encoding {
            Encoding::Plain => None,
            Encoding::Utf16Le => Some("UTF-16 LE encoding"),
            Encoding::Utf16Be => Some("UTF-16 BE encoding"),
            Encoding::Utf32 => Some("UTF-32 encoding"),
        };
        let parts = [encoding, self.bom.then_some("a BOM"), self.crlf.then_some("CRLF line ends")];
        match parts.into_iter().flatten().collect::<Vec<_>>().as_slice() {
            [] => formatter.write_str("plain text with LF line ends"),
            [only] => formatter.write_str(only),
            [most @ .., last] => write!(formatter, "{} and {last}", most.join(", ")),
        }
    }
}

/// Malformed UTF-16 is reported as UTF-16 here; it is [`normalize`] that refuses it.
pub fn quirks(reader: impl Read) -> io::Result<Quirks> {
    let (mut found, body) = open(reader)?;
    let mut after_cr = false;
    let crlf = memmem::Finder::new("\r\n");
    let scanned = decode(found.encoding, body, |piece| {
        found.crlf = found.crlf || (after_cr && piece[0] == b'\n') || crlf.find(piece).is_some();
        after_cr = piece.ends_with(b"\r");
        Ok(())
    });
    match scanned {
        Err(error) if !error.get_ref().is_some_and(|inner| inner.is::<Undecodable>()) => Err(error),
        _ => Ok(found),
    }
}

/// Writes the same text in plain UTF-8 with LF. A CR that ends no line stays, and so do bytes that
/// aren't UTF-8. CR CR LF, the mark of a file converted twice, is one line end.
pub fn normalize(reader: impl Read, writer: impl Write) -> io::Result<()> {
    let (found, body) = open(reader)?;
    let mut writer = BufWriter::with_capacity(BLOCK, writer);
    let mut held_crs = 0;
    let release = |count, writer: &mut BufWriter<_>| {
        (0..count).try_for_each(|_: u64| writer.write_all(b"\r"))
    };
    decode(found.encoding, body, |mut piece| {
        while let Some(&first) = piece.first() {
            if first == b'\r' {
                held_crs += 1;
                piece = &piece[1..];
                continue;
            }
            if first != b'\n' {
                release(held_crs, &mut writer)?;
            }
            held_crs = 0;
            let (text, rest) = piece.split_at(memchr(b'\r', piece).unwrap_or(piece.len()));
            writer.write_all(text)?;
            piece = rest;
        }
        Ok(())
    })?;
    release(held_crs, &mut writer)?;
    writer.flush()
}

/// A config file or statement, normalised; Windows-1252 when it isn't UTF-8. As with `std::fs`,
/// the caller adds the path to an error.
pub fn read_text(path: &Path, most_bytes: u64) -> io::Result<String> {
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
    normalize(saved.as_slice(), &mut plain)?;
    Ok(String::from_utf8(plain).unwrap_or_else(|error| {
        WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
    }))
}

#[derive(Debug, thiserror::Error)]
enum Undecodable {
    #[error("it is UTF-32, which is not read; save it as UTF-8")]
    Utf32,
    #[error("it is UTF-16 but ends in the middle of a character; save it again as UTF-8")]
    CutShort,
    #[error("it is UTF-16 but line {0} has half a surrogate pair; save it again as UTF-8")]
    LoneSurrogate(usize),
}

impl From<Undecodable> for io::Error {
    fn from(cause: Undecodable) -> Self {
        Self::new(ErrorKind::InvalidData, cause)
    }
}

/// What the start of the file tells, and the file after its BOM.
fn open(mut reader: impl Read) -> io::Result<(Quirks, impl BufRead)> {
    let mut head = Vec::with_capacity(HEAD);
    reader.by_ref().take(HEAD as u64).read_to_end(&mut head)?;
    let (encoding, bom_length) = match head.as_slice() {
        [0xef, 0xbb, 0xbf, ..] => (Encoding::Plain, 3),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => (Encoding::Utf32, 4),
        [0xff, 0xfe, ..] => (Encoding::Utf16Le, 2),
        [0xfe, 0xff, ..] => (Encoding::Utf16Be, 2),
        _ if is_wide_text(&head, |unit| u16::from_le_bytes(unit).into()) => (Encoding::Utf16Le, 0),
        _ if is_wide_text(&head, |unit| u16::from_be_bytes(unit).into()) => (Encoding::Utf16Be, 0),
        _ if is_wide_text(&head, u32::from_le_bytes) => (Encoding::Utf32, 0),
        _ if is_wide_text(&head, u32::from_be_bytes) => (Encoding::Utf32, 0),
        _ => (Encoding::Plain, 0),
    };
    head.drain(..bom_length);
    let body = io::Cursor::new(head).chain(BufReader::with_capacity(BLOCK, reader));
    Ok((Quirks { encoding, bom: bom_length > 0, crlf: false }, body))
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

/// Hands the text to `sink` in pieces, none of them empty.
fn decode(
    encoding: Encoding,
    mut body: impl BufRead,
    mut sink: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut decoder = match encoding {
        Encoding::Plain => None,
        Encoding::Utf16Le => Some(UTF_16LE.new_decoder_without_bom_handling()),
        Encoding::Utf16Be => Some(UTF_16BE.new_decoder_without_bom_handling()),
        Encoding::Utf32 => return Err(Undecodable::Utf32.into()),
    };
    let mut decoded = vec![0; if decoder.is_some() { BLOCK } else { 0 }];
    let mut line = 1;
    loop {
        let saved = match body.fill_buf() {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            other => other?,
        };
        let at_end = saved.is_empty();
        let (used, piece) = match &mut decoder {
            None => (saved.len(), saved),
            Some(decoder) => {
                let (result, used, written) =
                    decoder.decode_to_utf8_without_replacement(saved, &mut decoded, at_end);
                line += memchr::memchr_iter(b'\n', &decoded[..written]).count();
                if matches!(result, DecoderResult::Malformed(..)) {
                    let cause = if at_end {
                        Undecodable::CutShort
                    } else {
                        Undecodable::LoneSurrogate(line)
                    };
                    return Err(cause.into());
                }
                (used, &decoded[..written])
            }
        };
        if !piece.is_empty() {
            sink(piece)?;
        }
        if at_end {
            return Ok(());
        }
        body.consume(used);
    }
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
            assert!(!quirks(saved).unwrap().is_clean());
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
        assert!(read_text(folder.path(), 8).unwrap_err().to_string().contains("folder"));
        let pipe = folder.path().join("pipe");
        rustix::fs::mkfifoat(rustix::fs::CWD, &pipe, rustix::fs::Mode::RWXU).unwrap();
        assert!(read_text(&pipe, 8).unwrap_err().to_string().contains("pipe"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_way_of_saving_reads_the_same(
            tail in "([a é李😀\n]|\r1){0,30}",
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
