//! Right answers and valid inputs, spoiled in the ways that checkers and validators overlook.

use super::lists::counts;
use super::table::{Place, Table, integer};

/// Each passes a type that a program may read a number into.
const HUGE: [i128; 3] = [i32::MAX as i128, i64::MAX as i128, 10_i128.pow(29)];
/// Far more items than any problem allows.
const TOO_MANY: usize = 3_000_017;
const MOST_PLACES: usize = 12;

#[derive(Debug, Clone)]
pub struct Damage {
    /// As it would follow "accepts". One finding is enough for each.
    pub kind: String,
    pub text: Vec<u8>,
}

impl Damage {
    /// Many problems take their items in any order.
    pub const SWAPPED: &str = "two items swapped";
}

fn damage(kind: impl Into<String>, text: impl Into<Vec<u8>>) -> Damage {
    Damage { kind: kind.into(), text: text.into() }
}

/// The first tokens of the first lines, which is where different things stand, and the last.
fn telling_places(table: &Table, is_wanted: impl Fn(&str) -> bool) -> Vec<Place> {
    let all: Vec<Place> = table.tokens().filter(|it| is_wanted(it.1)).map(|it| it.0).collect();
    let early = all.iter().filter(|(row, column)| *column < 2 || table.lines[*row].len() <= 5);
    let mut places: Vec<Place> = early.take(MOST_PLACES).chain(all.last()).copied().collect();
    places.dedup();
    places
}

fn is_number(token: &str) -> bool {
    token.parse::<f64>().is_ok_and(f64::is_finite)
}

/// Another token of the same kind, too far off for any tolerance.
fn changed(token: &str) -> String {
    match (integer(token), token.parse::<f64>()) {
        (Some(value), _) => (value + value.abs() / 2 + 1).to_string(),
        (None, Ok(value)) if is_number(token) => format!("{:.9}", value + value.abs() / 2.0 + 1.0),
        _ => {
            let first = if token.starts_with(['x', 'X']) { 'y' } else { 'x' };
            format!("{first}{}", &token[token.ceil_char_boundary(1)..])
        }
    }
}

/// What no checker or validator should take. In an input, another number is no damage.
pub fn damaged(text: &str, is_answer: bool) -> Vec<Damage> {
    let (table, whole) = (Table::new(text), text.trim_end());
    let last_token = whole.rfind(char::is_whitespace).unwrap_or(0);
    let mut all = vec![
        damage("nothing at all", ""),
        damage("a text cut short", format!("{}\n", &whole[..last_token])),
        damage("text after the end", format!("{whole}\nextra\n")),
        damage("text after the end", format!("{whole}\n1\n")),
        damage("binary bytes", &b"\0\xff\xfe\x01\x80\n"[..]),
    ];
    let mut replace = |kind: &str, places: &[Place], new: &dyn Fn(&str) -> String| {
        let with = |&place: &Place| table.clone().with(place, new(&table.lines[place.0][place.1]));
        all.extend(places.iter().map(|place| damage(kind, with(place).text())));
    };
    let numbers = telling_places(&table, is_number);
    replace("`nan` for a number", &numbers, &|_| "nan".to_owned());
    replace("a word for a number", &numbers, &|_| "x".to_owned());
    if is_answer {
        replace("a changed token", &telling_places(&table, |it| !it.is_empty()), &changed);
        replace("a huge number", &numbers, &|_| HUGE[2].to_string());
        // The same in the last 32 or 64 bits.
        let integers =
            telling_places(&table, |it| integer(it).is_some_and(|it| it.abs() < 1 << 31));
        for bits in [32, 64] {
            let wrapped = |token: &str| (integer(token).unwrap_or(0) + (1 << bits)).to_string();
            replace("a huge number", &integers, &wrapped);
        }
    }
    let tokens = |text: &[u8]| {
        Vec::from_iter(String::from_utf8_lossy(text).split_whitespace().map(str::to_owned))
    };
    all.retain(|it| tokens(&it.text) != tokens(text.as_bytes()));
    all
}

/// Answers that are well formed, with the items of their longest line or first column disturbed.
pub fn misarranged(text: &str) -> Vec<Damage> {
    let table = Table::new(text);
    let Some((row, line)) = table.lines.iter().enumerate().max_by_key(|it| it.1.len()) else {
        return Vec::new();
    };
    let rows = (1..table.lines.len())
        .filter(|&it| table.lines[it].len() == line.len() && !line.is_empty());
    let places: Vec<Place> = match line.len() {
        0..=2 if table.lines.len() > 2 => rows.map(|it| (it, 0)).collect(),
        count => (0..count).map(|it| (row, it)).collect(),
    };
    let token = |(row, column): Place| table.lines[row][column].clone();
    let Some(&last) = places.last() else { return Vec::new() };
    let mut all = Vec::new();
    if let Some(&other) = places.iter().find(|&&it| token(it) != token(last)) {
        let repeated = table.clone().with(last, token(other));
        all.push(damage(Damage::SWAPPED, repeated.clone().with(other, token(last)).text()));
        all.push(damage("an item repeated", repeated.text()));
    }
    let numbers = || places.iter().filter_map(|&it| integer(&token(it)));
    for beyond in [
        numbers().min().map(|it| it.min(0) - 1),
        numbers().max().map(|it| 2 * it.abs() + 1_000_003),
    ] {
        all.extend(
            beyond
                .filter(|_| places.len() > 1)
                .map(|it| damage("an item out of range", table.clone().with(last, it).text())),
        );
    }
    all
}

/// Numbers far beyond the `largest` in any test, and lists far longer than the `longest` test.
pub fn out_of_bounds(text: &str, largest: i128, longest: u64) -> Vec<Damage> {
    let table = Table::new(text);
    let mut all = Vec::new();
    let beyond = HUGE.into_iter().filter(|huge| huge / 2 > largest);
    for place in telling_places(&table, |it| integer(it).is_some()) {
        for (sign, kind) in [(1, "a huge number"), (-1, "a huge negative number")] {
            all.extend(
                beyond.clone().map(|it| damage(kind, table.clone().with(place, it * sign).text())),
            );
        }
    }
    if let Some(count) = counts(&table).first().filter(|_| longest < TOO_MANY as u64) {
        let grown = count.readings().into_iter().find_map(|it| count.grown(&table, &it, TOO_MANY));
        all.extend(grown.map(|it| damage(format!("a list of {TOO_MANY} items"), it.text())));
    }
    all
}
