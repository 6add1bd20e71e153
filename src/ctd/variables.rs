//! What a script has stored under one name.

use std::collections::BTreeMap;

use super::number::Value;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Index {
    None,
    One(i64),
    Two(i64, i64),
    Other(Vec<Value>),
}

#[derive(Debug, Default)]
pub struct Cells {
    plain: Option<Value>,
    /// A list that is filled in order, from 0 or 1.
    listed: Vec<Option<Value>>,
    scattered: BTreeMap<Index, Value>,
    /// How often each value occurs, once that has been asked.
    counts: Option<BTreeMap<Value, usize>>,
    /// Roughly, in bytes.
    pub weight: usize,
}

impl Cells {
    pub fn is_empty(&self) -> bool {
        self.plain.is_none() && self.listed.is_empty() && self.scattered.is_empty()
    }

    #[inline]
    pub fn get(&self, index: &Index) -> Option<&Value> {
        match *index {
            Index::None => self.plain.as_ref(),
            Index::One(at) if (at as usize) < self.listed.len() => {
                self.listed[at as usize].as_ref()
            }
            _ => self.scattered.get(index),
        }
    }

    #[inline]
    pub fn set(&mut self, index: Index, value: Value) {
        if let Some(counts) = &mut self.counts {
            *counts.entry(value.clone()).or_default() += 1;
        }
        self.weight += value.weight();
        let reach = self.listed.len() + if self.scattered.is_empty() { 2 } else { 0 };
        let (old, room) = match index {
            Index::None => (self.plain.replace(value), 0),
            Index::One(at) if (at as usize) < reach => {
                self.listed.resize(self.listed.len().max(at as usize + 1), None);
                (self.listed[at as usize].replace(value), 2 * size_of::<Value>())
            }
            _ => (self.scattered.insert(index, value), 2 * size_of::<(Index, Value)>()),
        };
        let Some(old) = old else { return self.weight += room };
        self.weight -= old.weight();
        if let Some(counts) = &mut self.counts
            && let Some(count) = counts.remove(&old).filter(|&count| count > 1)
        {
            counts.insert(old, count - 1);
        }
    }

    pub fn all(&self) -> impl Iterator<Item = (Index, &Value)> {
        let listed =
            (0..).zip(&self.listed).filter_map(|(at, it)| Some((Index::One(at), it.as_ref()?)));
        let scattered = self.scattered.iter().map(|(index, value)| (index.clone(), value));
        self.plain.iter().map(|it| (Index::None, it)).chain(listed).chain(scattered)
    }

    pub fn holds(&mut self, value: &Value) -> bool {
        let counts = self.counts.take().unwrap_or_else(|| {
            let mut counts = BTreeMap::new();
            self.all().for_each(|(_, it)| *counts.entry(it.clone()).or_default() += 1);
            counts
        });
        self.counts.insert(counts).contains_key(value)
    }
}
