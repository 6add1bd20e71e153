//! The order in which digits, letters, spaces and signs come in a line of free text.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

const ATTEMPTS: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    /// Before the line, and after it.
    Edge,
    Digit,
    Letter,
    Space,
    Sign,
}

fn class_of(code: i64) -> Class {
    match char::from_u32(code as u32).unwrap_or('?') {
        '0'..='9' => Class::Digit,
        it if it.is_alphabetic() => Class::Letter,
        it if it.is_whitespace() => Class::Space,
        _ => Class::Sign,
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Phrasing {
    /// Three runs of one class each, in a row.
    orders: BTreeSet<[Class; 3]>,
    /// A word may be of any length, but a longer number may overflow.
    longest: BTreeMap<Class, usize>,
}

impl Phrasing {
    pub fn of<'a>(lines: impl IntoIterator<Item = &'a [i64]>) -> Self {
        let mut own = Self::default();
        lines.into_iter().for_each(|it| own.admit(it));
        own
    }

    pub fn admit(&mut self, line: &[i64]) {
        let mut classes = vec![Class::Edge; 2];
        for run in line.chunk_by(|&a, &b| class_of(a) == class_of(b)) {
            let class = class_of(run[0]);
            let length = if class == Class::Letter { usize::MAX } else { run.len() };
            self.longest.entry(class).and_modify(|it| *it = length.max(*it)).or_insert(length);
            classes.push(class);
        }
        classes.push(Class::Edge);
        self.orders.extend(classes.windows(3).map(|it| [it[0], it[1], it[2]]));
    }

    pub fn allows(&self, line: &[i64]) -> bool {
        let own = Self::of([line]);
        own.orders.is_subset(&self.orders)
            && own.longest.iter().all(|(class, length)| Some(length) <= self.longest.get(class))
    }

    /// The classes of a line of this length, as near to those of `line` as a walk keeps them.
    fn walk(&self, line: &[i64], random: &mut Rng) -> Option<Vec<Class>> {
        let (mut last, mut run, mut classes) = ([Class::Edge; 2], 0, Vec::new());
        for &code in line {
            let following = self.orders.iter().filter(|it| it[..2] == last && it[2] != Class::Edge);
            let mut next = Vec::from_iter(following.map(|it| it[2]));
            next.extend(self.longest.get(&last[1]).filter(|&&it| run < it).map(|_| last[1]));
            let own = Some(class_of(code)).filter(|it| next.contains(it) && random.u8(..8) > 0);
            let class = own.or(random.choice(next))?;
            (last, run) = if class == last[1] { (last, run + 1) } else { ([last[1], class], 1) };
            classes.push(class);
        }
        self.orders.contains(&[last[0], last[1], Class::Edge]).then_some(classes)
    }

    /// Changes the characters that are out of place.
    pub fn mend(&self, line: &mut [i64], alphabet: &[i64], random: &mut Rng) -> Option<()> {
        let classes = (0..ATTEMPTS).find_map(|_| self.walk(line, random))?;
        for (code, class) in line.iter_mut().zip(classes).filter(|it| class_of(*it.0) != it.1) {
            let fitting = Vec::from_iter(alphabet.iter().filter(|&&it| class_of(it) == class));
            *code = *random.choice(fitting)?;
        }
        Some(())
    }
}
