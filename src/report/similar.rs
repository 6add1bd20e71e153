//! The words for pairs that may be copies, which their reports share.

use crate::model::{Compared, MatchKind, Pair, Results};
use crate::units::count;

pub const CAUTION: &str =
    "A score is evidence for a person to weigh, and no proof. It changes no mark.";

/// Rounded down, so that a pair shown at a threshold has reached it.
pub fn score(similarity: f64) -> String {
    format!("{:.2}", (similarity * 100.0 + 1e-6).floor() / 100.0)
}

/// `3 passages, 2 names`.
pub fn shared(pair: &Pair) -> String {
    let Some(matches) = &pair.matches else { return String::new() };
    let kinds = matches.chunk_by(|a, b| a.kind == b.kind).map(|own| {
        count(
            own.len(),
            match own[0].kind {
                MatchKind::Passage => "passage",
                MatchKind::Comment => "comment",
                MatchKind::Name => "name",
                MatchKind::Constant => "constant",
                MatchKind::Output => "wrong output",
            },
        )
    });
    Some(Vec::from_iter(kinds).join(", "))
        .filter(|it| !it.is_empty())
        .unwrap_or("nothing rare".to_owned())
}

/// `40 hand-ins and 3 earlier ones`.
pub fn size(compared: &Compared) -> String {
    match compared.prior {
        0 => count(compared.hand_ins, "hand-in"),
        prior => {
            format!("{} and {}", count(compared.hand_ins, "hand-in"), count(prior, "earlier one"))
        }
    }
}

pub fn pairs_of<'a>(
    results: &'a Results,
    compared: &'a Compared,
) -> impl Iterator<Item = &'a Pair> {
    results.pairs.iter().flatten().filter(|it| it.problem == compared.problem)
}

/// `2 pairs from 0.40 on`.
pub fn found(results: &Results) -> Option<String> {
    let (pairs, lowest) = (results.pairs.as_ref()?.len(), results.compared.first()?.min_similarity);
    let pairs = if pairs == 0 { "no pair".to_owned() } else { count(pairs, "pair") };
    Some(format!("{pairs} with a similarity of {} or more", score(lowest)))
}
