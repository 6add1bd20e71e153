//! What one line holds, from many examples of it.

use std::collections::BTreeSet;

use super::layout::{Count, FieldId, Form, Kind, Layout, LoopId, Part, ROOT, Spelling, Term};

/// The less a reading of the tests costs, the likelier it is the right one.
pub type Cost = usize;

/// A line with this many tokens holds a list, even where nothing announces it.
pub const LONG: usize = 7;
const MOST_KINDS: usize = 12;
const MOST_KEYWORDS: usize = 6;
const MOST_LOOKED_AT: usize = 200;
/// Of the numbers before a list, only so many are combined in search of its size.
const MOST_COMBINED: usize = 5;

/// One example of a line.
#[derive(Clone)]
pub struct Row<'a> {
    pub tokens: &'a [&'a str],
    /// The values of the visible fields.
    pub known: Vec<i64>,
}

/// Evenly spread, with the first and the last.
pub fn some_of(count: usize) -> impl Iterator<Item = usize> {
    let taken = count.min(MOST_LOOKED_AT);
    (0..taken).map(move |it| it * (count - 1) / (taken - 1).max(1))
}

/// The ways in which earlier numbers may give a size, the plainest first.
pub fn counts(visible: &[FieldId]) -> Vec<(Count, Cost)> {
    let mut all = Vec::new();
    for (age, &field) in visible.iter().enumerate() {
        let term = Term::Field(field);
        all.push((Count::of(term), 0));
        all.extend([-1, 1].map(|plus| (Count { term, plus }, 10 + age)));
        all.push((Count { term, plus: -2 }, 25));
    }
    let latest = &visible[visible.len().saturating_sub(MOST_COMBINED)..];
    for (index, &a) in latest.iter().enumerate() {
        for term in [Term::Sum(a, a), Term::PowerOfTwo(a)] {
            all.extend([(Count::of(term), 28), (Count { term, plus: -1 }, 35)]);
        }
        all.extend([Term::Pairs(a), Term::Product(a, a)].map(|it| (Count::of(it), 30)));
        for &b in &latest[index + 1..] {
            let terms = [Term::Sum(a, b), Term::Product(a, b), Term::Difference(a, b)];
            all.extend(terms.map(|it| (Count::of(it), 35)));
        }
    }
    all.sort_by_key(|it| it.1);
    all
}

pub fn value_of(count: Count, visible: &[FieldId], known: &[i64]) -> i64 {
    count.value(|field| visible.iter().position(|&it| it == field).map_or(0, |at| known[at]))
}

fn spelling_of(tokens: &[&str]) -> Option<Spelling> {
    let places = || tokens.iter().map(|it| it.split_once('.').map_or(0, |it| it.1.len()));
    let spelling = Spelling { places: places().max()?, least_places: places().min()?, width: 0 };
    tokens.iter().all(|it| spelling.read_whole(it).is_some()).then_some(spelling)
}

/// Runs of digits and what stands between them, in turn.
fn pieces(token: &str) -> Vec<&str> {
    let runs = token.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.flat_map(std::str::from_utf8).collect()
}

/// Adds one line to a loop of a layout.
pub struct LineReader<'a, 'b> {
    pub layout: &'b mut Layout,
    pub scope: LoopId,
    /// The whole numbers that may size something here. The line's own are added.
    pub visible: &'b mut Vec<FieldId>,
    pub rows: &'b mut [Row<'a>],
}

impl<'a> LineReader<'a, '_> {
    pub fn read(&mut self) -> Cost {
        let cost = self.kinds().unwrap_or_else(|| self.from(0));
        self.layout.loops[self.scope].body.push(Part::Newline);
        cost
    }

    fn column(&self, at: usize) -> Vec<&'a str> {
        self.rows.iter().map(|row| row.tokens[at]).collect()
    }

    /// The plainest count that gives each row's size.
    fn count_for(&self, size: impl Fn(&Row) -> Option<usize>) -> Option<(Count, Cost)> {
        let sizes = self.rows.iter().map(size).collect::<Option<Vec<_>>>()?;
        let is_varied = sizes.iter().any(|&it| it != sizes[0]);
        let fits = |&(count, cost): &(Count, Cost)| {
            let mut rows = self.rows.iter().zip(&sizes);
            (is_varied || cost == 0)
                && rows.all(|(row, &size)| value_of(count, self.visible, &row.known) == size as i64)
        };
        counts(self.visible).into_iter().find(fits)
    }

    /// Queries of several kinds, which their first token tells apart.
    fn kinds(&mut self) -> Option<Cost> {
        let firsts = self.rows.iter().map(|row| row.tokens.first().copied());
        let keys = Vec::from_iter(firsts.collect::<Option<BTreeSet<_>>>()?);
        let is_key = |key: &&str| match key.parse::<u64>() {
            Ok(number) => key.len() <= 2 && number <= keys.len() as u64,
            Err(_) => !key.contains(|it: char| it.is_ascii_digit()),
        };
        let later = self.rows.iter().flat_map(|row| row.tokens.iter().skip(1).take(3));
        let width = self.rows[0].tokens.len();
        let is_ragged = self.rows.iter().any(|row| row.tokens.len() != width);
        let is_told_apart = match is_ragged {
            true => self.rows.len() >= 2 * keys.len() && self.list_from(0).is_none(),
            false => {
                (3..LONG).contains(&width)
                    && self.rows.len() >= 8 * keys.len()
                    && keys.len() <= 4
                    && BTreeSet::from_iter(later).len() > 2 * keys.len()
            }
        };
        let is_few = (2..=MOST_KINDS).contains(&keys.len()) && keys.iter().all(is_key);
        if self.scope == ROOT || !is_few || !is_told_apart {
            return None;
        }
        let words = keys.iter().map(|it| (*it).to_owned()).collect();
        let field = self.layout.add_field(self.scope, Kind::Keyword(words));
        let mut most = 0;
        for (value, key) in (0..).zip(keys) {
            let count = Count::of(Term::Is(field, value));
            let scope = self.layout.add_loop(self.scope, Form::Branch, Some(count));
            let rows =
                &mut Vec::from_iter(self.rows.iter().filter(|it| it.tokens[0] == key).cloned());
            let visible = &mut self.visible.clone();
            most = most.max(LineReader { layout: self.layout, scope, visible, rows }.from(1));
        }
        Some(most + if is_ragged { 25 } else { 0 })
    }

    /// How many tokens stand before a list that ends the line, if a number gives its size.
    fn list_from(&self, start: usize) -> Option<usize> {
        let (mut visible, mut rows) = (self.visible.clone(), self.rows.to_vec());
        let mut layout = self.layout.clone();
        let (layout, visible, rows) = (&mut layout, &mut visible, &mut rows[..]);
        let mut trial = LineReader { layout, scope: self.scope, visible, rows };
        let mut best: Option<(Cost, usize)> = None;
        for at in start..start + 5 {
            if let Some((_, cost)) = trial.count_for(|row| row.tokens.len().checked_sub(at)) {
                // A row of a table often starts with a number of another meaning. A lone list seldom does.
                let cost = cost + (at - start) * if self.scope == ROOT { 15 } else { 3 };
                best = best.into_iter().chain([(cost, at)]).min();
            }
            if trial.rows.iter().any(|row| row.tokens.len() <= at) {
                break;
            }
            trial.token(at);
        }
        best.map(|it| it.1)
    }

    fn from(&mut self, start: usize) -> Cost {
        let widths = || self.rows.iter().map(|row| row.tokens.len());
        let (least, most) = (widths().min().unwrap_or(0), widths().max().unwrap_or(0));
        let is_even = least == most;
        // With the same few tokens everywhere, a number that matches does so by chance.
        let list = self.list_from(start).filter(|&at| !is_even || (at == start && most >= at + 3));
        if let Some(at) = list {
            let before: Cost = (start..at).map(|it| self.token(it)).sum();
            let (count, cost) = self.count_for(|row| row.tokens.len().checked_sub(at)).unzip();
            return before + cost.unwrap_or(0) + self.list(at, count);
        }
        let tokens =
            Vec::from_iter(self.rows.iter().flat_map(|it| it.tokens.iter().take(50)).copied());
        let is_numeric = tokens.is_empty() || spelling_of(&tokens).is_some();
        if is_even && (most - start < LONG || (!is_numeric && most < 2 * LONG)) {
            return (start..most).map(|at| self.token(at)).sum();
        }
        if is_even {
            return self.list(start, Some(Count::of(Term::Constant((most - start) as i64))));
        }
        if is_numeric || start > 0 {
            return 90 + self.list(start, None);
        }
        let text = self.layout.add_loop(self.scope, Form::Text, None);
        self.layout.add_field(text, Kind::Letter);
        120
    }

    fn list(&mut self, start: usize, count: Option<Count>) -> Cost {
        let scope = self.layout.add_loop(self.scope, Form::Items, count);
        self.layout.add_field(scope, Kind::Index);
        let mut items = Vec::new();
        for Row { tokens, known } in self.rows.iter() {
            let places = some_of(tokens.len() - start).take(20_000 / self.rows.len() + 2);
            items.extend(
                places.map(|at| Row { tokens: &tokens[start + at..], known: known.clone() }),
            );
        }
        let visible = &mut self.visible.clone();
        LineReader { layout: self.layout, scope, visible, rows: &mut items }.token(0)
    }

    fn token(&mut self, at: usize) -> Cost {
        let tokens = self.column(at);
        let lengths = BTreeSet::from_iter(tokens.iter().map(|it| it.chars().count()));
        let longest = lengths.last().copied().unwrap_or(0);
        let spelling =
            if tokens.is_empty() { Some(Spelling::default()) } else { spelling_of(&tokens) };
        let sized = self.count_for(|row| Some(row.tokens[at].chars().count()));
        // Digits are a word only if their number is no accident.
        let sized = sized.filter(|it| {
            longest > 1 && (spelling.is_none() || (it.1 < 20 && (lengths.len() > 2 || longest > 6)))
        });
        if let Some(spelling) = spelling.filter(|_| sized.is_none()) {
            let field = self.layout.add_field(self.scope, Kind::Number(spelling));
            if spelling.places == 0 {
                self.visible.push(field);
                let value = |row: &Row| spelling.read_whole(row.tokens[at]).unwrap_or(0);
                self.rows.iter_mut().for_each(|row| row.known.push(value(row)));
            }
            return 0;
        }
        let words = BTreeSet::from_iter(tokens.iter().copied());
        let is_closed = words.len() <= MOST_KEYWORDS && tokens.len() >= 3 * words.len();
        if sized.is_none() && is_closed && longest <= 20 {
            let words = words.into_iter().map(str::to_owned).collect();
            self.layout.add_field(self.scope, Kind::Keyword(words));
        } else if sized.is_some() || self.compound(&tokens).is_none() {
            let fixed = (lengths.len() == 1).then_some(Count::of(Term::Constant(longest as i64)));
            let word = self.layout.add_loop(self.scope, Form::Word, sized.map(|it| it.0).or(fixed));
            self.layout.add_field(word, Kind::Letter);
        }
        let is_number = |it: &&str| it.parse::<f64>().is_ok();
        let is_mixed = tokens.iter().any(is_number) && !tokens.iter().all(is_number);
        if is_mixed { 30 } else { 0 }
    }

    /// Numbers in one token, as in a date or a time.
    fn compound(&mut self, tokens: &[&str]) -> Option<()> {
        let all = Vec::from_iter(tokens.iter().take_while(|it| it.len() < 40).map(|it| pieces(it)));
        let width = all.first()?.len();
        if all.len() < tokens.len()
            || width < 3
            || width % 2 == 0
            || all.iter().any(|it| it.len() != width)
        {
            return None;
        }
        let mut layout = self.layout.clone();
        for at in 0..width {
            let column = Vec::from_iter(all.iter().map(|it| it[at]));
            if at % 2 == 1 {
                column.iter().all(|it| *it == column[0]).then_some(())?;
                layout.loops[self.scope].body.push(Part::Joint(column[0].to_owned()));
                continue;
            }
            let padded = Spelling { width: column[0].len(), ..Spelling::default() };
            let fits = |it: &Spelling| column.iter().all(|piece| it.read_whole(piece).is_some());
            let spelling = [padded, Spelling::default()].into_iter().find(fits)?;
            layout.add_field(self.scope, Kind::Number(spelling));
        }
        *self.layout = layout;
        Some(())
    }
}
