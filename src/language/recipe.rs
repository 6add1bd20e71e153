//! Filling in the blanks of a language's commands.

use crate::model::{LanguageSpec, Words};
use crate::text::nearest;
use crate::units::{GIB, KIB, MIB};

/// What `{binary}` is called. No source is likely to have this name.
const BINARY: &str = "main.bin";
/// What a virtual machine needs beside its heap.
const RUNTIME_MEMORY: u64 = 48 * MIB;
const NAMES: [&str; 13] = [
    "sources",
    "flags",
    "main",
    "stem",
    "folder",
    "dir",
    "binary",
    "class",
    "memory_mib",
    "heap_mib",
    "first_heap_mib",
    "nursery_mib",
    "stack_kib",
];

#[derive(Debug, Default, Clone, Copy)]
pub struct Blanks<'a> {
    /// The folder of the program's files.
    pub dir: &'a str,
    pub sources: &'a [String],
    pub main: &'a str,
    pub class: &'a str,
    pub flags: &'a [String],
    pub memory: u64,
}

/// Each `{name}` in a word, with the text before it. The last piece has no name.
fn pieces(word: &str) -> Vec<(&str, Option<&str>)> {
    let is_name = |name: &str| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
    };
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (open, _) in word.match_indices('{') {
        // `${name}` is a shell's own.
        if let Some((name, _)) = word[open + 1..].split_once('}')
            && is_name(name)
            && !word[..open].ends_with('$')
        {
            pieces.push((&word[done..open], Some(name)));
            done = open + name.len() + 2;
        }
    }
    pieces.push((&word[done..], None));
    pieces
}

impl Blanks<'_> {
    /// With the folder in front, so that no name is taken for a flag.
    fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.dir)
    }

    pub fn fill_word(&self, word: &str) -> String {
        // A recent JVM fills its whole heap with garbage, so the rest must fit beside it.
        let beside = RUNTIME_MEMORY + self.memory / 32;
        let heap = self.memory.saturating_sub(beside).max(self.memory / 2).max(16 * MIB);
        let value = |name| match name {
            "main" => self.path(self.main),
            "stem" => self.path(self.main.rsplit_once('.').map_or(self.main, |it| it.0)),
            "folder" => {
                self.main.rsplit_once('/').map_or(self.dir.to_owned(), |it| self.path(it.0))
            }
            "binary" => self.path(BINARY),
            "dir" => self.dir.to_owned(),
            "class" => self.class.to_owned(),
            "memory_mib" => (self.memory / MIB).to_string(),
            "heap_mib" => (heap / MIB).to_string(),
            "first_heap_mib" => (heap / 3 / MIB).to_string(),
            "nursery_mib" => (self.memory / 32 / MIB).clamp(2, 32).to_string(),
            // Under the process's own stack limit, and the most that a JVM takes.
            "stack_kib" => ((self.memory / 8 * 7).clamp(MIB, GIB) / KIB).to_string(),
            _ => String::new(),
        };
        let filled =
            |(text, name): (&str, _)| text.to_owned() + &Option::map_or(name, String::new(), value);
        pieces(word).into_iter().map(filled).collect()
    }

    pub fn fill(&self, command: &Words) -> Vec<String> {
        let words = command.0.iter().flat_map(|word| match word.as_str() {
            "{sources}" => self.sources.iter().map(|name| self.path(name)).collect(),
            "{flags}" => self.flags.to_vec(),
            _ => vec![self.fill_word(word)],
        });
        words.collect()
    }
}

impl Words {
    pub fn uses(&self, blank: &str) -> bool {
        self.0.iter().flat_map(|word| pieces(word)).any(|(_, name)| name == Some(blank))
    }
}

pub(super) fn check(spec: &LanguageSpec) -> Result<(), String> {
    if spec.run.as_ref().is_none_or(|run| run.0.is_empty()) {
        return Err("needs a command, such as run = \"ruby {main}\"".to_owned());
    }
    let commands = [&spec.build, &spec.run, &spec.jury_run].into_iter().flatten();
    let variables = spec.env.iter().flatten().map(|(_, value)| value);
    for word in commands.flat_map(|command| &command.0).chain(variables) {
        for name in pieces(word).into_iter().filter_map(|(_, name)| name) {
            if !NAMES.contains(&name) {
                return Err(match nearest(name, NAMES) {
                    Some(meant) => format!("has no blank {{{name}}}; did you mean {{{meant}}}?"),
                    None => format!("has no blank {{{name}}}; there are {}", NAMES.join(", ")),
                });
            }
            if NAMES[..2].contains(&name) && word.len() != name.len() + 2 {
                return Err(format!("must have {{{name}}} as a word of its own"));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_is_never_read_as_a_blank_or_a_flag() {
        let sources = ["-x.c".to_owned(), "{class}.c".to_owned()];
        let blanks = Blanks { dir: ".", sources: &sources, main: "{dir}", ..Blanks::default() };
        let words = Words(["{sources}", "a{main}b{}", "${main}"].map(String::from).to_vec());
        assert_eq!(blanks.fill(&words), ["./-x.c", "./{class}.c", "a./{dir}b{}", "${main}"]);
    }
}
