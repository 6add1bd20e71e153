//! Code that only reads or writes fast, which contestants carry from one program to the next.

use super::statements::{Role, Statement};

/// A function with more statements does work of its own too.
const LONGEST_READER: usize = 25;

fn is_stream(name: &str) -> bool {
    matches!(
        name,
        "BufferedReader"
            | "InputStream"
            | "DataInputStream"
            | "StringTokenizer"
            | "StreamTokenizer"
            | "OutputStream"
            | "PrintWriter"
            | "BufferedWriter"
            | "nextToken"
            | "readLine"
            | "readByte"
            | "parseInt"
            | "parseLong"
            | "parseDouble"
            | "getchar_unlocked"
            | "putchar_unlocked"
            | "fread"
            | "readline"
    )
}

fn is_named_for_streams(name: &str) -> bool {
    let starts = [
        "next", "read", "print", "write", "close", "flush", "fill", "skip", "has", "isSpace",
        "scan",
    ];
    name.len() <= 2 || starts.iter().any(|it| name.starts_with(it))
}

#[derive(Clone, Default)]
struct Tally {
    statements: usize,
    has_stream: bool,
    methods: usize,
    stream_methods: usize,
    has_work: bool,
}

/// For each statement, whether it is part of such code.
pub fn stream_code(statements: &[Statement]) -> Vec<bool> {
    let mut tallies = vec![Tally::default(); statements.len()];
    for (at, statement) in statements.iter().enumerate().rev() {
        tallies[at].has_stream |=
            statement.words.iter().chain(&statement.aside).any(|it| is_stream(it.text));
        let Some(owner) = statement.owner else { continue };
        let (has_stream, tally) = (tallies[at].has_stream, &mut tallies[owner]);
        tally.statements += 1;
        tally.has_stream |= has_stream;
        if let (Role::Function, [name]) = (statement.role, &statement.words[..]) {
            tally.methods += 1;
            tally.stream_methods += usize::from(is_named_for_streams(name.text));
            tally.has_work |= matches!(name.text, "main" | "Main" | "solve" | "run");
        }
    }
    let mut found = Vec::<bool>::new();
    for (statement, tally) in statements.iter().zip(tallies) {
        let is_one = match statement.role {
            Role::Type => !tally.has_work && tally.stream_methods * 2 >= tally.methods.max(1),
            Role::Function => {
                tally.statements <= LONGEST_READER && is_named_for_streams(statement.words[0].text)
            }
            _ => false,
        };
        found.push((is_one && tally.has_stream) || statement.parent.is_some_and(|it| found[it]));
    }
    found
}
