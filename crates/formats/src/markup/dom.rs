//! The nodes of a page while `html5ever` is still moving them about.

use std::{
    borrow::Cow,
    cell::{Cell, Ref, RefCell},
};

use html5ever::{
    Attribute, QualName,
    tendril::StrTendril,
    tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink},
};
use lexometry_base::Result;

use super::{MAX_NESTING, Tree, line_breaks, too_deep};

const DOCUMENT: usize = 0;

pub(super) struct Dom {
    nodes: RefCell<Vec<Node>>,
    /// Where the latest token ends.
    line: Cell<usize>,
    /// Where the nesting passed its limit.
    too_deep_at: Cell<Option<usize>>,
}

struct Node {
    content: Content,
    line: usize,
    depth: usize,
    parent: Option<usize>,
    children: Vec<usize>,
}

enum Content {
    Element(QualName, Vec<Attribute>),
    Text(StrTendril),
    Other,
}

impl Dom {
    pub fn new() -> Self {
        let dom = Self {
            nodes: RefCell::default(),
            line: Cell::new(1),
            too_deep_at: Cell::new(None),
        };
        dom.create(Content::Other);
        dom
    }

    pub fn set_line(&self, line: usize) {
        self.line.set(line);
    }

    pub fn is_too_deep(&self) -> bool {
        self.too_deep_at.get().is_some()
    }

    pub fn to_tree(&self) -> Result<Tree> {
        if let Some(line) = self.too_deep_at.get() {
            return Err(too_deep().on_line(line));
        }
        let mut tree = Tree::new();
        copy_children(&self.nodes.borrow(), DOCUMENT, &mut tree)?;
        Ok(tree)
    }

    fn create(&self, content: Content) -> usize {
        let own_breaks = match &content {
            Content::Text(text) => line_breaks(text.as_bytes()),
            _ => 0,
        };
        let mut nodes = self.nodes.borrow_mut();
        nodes.push(Node {
            content,
            line: self.line.get().saturating_sub(own_breaks).max(1),
            depth: 0,
            parent: None,
            children: Vec::new(),
        });
        nodes.len() - 1
    }

    /// Puts a child before a sibling, or else last.
    fn insert(&self, parent: usize, sibling: Option<usize>, child: NodeOrText<usize>) {
        let child = match child {
            NodeOrText::AppendNode(node) => node,
            NodeOrText::AppendText(text) => self.create(Content::Text(text)),
        };
        self.remove_from_parent(&child);
        let mut nodes = self.nodes.borrow_mut();
        nodes[child].parent = Some(parent);
        nodes[child].depth = nodes[parent].depth + 1;
        if nodes[parent].depth > MAX_NESTING {
            self.too_deep_at.set(Some(self.line.get()));
        }
        let children = &mut nodes[parent].children;
        let place = sibling.and_then(|sibling| children.iter().rposition(|&it| it == sibling));
        children.insert(place.unwrap_or(children.len()), child);
    }
}

fn copy_children(nodes: &[Node], parent: usize, tree: &mut Tree) -> Result<()> {
    for &child in &nodes[parent].children {
        let Node { content, line, .. } = &nodes[child];
        match content {
            Content::Element(..) if tree.open_elements().len() == MAX_NESTING => {
                return Err(too_deep().on_line(*line));
            }
            Content::Element(name, attributes) => {
                tree.open(&name.local, *line);
                for attribute in attributes {
                    tree.add_attribute(&attribute.name.local, &attribute.value);
                }
                copy_children(nodes, child, tree)?;
                tree.close();
            }
            Content::Text(text) => tree.add_text(text, *line),
            Content::Other => {}
        }
    }
    Ok(())
}

impl TreeSink for Dom {
    type Handle = usize;
    type Output = Self;
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) -> Self {
        self
    }

    fn get_document(&self) -> usize {
        DOCUMENT
    }

    fn elem_name<'a>(&'a self, node: &'a usize) -> Ref<'a, QualName> {
        Ref::map(self.nodes.borrow(), |nodes| match &nodes[*node].content {
            Content::Element(name, _) => name,
            _ => unreachable!("the tree builder asks only for the names of elements"),
        })
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> usize {
        self.create(Content::Element(name, attributes))
    }

    fn create_comment(&self, _: StrTendril) -> usize {
        self.create(Content::Other)
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> usize {
        self.create(Content::Other)
    }

    fn append(&self, parent: &usize, child: NodeOrText<usize>) {
        self.insert(*parent, None, child);
    }

    fn append_before_sibling(&self, sibling: &usize, child: NodeOrText<usize>) {
        self.append_based_on_parent_node(sibling, &DOCUMENT, child);
    }

    fn append_based_on_parent_node(
        &self,
        sibling: &usize,
        other: &usize,
        child: NodeOrText<usize>,
    ) {
        let parent = self.nodes.borrow()[*sibling].parent;
        self.insert(parent.unwrap_or(*other), parent.map(|_| *sibling), child);
    }

    fn remove_from_parent(&self, node: &usize) {
        let mut nodes = self.nodes.borrow_mut();
        if let Some(parent) = nodes[*node].parent.take() {
            let siblings = &mut nodes[parent].children;
            if let Some(place) = siblings.iter().rposition(|sibling| sibling == node) {
                siblings.remove(place);
            }
        }
    }

    fn reparent_children(&self, node: &usize, new_parent: &usize) {
        let mut nodes = self.nodes.borrow_mut();
        let children = std::mem::take(&mut nodes[*node].children);
        for &child in &children {
            nodes[child].parent = Some(*new_parent);
        }
        nodes[*new_parent].children.extend(children);
    }

    fn get_template_contents(&self, template: &usize) -> usize {
        *template
    }

    fn same_node(&self, one: &usize, other: &usize) -> bool {
        one == other
    }

    fn add_attrs_if_missing(&self, _: &usize, _: Vec<Attribute>) {}

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn set_quirks_mode(&self, _: QuirksMode) {}

    fn parse_error(&self, _: Cow<'static, str>) {}
}
