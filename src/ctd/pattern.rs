//! POSIX extended regular expressions on bytes, which take the longest match at one place.

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::{Anchored, Input, MatchKind};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

const LARGEST: usize = 16 << 20;

#[derive(Debug)]
pub enum Pattern {
    /// One class, repeated, as nearly all are. It may have a count too large for an automaton.
    Run {
        allowed: Box<[bool; 256]>,
        least: usize,
        most: usize,
    },
    Automaton(Box<DFA>),
}

fn push_escaped(text: &mut String, byte: u8) {
    text.push_str(&format!("\\x{byte:02x}"));
}

/// In POSIX brackets, only `^`, `-`, `]` and `[:name:]` mean anything.
fn respell_brackets<'a>(mut rest: &'a [u8], text: &mut String) -> &'a [u8] {
    if let [b'^', after @ ..] = rest {
        text.push('^');
        rest = after;
    }
    let mut is_first = true;
    while !rest.is_empty() && (is_first || rest[0] != b']') {
        let name = memchr::memmem::find(&rest[..rest.len().min(12)], b":]")
            .filter(|_| rest.starts_with(b"[:"));
        let len = match (rest, name) {
            (_, Some(end)) => {
                text.push_str(&String::from_utf8_lossy(&rest[..end + 2]));
                end + 2
            }
            (&[low, b'-', high, ..], _) if high != b']' => {
                push_escaped(text, low);
                text.push('-');
                push_escaped(text, high);
                3
            }
            _ => {
                push_escaped(text, rest[0]);
                1
            }
        };
        (rest, is_first) = (&rest[len..], false);
    }
    rest
}

fn respelled(mut rest: &[u8]) -> String {
    let mut text = String::new();
    while let [byte, after @ ..] = rest {
        rest = after;
        match (*byte, after) {
            (b'[', _) => {
                text.push('[');
                rest = respell_brackets(after, &mut text);
            }
            (b'\\', [letter, after @ ..]) if letter.is_ascii_alphanumeric() => {
                text.extend(['\\', char::from(*letter)]);
                rest = after;
            }
            (b'\\', [sign, after @ ..]) => {
                push_escaped(&mut text, *sign);
                rest = after;
            }
            (byte, _) if byte.is_ascii() => text.push(byte.into()),
            (byte, _) => push_escaped(&mut text, byte),
        }
    }
    text
}

fn as_run(hir: &Hir) -> Option<Pattern> {
    let HirKind::Repetition(repetition) = hir.kind() else { return None };
    let HirKind::Class(Class::Bytes(class)) = repetition.sub.kind() else { return None };
    let mut allowed = Box::new([false; 256]);
    class.iter().for_each(|it| allowed[it.start().into()..=it.end().into()].fill(true));
    let most = repetition.max.map_or(usize::MAX, |it| it as usize);
    Some(Pattern::Run { allowed, least: repetition.min as usize, most })
}

pub fn parsed(source: &[u8]) -> Result<Hir, String> {
    let mut parser = ParserBuilder::new();
    parser.unicode(false).utf8(false).dot_matches_new_line(true).nest_limit(50);
    parser.build().parse(&respelled(source)).map_err(|error| {
        let words = error.to_string();
        let why = words.rsplit("error: ").next().unwrap_or_default();
        format!("this is no regular expression: {why}; correct it")
    })
}

impl Pattern {
    pub fn new(source: &[u8]) -> Result<Self, String> {
        let hir = parsed(source)?;
        if let Some(run) = as_run(&hir) {
            return Ok(run);
        }
        let limits = thompson::Config::new().utf8(false).nfa_size_limit(Some(LARGEST));
        let states = thompson::Compiler::new().configure(limits).build_from_hir(&hir).ok();
        let longest = DFA::config().match_kind(MatchKind::All).skip_cache_capacity_check(true);
        let automaton =
            states.and_then(|it| DFA::builder().configure(longest).build_from_nfa(it).ok());
        let advice = "this regular expression is too large; write + or *, and bound it with STRLEN";
        automaton.map(|it| Self::Automaton(Box::new(it))).ok_or_else(|| advice.to_owned())
    }

    /// The length of the match at the start of `data`. `cache` must serve this pattern alone.
    pub fn find(&self, data: &[u8], cache: &mut Option<Cache>) -> Option<usize> {
        match self {
            Self::Run { allowed, least, most } => {
                let len =
                    data.iter().take(*most).take_while(|&&it| allowed[usize::from(it)]).count();
                (len >= *least).then_some(len)
            }
            Self::Automaton(automaton) => {
                let cache = cache.get_or_insert_with(|| automaton.create_cache());
                let found =
                    automaton.try_search_fwd(cache, &Input::new(data).anchored(Anchored::Yes));
                Some(found.ok()??.offset())
            }
        }
    }
}
