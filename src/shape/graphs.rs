//! Telling and drawing trees and graphs.

use std::collections::HashSet;

use fastrand::Rng;

const MOST_VERTICES: i64 = 20_000_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum GraphKind {
    Any,
    Forest,
    Connected,
    /// Directed, with no cycle.
    Acyclic,
}

fn root(parents: &mut [usize], mut vertex: usize) -> usize {
    while parents[vertex] != vertex {
        parents[vertex] = parents[parents[vertex]];
        vertex = parents[vertex];
    }
    vertex
}

/// How many of the edges join two parts that were apart.
fn joins(size: usize, edges: &[[usize; 2]]) -> usize {
    let mut parents = Vec::from_iter(0..size);
    let join = |edge: &&[usize; 2]| {
        let [a, b] = edge.map(|it| root(&mut parents, it));
        parents[a] = b;
        a != b
    };
    edges.iter().filter(join).count()
}

fn is_acyclic(size: usize, mut edges: Vec<[usize; 2]>) -> bool {
    edges.sort_unstable();
    let mut incoming = vec![0; size];
    edges.iter().for_each(|it| incoming[it[1]] += 1);
    let mut free = Vec::from_iter((0..size).filter(|&it| incoming[it] == 0));
    while let Some(from) = free.pop() {
        let outgoing = &edges[edges.partition_point(|it| it[0] < from)..];
        for &[_, to] in outgoing.iter().take_while(|it| it[0] == from) {
            incoming[to] -= 1;
            free.extend((incoming[to] == 0).then_some(to));
        }
    }
    incoming.iter().all(|&it| it == 0)
}

pub fn is_of_kind(kind: GraphKind, size: i64, edges: impl Iterator<Item = [i64; 2]>) -> bool {
    let inside =
        |it: [i64; 2]| it.iter().all(|it| (0..size).contains(it)).then(|| it.map(|it| it as usize));
    let edges = edges.map(inside).collect::<Option<Vec<_>>>();
    let Some(edges) = edges.filter(|_| (0..=MOST_VERTICES).contains(&size)) else { return false };
    let size = size as usize;
    match kind {
        GraphKind::Any => true,
        GraphKind::Forest => joins(size, &edges) == edges.len(),
        GraphKind::Connected => joins(size, &edges) + 1 >= size,
        GraphKind::Acyclic => is_acyclic(size, edges),
    }
}

/// Each vertex after the first, with an earlier one.
fn tree(size: usize, random: &mut Rng) -> impl Iterator<Item = [usize; 2]> {
    let (form, half) = (random.u8(..9), size.div_ceil(2));
    let mut random = random.fork();
    (1..size).map(move |vertex| {
        let parent = match form {
            0 | 1 => vertex - 1,
            2 => 0,
            // A caterpillar, and a broom.
            3 if vertex >= half => vertex - half,
            4 if vertex >= half => half - 1,
            3 | 4 => vertex - 1,
            5 => (vertex - 1) / 2,
            6 => vertex - random.usize(1..=vertex.min(3)),
            _ => random.usize(..vertex),
        };
        [parent, vertex]
    })
}

/// `count` edges, which begin with a tree if they must be connected or have no cycle. They repeat
/// only where there are too few pairs.
pub fn edges(size: usize, count: usize, kinds: &[GraphKind], random: &mut Rng) -> Vec<[usize; 2]> {
    // Apart, so that a graph of another size gets the same disguise.
    let (mut edges, mut disguising) = (Vec::new(), random.fork());
    if kinds.contains(&GraphKind::Forest) || kinds.contains(&GraphKind::Connected) || random.bool()
    {
        edges.extend(tree(size, random).take(count));
    }
    let mut seen = HashSet::new();
    if edges.len() < count {
        seen.extend(edges.iter().copied());
    }
    let is_dense = size.saturating_mul(size) <= 8 * count;
    let mut others = match random.u8(..6) {
        // Short edges first, which keeps the graph long, or one vertex's first, which makes hubs.
        0 => Vec::from_iter(
            (1..size).flat_map(|gap| (gap..size).map(move |b| [b - gap, b])).take(2 * count),
        ),
        1 => Vec::from_iter(
            (0..size).flat_map(|a| (a + 1..size).map(move |b| [a, b])).take(2 * count),
        ),
        _ if is_dense => {
            let mut all = Vec::from_iter((0..size).flat_map(|b| (0..b).map(move |a| [a, b])));
            random.shuffle(&mut all);
            all
        }
        2 => vec![[0, size - 1]],
        _ => Vec::new(),
    }
    .into_iter();
    while edges.len() < count {
        let mut any = || [random.usize(..size), random.usize(..size)];
        let [a, b] = others.next().unwrap_or_else(&mut any);
        let edge = [a.min(b), a.max(b)];
        if (a != b && seen.insert(edge)) || (is_dense && others.len() == 0) {
            edges.push(edge);
        }
    }
    disguise(&mut edges, size, !kinds.contains(&GraphKind::Acyclic), &mut disguising);
    edges
}

/// Now and then changes the vertices' numbers, and the edges' order and direction.
fn disguise(edges: &mut [[usize; 2]], size: usize, may_turn: bool, random: &mut Rng) {
    let mut names = Vec::from_iter(0..size);
    let [naming, ordering] = [(); 2].map(|()| random.u8(..5));
    let turning = if may_turn { random.u8(..4) } else { 0 };
    match naming {
        0 | 1 => random.shuffle(&mut names),
        2 => names.reverse(),
        _ => {}
    }
    match ordering {
        0 | 1 => random.shuffle(edges),
        2 => edges.reverse(),
        _ => {}
    }
    for edge in edges {
        *edge = edge.map(|it| names[it]);
        if turning == 1 || (turning == 2 && random.bool()) {
            edge.reverse();
        }
    }
}
