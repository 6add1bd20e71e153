//! Telling ready executables, and whether this machine can run them, by their first bytes.

const NATIVE: &str = std::env::consts::ARCH;

/// `None` if it is no binary, else whether it can run here.
pub fn inspect(head: &[u8], len: u64) -> Option<Result<(), String>> {
    let foreign = |what: &str| {
        Some(Err(format!("this is {what}, and can't run on {NATIVE} Linux; hand in the source")))
    };
    match head {
        [0x7f, b'E', b'L', b'F', ..] => match Elf(head).fault(len) {
            Some(what) => foreign(&what),
            None => Some(Ok(())),
        },
        [b'M', b'Z', ..] if head.contains(&0) => foreign("a Windows program"),
        [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 0..=20, ..] => {
            foreign("a macOS program")
        }
        [0xca, 0xfe, 0xba, 0xbe, ..] => foreign("a compiled Java class"),
        _ => None,
    }
}

struct Elf<'a>(&'a [u8]);

impl Elf<'_> {
    fn field(&self, offset: u64, size: usize) -> Option<u64> {
        let bytes = self.0.get(usize::try_from(offset).ok()?..)?.get(..size)?;
        Some(bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    fn fault(&self, len: u64) -> Option<String> {
        let machine = match (self.field(4, 2), self.field(18, 2)) {
            (Some(0x0102), Some(62)) => "x86_64",
            (Some(0x0102), Some(183)) => "aarch64",
            (_, Some(3)) => "32-bit x86",
            (_, Some(_)) => "another architecture",
            (_, None) => return Some("a damaged binary".to_owned()),
        };
        if machine != NATIVE {
            return Some(format!("a binary for {machine}"));
        }
        if !matches!(self.field(16, 2), Some(2 | 3)) {
            return Some("an object file that was never linked".to_owned());
        }
        self.is_whole(len).is_none().then(|| "a damaged binary".to_owned())
    }

    /// Every segment lies within the file.
    fn is_whole(&self, len: u64) -> Option<()> {
        const ENTRY: u64 = 56;
        let (table, entries) = (self.field(32, 8)?, self.field(56, 2)?);
        (self.field(54, 2)? == ENTRY && entries > 0 && table < len).then_some(())?;
        (0..entries).map(|index| table + index * ENTRY).try_for_each(|entry| {
            let end = self.field(entry + 8, 8)?.checked_add(self.field(entry + 32, 8)?)?;
            (end <= len).then_some(())
        })
    }
}

/// The program that a `#!` line names, without its folder, and its arguments.
pub fn interpreter(head: &[u8]) -> Option<(String, Vec<String>)> {
    let line = head.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
    let mut words = std::str::from_utf8(line).ok()?.split_whitespace();
    let name = |path: &'_ str| path.rsplit('/').next().unwrap_or_default().to_owned();
    let mut program = name(words.next()?);
    if program == "env" {
        program = name(words.find(|word| !word.starts_with('-') && !word.contains('='))?);
    }
    let is_plain = |word: &str| !word.is_empty() && !word.contains(['\0', '|']);
    let args: Vec<String> = words.map(str::to_owned).collect();
    (is_plain(&program) && args.iter().all(|arg| !arg.contains('\0'))).then_some((program, args))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_a_shebang_line() {
        let read =
            |line: &str| interpreter(line.as_bytes()).map(|(name, args)| (name, args.join(" ")));
        assert_eq!(read("#!/bin/sh\r\necho"), Some(("sh".into(), String::new())));
        assert_eq!(read("#! /usr/bin/env -S awk -f\n"), Some(("awk".into(), "-f".into())));
        assert_eq!(read("#!\n/bin/sh"), None);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_binary_cut_short_is_refused(len in 4..4096_usize) {
            let mut head = vec![0; len];
            let mut own = std::fs::File::open("/proc/self/exe").unwrap();
            std::io::Read::read_exact(&mut own, &mut head).unwrap();
            prop_assert!(inspect(&head, len as u64).unwrap().is_err());
        }
    }
}
