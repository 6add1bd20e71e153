//! What must hold between an input's values.

use std::collections::HashSet;
use std::ops::Range;

use num_integer::Integer;

use super::data::{Data, NOTHING};
use super::graphs::{self, GraphKind};
use super::layout::{FieldId, Layout, Term};
use super::phrasing::Phrasing;

#[derive(Debug, Clone, PartialEq)]
pub enum Rule {
    /// `left ≤ right + slack`.
    AtMost {
        left: Term,
        right: Term,
        slack: i64,
    },
    /// `later` lies at least `gap` beyond `earlier` of the round before, up or down by `sign`.
    Follows {
        later: FieldId,
        earlier: FieldId,
        sign: i64,
        gap: i64,
    },
    Pair(Relation, FieldId, FieldId),
    Prime(FieldId),
    /// Two lists have no item in common.
    Disjoint(FieldId, FieldId),
    /// No two rounds of a list agree in all of one or two terms.
    Distinct {
        terms: Vec<Term>,
        is_unordered: bool,
    },
    /// Edges between `size` vertices, which are numbered from `base`.
    Graph {
        ends: [FieldId; 2],
        size: FieldId,
        base: i64,
        kind: GraphKind,
    },
    /// In a word or a grid, the letter that these coordinates name.
    Cell {
        field: FieldId,
        at: Vec<FieldId>,
        base: i64,
        value: i64,
    },
    Border {
        field: FieldId,
        allowed: Vec<i64>,
    },
    Symmetric(FieldId),
    Diagonal(FieldId, i64),
    Phrased(FieldId, Phrasing),
    /// Brackets that match.
    Balanced(FieldId),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Relation {
    Differ,
    Coprime,
    /// The first divides the second.
    Divides,
    NotBoth(i64),
}

impl Relation {
    pub fn holds(self, a: i64, b: i64) -> bool {
        match self {
            Self::Differ => a != b,
            Self::Coprime => a.gcd(&b) == 1,
            Self::Divides => a != 0 && b % a == 0,
            Self::NotBoth(value) => a != value || b != value,
        }
    }
}

/// Miller and Rabin's test, which these bases make exact for 64 bits.
pub fn is_prime(number: i64) -> bool {
    const BASES: [i64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if number < 2 || BASES.iter().any(|it| number % it == 0) {
        return BASES.contains(&number);
    }
    let times = |a: i64, b: i64| (i128::from(a) * i128::from(b) % i128::from(number)) as i64;
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    BASES.into_iter().all(|base| {
        let bits = (0..=odd.ilog2()).rev().map(|bit| odd >> bit & 1 == 1);
        let first =
            bits.fold(1, |power, bit| times(times(power, power), if bit { base } else { 1 }));
        let squares = std::iter::successors(Some(first), |&it| Some(times(it, it)));
        first == 1 || squares.take(twos as usize).any(|it| it == number - 1)
    })
}

pub const OPENING: i64 = b'(' as i64;
pub const CLOSING: i64 = b')' as i64;

pub fn border(table: &[Range<usize>]) -> impl Iterator<Item = usize> {
    table.iter().enumerate().flat_map(move |(index, row)| {
        let is_edge = index == 0 || index + 1 == table.len();
        row.clone().step_by(if is_edge { 1 } else { row.len().max(2) - 1 })
    })
}

/// Each cell up to the diagonal with its mirror image, if the tables are square.
pub fn mirrored(layout: &Layout, data: &Data, field: FieldId) -> Option<Vec<(usize, usize)>> {
    let mut cells = Vec::new();
    for table in data.tables(layout, field) {
        table.iter().all(|row| row.len() == table.len()).then_some(())?;
        for row in 0..table.len() {
            cells.extend((0..=row).map(|it| (table[row].start + it, table[it].start + row)));
        }
    }
    Some(cells)
}

/// The places in the field's column that coordinates name. `None` if one lies outside.
pub fn named_cells(
    layout: &Layout,
    data: &Data,
    (field, at, base): (FieldId, &[FieldId], i64),
) -> Option<Vec<usize>> {
    let inward = Vec::from_iter(layout.outward(layout.scope(field)).take(at.len()));
    let cell = |round: usize| {
        inward.iter().rev().zip(at).try_fold(round, |outer, (&id, &coordinate)| {
            data.run(id, outer).nth(usize::try_from(data.columns[coordinate][round] - base).ok()?)
        })
    };
    (0..data.columns[at[0]].len()).map(cell).collect()
}

impl Rule {
    pub fn fields(&self) -> Vec<FieldId> {
        match self {
            Self::AtMost { left, right, .. } => [left.fields(), right.fields()].concat(),
            Self::Follows { later: a, earlier: b, .. }
            | Self::Pair(_, a, b)
            | Self::Disjoint(a, b) => vec![*a, *b],
            Self::Distinct { terms, .. } => terms.iter().flat_map(|it| it.fields()).collect(),
            Self::Graph { ends: [a, b], size, .. } => vec![*size, *a, *b],
            Self::Cell { field, at, .. } => [at, &[*field][..]].concat(),
            Self::Prime(field)
            | Self::Border { field, .. }
            | Self::Symmetric(field)
            | Self::Diagonal(field, _)
            | Self::Phrased(field, _)
            | Self::Balanced(field) => vec![*field],
        }
    }

    /// The rounds that break a rule which each round keeps or breaks by itself.
    pub fn offenders(&self, layout: &Layout, data: &Data) -> Vec<usize> {
        match *self {
            Self::Pair(relation, a, b) => {
                let pairs = data.paired(layout, [a, b].map(Term::Field)).enumerate();
                pairs.filter(|&(_, (a, b))| !relation.holds(a, b)).map(|it| it.0).collect()
            }
            Self::Prime(field) => {
                let values = data.columns[field].iter().enumerate();
                values.filter(|it| !is_prime(*it.1)).map(|it| it.0).collect()
            }
            Self::Disjoint(a, b) => {
                let [first, second] = [a, b].map(|it| data.runs(layout.scope(it)));
                let shared = |(own, other): (Range<usize>, Range<usize>)| {
                    let taken: HashSet<_> = data.columns[a][own].iter().collect();
                    other.filter(move |&round| taken.contains(&data.columns[b][round]))
                };
                first.into_iter().zip(second).flat_map(shared).collect()
            }
            Self::Distinct { ref terms, is_unordered } => {
                let pairs = data.paired(layout, [terms[0], terms[terms.len() - 1]]);
                let key = |(a, b): (i64, i64)| if is_unordered && a > b { (b, a) } else { (a, b) };
                let keys = Vec::from_iter(pairs.map(key));
                let repeats = |run: Range<usize>| {
                    let (keys, mut seen) = (&keys, HashSet::with_capacity(run.len()));
                    run.filter(move |&round| !seen.insert(keys[round]))
                };
                data.runs(layout.scope_of(terms[0])).into_iter().flat_map(repeats).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn holds(&self, layout: &Layout, data: &Data) -> bool {
        let runs = |field: FieldId| data.runs(layout.scope(field)).into_iter();
        let at = |field: FieldId, place: usize| data.columns[field][place];
        match *self {
            Self::AtMost { left, right, slack } => data
                .paired(layout, [left, right])
                .all(|(a, b)| b == NOTHING || a <= b.saturating_add(slack)),
            Self::Follows { later, earlier, sign, gap } => runs(later)
                .flat_map(|run| run.skip(1))
                .all(|it| sign * (at(later, it) - at(earlier, it - 1)) >= gap),
            Self::Pair(..) | Self::Prime(_) | Self::Disjoint(..) | Self::Distinct { .. } => {
                self.offenders(layout, data).is_empty()
            }
            Self::Graph { ends: [from, to], size, base, kind } => {
                let sizes =
                    data.aligned(layout, Term::Field(size), layout.parent(layout.scope(from)));
                runs(from).zip(&*sizes).all(|(run, &size)| {
                    graphs::is_of_kind(
                        kind,
                        size,
                        run.map(|it| [from, to].map(|end| at(end, it) - base)),
                    )
                })
            }
            Self::Cell { field, at: ref place, base, value } => {
                named_cells(layout, data, (field, place, base))
                    .is_some_and(|cells| cells.into_iter().all(|it| at(field, it) == value))
            }
            Self::Border { field, ref allowed } => {
                let tables = data.tables(layout, field);
                tables.iter().flat_map(|it| border(it)).all(|it| allowed.contains(&at(field, it)))
            }
            Self::Symmetric(field) => mirrored(layout, data, field)
                .is_some_and(|it| it.into_iter().all(|(a, b)| at(field, a) == at(field, b))),
            Self::Diagonal(field, value) => mirrored(layout, data, field)
                .is_some_and(|it| it.into_iter().all(|(a, b)| a != b || at(field, a) == value)),
            Self::Phrased(field, ref phrasing) => {
                runs(field).all(|it| phrasing.allows(&data.columns[field][it]))
            }
            Self::Balanced(field) => runs(field).all(|mut run| {
                let step = |depth: usize, it| match at(field, it) {
                    OPENING => Some(depth + 1),
                    _ => depth.checked_sub(1),
                };
                run.try_fold(0, step) == Some(0)
            }),
        }
    }

    /// The next weaker rule of its kind.
    pub fn loosened(&self) -> Option<Self> {
        match *self {
            Self::AtMost { left, right, slack: slack @ ..0 } => {
                Some(Self::AtMost { left, right, slack: slack + 1 })
            }
            Self::Follows { later, earlier, sign, gap: 1 } => {
                Some(Self::Follows { later, earlier, sign, gap: 0 })
            }
            Self::Distinct { ref terms, is_unordered: true } => {
                Some(Self::Distinct { terms: terms.clone(), is_unordered: false })
            }
            _ => None,
        }
    }
}
