//! The class to run, read from the files that `javac` made.

use crate::store::Files;

struct ClassFile<'a>(&'a [u8]);

impl<'a> ClassFile<'a> {
    fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.0.split_off(..len)
    }

    fn number(&mut self, len: usize) -> Option<usize> {
        Some(self.take(len)?.iter().fold(0, |value, &byte| value << 8 | usize::from(byte)))
    }

    /// The constant pool's texts by index, with nothing for its other entries.
    fn texts(&mut self) -> Option<Vec<&'a [u8]>> {
        let count = self.number(2)?;
        let mut texts = vec![&[][..]];
        while texts.len() < count {
            let (len, slots) = match self.number(1)? {
                1 => (self.number(2)?, 1),
                5 | 6 => (8, 2),
                7 | 8 | 16 | 19 | 20 => (2, 1),
                15 => (3, 1),
                _ => (4, 1),
            };
            texts.extend(std::iter::repeat_n(self.take(len)?, slots));
        }
        Some(texts)
    }

    /// The flags, name and type of each field or method.
    fn members(&mut self) -> Option<Vec<[usize; 3]>> {
        let count = self.number(2)?;
        let member = |_| {
            let member = [self.number(2)?, self.number(2)?, self.number(2)?];
            for _ in 0..self.number(2)? {
                self.take(2)?;
                let len = self.number(4)?;
                self.take(len)?;
            }
            Some(member)
        };
        (0..count).map(member).collect()
    }

    /// `None` without a `main` that the JVM would start; else whether the class is public.
    fn with_main(mut self) -> Option<bool> {
        const PUBLIC: usize = 1;
        const STATIC: usize = 8;
        const PRIVATE: usize = 2;
        const JAVA_25: usize = 69;
        self.take(6)?;
        let version = self.number(2)?;
        let texts = self.texts()?;
        let class_flags = self.number(2)?;
        self.take(4)?;
        let interfaces = self.number(2)?;
        self.take(2 * interfaces)?;
        self.members()?;
        let is = |index: usize, text: &str| texts.get(index) == Some(&text.as_bytes());
        let starts = |&[flags, name, kind]: &[usize; 3]| {
            let takes_args = is(kind, "([Ljava/lang/String;)V");
            let classic = takes_args && flags & (PUBLIC | STATIC) == PUBLIC | STATIC;
            let modern =
                version >= JAVA_25 && flags & PRIVATE == 0 && (takes_args || is(kind, "()V"));
            is(name, "main") && (classic || modern)
        };
        self.members()?.iter().any(starts).then_some(class_flags & PUBLIC != 0)
    }
}

/// `stem` is the name that the file was given.
pub fn main_class(built: &Files, stem: &str, wanted: Option<&str>) -> Result<String, String> {
    let mut candidates = Vec::new();
    for (path, blob) in built {
        let name = path.strip_prefix("classes/").and_then(|path| path.strip_suffix(".class"));
        if let Some(name) = name
            && let Ok(bytes) = blob.head(blob.len())
            && let Some(is_public) = ClassFile(&bytes).with_main()
        {
            let simple = name.rsplit('/').next().unwrap_or(name);
            let rank = (!simple.contains('$'), is_public, simple == "Main", simple == stem);
            candidates.push((rank, name.replace('/', ".")));
        }
    }
    if let Some(wanted) = wanted {
        candidates.retain(|(_, name)| name == wanted || name.ends_with(&format!(".{wanted}")));
        if candidates.is_empty() {
            return Err(format!("the entry point {wanted} is not a class with a `main` method"));
        }
    }
    let best = candidates.iter().map(|(rank, _)| *rank).max();
    candidates.retain(|(rank, _)| Some(*rank) == best);
    let names: Vec<String> = candidates.into_iter().map(|(_, name)| name).collect();
    match &names[..] {
        [] => Err("no class has `public static void main(String[] args)`".to_owned()),
        [name] => Ok(name.clone()),
        _ => Err(format!(
            "each of {} has a `main` method; make the one to run public, or call it Main",
            names.join(", ")
        )),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn damaged_class_files_have_no_main(bytes: Vec<u8>) {
            prop_assert_eq!(ClassFile(&bytes).with_main(), None);
        }
    }
}
