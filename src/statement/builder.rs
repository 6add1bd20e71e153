//! Builds a tree from marks that open and close, however badly they pair.

use std::mem::take;

use unicode_width::UnicodeWidthChar;

use super::tree::{Kind, Node};

/// Deeper groups lose their style.
pub const DEEPEST: usize = 40;

struct Open<M> {
    mark: M,
    kind: Kind,
    before: Vec<Node>,
}

/// `M` is what a reader knows an open group by.
pub struct Builder<M> {
    open: Vec<Open<M>>,
    /// Those of the innermost group.
    nodes: Vec<Node>,
    too_deep: usize,
    last: char,
}

impl<M> Builder<M> {
    pub fn new() -> Self {
        Self { open: Vec::new(), nodes: Vec::new(), too_deep: 0, last: ' ' }
    }

    pub fn is_too_deep(&self) -> bool {
        self.too_deep > 0
    }

    pub fn open(&mut self, mark: M, kind: Kind) {
        match self.open.len() {
            DEEPEST => self.too_deep += 1,
            _ => self.open.push(Open { mark, kind, before: take(&mut self.nodes) }),
        }
    }

    /// The innermost first.
    pub fn marks(&self) -> impl Iterator<Item = &M> {
        self.open.iter().rev().map(|it| &it.mark)
    }

    pub fn is_inside(&self, kind: &Kind) -> bool {
        self.open.iter().any(|it| it.kind == *kind)
    }

    pub fn width_of_aside(&self) -> Option<f64> {
        self.open
            .iter()
            .find_map(|it| if let Kind::Aside(share) = it.kind { Some(share) } else { None })
    }

    /// The innermost group that `is_it`, and how many are open inside that.
    pub fn find(&mut self, is_it: impl Fn(&M) -> bool) -> Option<(usize, &mut M, &mut Kind)> {
        let (inside, open) = self.open.iter_mut().rev().enumerate().find(|it| is_it(&it.1.mark))?;
        Some((inside, &mut open.mark, &mut open.kind))
    }

    pub fn close(&mut self, groups: usize) {
        for _ in 0..groups {
            if self.too_deep > 0 {
                self.too_deep -= 1;
                continue;
            }
            match self.take_group() {
                Some((Kind::Plain, inside)) => self.nodes.extend(inside),
                Some((kind, inside)) => self.nodes.push(Node::Element(kind, inside)),
                None => {}
            }
        }
    }

    /// Closes the innermost group, and leaves it out of the tree.
    pub fn take_group(&mut self) -> Option<(Kind, Vec<Node>)> {
        let Open { kind, before, .. } = self.open.pop()?;
        Some((kind, std::mem::replace(&mut self.nodes, before)))
    }

    pub fn push(&mut self, node: Node) {
        self.last = '.';
        self.nodes.push(node);
    }

    /// The last node of the innermost group that is more than space.
    pub fn last_seen(&mut self) -> Option<&mut Node> {
        self.nodes.iter_mut().rfind(|it| !it.is_blank() && **it != Node::Gap)
    }

    /// Takes back all since the last gap.
    pub fn drop_paragraph(&mut self) {
        self.nodes.truncate(self.nodes.iter().rposition(|it| *it == Node::Gap).unwrap_or(0));
    }

    pub fn text(&mut self, text: &str) {
        let Some(last) = text.chars().next_back() else { return };
        self.last = last;
        match self.nodes.last_mut() {
            Some(Node::Text(before)) => before.push_str(text),
            _ => self.nodes.push(Node::text(text)),
        }
    }

    pub fn space(&mut self) {
        if self.last != ' ' {
            self.text(" ");
        }
    }

    /// A line end in the source is a space, but not in Chinese or Japanese.
    pub fn line_end(&mut self) {
        if self.last.width() != Some(2) || ('가'..='힣').contains(&self.last) {
            self.space();
        }
    }

    pub fn finish(mut self) -> Vec<Node> {
        self.close(self.too_deep + self.open.len());
        self.nodes
    }
}
