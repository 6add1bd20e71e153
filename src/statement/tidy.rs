//! Gives a tree the shape that its writers count on: text lies in paragraphs, a list holds only
//! items, a table only rows, and a row only cells.

use std::mem::take;

use super::tree::{Cell, Kind, Node};

pub fn blocks(nodes: Vec<Node>) -> Vec<Node> {
    paragraphs(nodes.into_iter().map(tidied).collect())
}

/// Text for a heading, which has no paragraphs.
pub fn line(nodes: Vec<Node>) -> Vec<Node> {
    let unbroken = |it| if it == Node::Gap { Node::text(" ") } else { tidied(it) };
    trimmed(nodes.into_iter().map(unbroken).collect())
}

fn paragraphs(nodes: Vec<Node>) -> Vec<Node> {
    let (mut blocks, mut run) = (Vec::new(), Vec::new());
    for node in nodes.into_iter().chain([Node::Gap]) {
        if !node.is_block() {
            run.push(node);
            continue;
        }
        let text = trimmed(take(&mut run));
        blocks.extend((!text.is_empty()).then_some(Node::Element(Kind::Paragraph, text)));
        let is_empty = matches!(&node, Node::Element(_, inside) if inside.is_empty());
        blocks.extend((node != Node::Gap && !is_empty).then_some(node));
    }
    blocks
}

fn trimmed(mut nodes: Vec<Node>) -> Vec<Node> {
    let is_seen = |it: &Node| match it {
        Node::Element(kind, inside) if kind.is_style() => !inside.iter().all(Node::is_blank),
        _ => !it.is_blank() && *it != Node::LineBreak,
    };
    nodes.truncate(nodes.iter().rposition(is_seen).map_or(0, |it| it + 1));
    nodes.drain(..nodes.iter().position(is_seen).unwrap_or(0));
    let mut starts_line = true;
    for node in &mut nodes {
        if let (Node::Text(text), true) = (&mut *node, starts_line) {
            *text = text.trim_start_matches(' ').to_owned();
        }
        starts_line = *node == Node::LineBreak;
    }
    if let Some(Node::Text(text)) = nodes.last_mut() {
        text.truncate(text.trim_end().len());
    }
    nodes
}

fn tidied(node: Node) -> Node {
    let Node::Element(kind, inside) = node else { return node };
    let inside = match kind {
        Kind::Listing => inside,
        Kind::Heading(_) | Kind::Paragraph => line(inside),
        Kind::List(_) => parts(inside, &Kind::Item, blocks),
        Kind::Table { .. } => rows(inside),
        Kind::Item | Kind::Row | Kind::Cell(_) => {
            return Node::Element(Kind::Block, blocks(inside));
        }
        _ if kind.is_style() => {
            let inside = Vec::from_iter(inside.into_iter().map(tidied));
            if inside.iter().any(Node::is_block) { paragraphs(inside) } else { inside }
        }
        _ => blocks(inside),
    };
    Node::Element(kind, inside)
}

fn rows(nodes: Vec<Node>) -> Vec<Node> {
    let mut rows = parts(nodes, &Kind::Row, |it| parts(it, &Kind::Cell(Cell::default()), blocks));
    rows.retain(|row| !row.children().is_empty());
    // What follows LaTeX's last `\\`.
    rows.pop_if(|row| matches!(row.children(), [only] if only.children().is_empty()));
    rows
}

/// Whatever lies between the parts becomes one more.
fn parts(nodes: Vec<Node>, wanted: &Kind, tidy: fn(Vec<Node>) -> Vec<Node>) -> Vec<Node> {
    let is_part = |it: &Kind| std::mem::discriminant(it) == std::mem::discriminant(wanted);
    let (mut parts, mut strays) = (Vec::new(), Vec::new());
    let gather = |strays: &mut Vec<Node>| {
        let inside = if strays.is_empty() { Vec::new() } else { tidy(take(strays)) };
        (!inside.is_empty()).then(|| Node::Element(wanted.clone(), inside))
    };
    for node in nodes {
        match node {
            Node::Element(kind, inside) if is_part(&kind) => {
                parts.extend(gather(&mut strays));
                parts.push(Node::Element(kind, tidy(inside)));
            }
            stray => strays.push(stray),
        }
    }
    parts.extend(gather(&mut strays));
    parts
}
