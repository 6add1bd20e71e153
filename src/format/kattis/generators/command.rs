//! A generator's command, with the seed that BAPCtools gives it.

use sha2::{Digest, Sha512};

const SEEDS: u32 = 1 << 31;

/// `command` has its count and constants filled in, and its seed not yet.
pub fn seed(salt: &str, count: i64, command: &str) -> u32 {
    let which = if count == 1 { String::new() } else { format!(":{}", count - 1) };
    let hash = Sha512::digest(format!("{salt}{which}{}", command.trim()));
    hash.iter().fold(0, |low, &byte| low << 8 | u32::from(byte)) % SEEDS
}

/// With `{name}`, and `{seed}` or `{seed:N}`, filled in for this retry.
pub fn filled(argument: &str, seed: u32, retry: u32) -> String {
    let argument = argument.replace("{name}", "testcase");
    let mut pieces = argument.split("{seed");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_number =
            piece.strip_prefix(':').map(|it| it.trim_start_matches(|it: char| it.is_ascii_digit()));
        match after_number
            .filter(|it| it.len() + 1 < piece.len())
            .unwrap_or(piece)
            .strip_prefix('}')
        {
            Some(rest) => text.extend([&*((seed + retry) % SEEDS).to_string(), rest]),
            None => text.extend(["{seed", piece]),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_seed_is_that_of_bapctools() {
        assert_eq!(seed("", 1, " eval.py random(1,mod) {seed:1}\n"), 1_434_626_990);
        assert_eq!(
            filled("{name}{seed:12},{seed}{seed:}{seeds}", SEEDS - 1, 2),
            "testcase1,1{seed:}{seeds}"
        );
    }
}
