//! The nodes of a page while `html5ever` may still move them about.

use std::{
    borrow::Cow,
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use html5ever::{
    Attribute, QualName, local_name, ns,
    tendril::StrTendril,
    tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink},
};
use lexometry_base::Result;

use super::{MAX_NESTING, Tree, line_breaks, too_deep};

pub(super) type Handle = Rc<Element>;

pub(super) struct Dom {
    /// It has no name. It also stands for comments, which are never inserted.
    document: Handle,
    /// Where the latest token ends.
    line: Cell<usize>,
    /// Where the nesting passed its limit.
    too_deep_at: Cell<Option<usize>>,
}

pub(super) struct Element {
    name: QualName,
    attributes: Vec<Attribute>,
    line: usize,
    depth: Cell<usize>,
    parent: RefCell<Weak<Self>>,
    children: RefCell<Vec<Child>>,
}

enum Child {
    Element(Handle),
    /// With the line on which it begins.
    Text(StrTendril, usize),
}

impl Element {
    fn new(name: QualName, attributes: Vec<Attribute>, line: usize) -> Handle {
        Rc::new(Self {
            name,
            attributes,
            line,
            depth: Cell::new(0),
            parent: RefCell::default(),
            children: RefCell::default(),
        })
    }

    fn place_of(&self, child: &Handle) -> Option<usize> {
        let is_it = |it: &Child| matches!(it, Child::Element(it) if Rc::ptr_eq(it, child));
        self.children.borrow().iter().rposition(is_it)
    }
}

impl Drop for Element {
    /// Recursion could overflow the stack.
    fn drop(&mut self) {
        let mut descendants = self.children.take();
        while let Some(child) = descendants.pop() {
            if let Child::Element(element) = child
                && Rc::strong_count(&element) == 1
            {
                descendants.append(&mut element.children.borrow_mut());
            }
        }
    }
}

impl Dom {
    pub fn new() -> Self {
        Self {
            document: Element::new(QualName::new(None, ns!(), local_name!("")), Vec::new(), 1),
            line: Cell::new(1),
            too_deep_at: Cell::new(None),
        }
    }

    pub fn set_line(&self, line: usize) {
        self.line.set(line);
    }

    pub fn is_too_deep(&self) -> bool {
        self.too_deep_at.get().is_some()
    }

    /// Puts a child before a sibling, or else last.
    fn insert(&self, parent: &Handle, sibling: Option<&Handle>, child: NodeOrText<Handle>) {
        let child = match child {
            NodeOrText::AppendNode(comment) if Rc::ptr_eq(&comment, &self.document) => return,
            NodeOrText::AppendNode(element) => {
                self.remove_from_parent(&element);
                element.parent.replace(Rc::downgrade(parent));
                element.depth.set(parent.depth.get() + 1);
                Child::Element(element)
            }
            NodeOrText::AppendText(text) => {
                let line = self.line.get().saturating_sub(line_breaks(text.as_bytes()));
                Child::Text(text, line.max(1))
            }
        };
        if parent.depth.get() > MAX_NESTING {
            self.too_deep_at.set(Some(self.line.get()));
        }
        let place = sibling.and_then(|sibling| parent.place_of(sibling));
        let mut children = parent.children.borrow_mut();
        let place = place.unwrap_or(children.len());
        children.insert(place, child);
    }
}

/// Moves nodes from a [`Dom`] into a [`Tree`], so that a long page is never held whole.
#[derive(Default)]
pub(super) struct Mover {
    pub tree: Tree,
    /// The elements that are open in the tree.
    open: Vec<Handle>,
}

impl Mover {
    /// Moves all that the page has so far. Unless it is finished, its last elements stay open.
    pub fn empty(&mut self, dom: &Dom, is_finished: bool) -> Result<()> {
        match dom.too_deep_at.get() {
            Some(line) => Err(too_deep().on_line(line)),
            None => self.move_children(&dom.document, 0, is_finished),
        }
    }

    fn move_children(&mut self, parent: &Element, depth: usize, is_finished: bool) -> Result<()> {
        let mut children = parent.children.borrow_mut();
        let finished = children.len()
            - if is_finished {
                0
            } else {
                unfinished(&children)
            };
        for child in children.drain(..finished) {
            match child {
                Child::Element(element) => {
                    self.enter(&element, depth)?;
                    self.move_children(&element, depth + 1, true)?;
                    self.close_from(depth);
                }
                Child::Text(text, line) => {
                    self.close_from(depth);
                    self.tree.add_text(&text, line);
                }
            }
        }
        if let [Child::Element(last)] = &children[..] {
            self.enter(last, depth)?;
            self.move_children(last, depth + 1, false)?;
        }
        Ok(())
    }

    /// Opens an element in the tree, unless it is open there already.
    fn enter(&mut self, element: &Handle, depth: usize) -> Result<()> {
        if self
            .open
            .get(depth)
            .is_some_and(|open| Rc::ptr_eq(open, element))
        {
            return Ok(());
        } else if depth == MAX_NESTING {
            return Err(too_deep().on_line(element.line));
        }
        self.close_from(depth);
        self.open.push(element.clone());
        self.tree.open(&element.name.local, element.line);
        for attribute in &element.attributes {
            self.tree
                .add_attribute(&attribute.name.local, &attribute.value);
        }
        Ok(())
    }

    fn close_from(&mut self, depth: usize) {
        self.open.drain(depth..).for_each(|_| self.tree.close());
    }
}

/// How many of the last children of an open element may get more content. What is misplaced in a
/// table goes before it, where the tree builder may still hold it open.
fn unfinished(children: &[Child]) -> usize {
    match children {
        [.., Child::Element(before), Child::Element(last)]
            if last.name.local == local_name!("table") && is_held(before) =>
        {
            2
        }
        [.., Child::Element(_)] => 1,
        _ => 0,
    }
}

/// Whether more than its parent refers to an element, or to one of those at its end.
fn is_held(element: &Handle) -> bool {
    let last_is_held =
        || matches!(element.children.borrow().last(), Some(Child::Element(last)) if is_held(last));
    Rc::strong_count(element) > 1 || last_is_held()
}

impl TreeSink for Dom {
    type Handle = Handle;
    type Output = Self;
    type ElemName<'a> = &'a QualName;

    fn finish(self) -> Self {
        self
    }

    fn get_document(&self) -> Handle {
        self.document.clone()
    }

    fn elem_name<'a>(&'a self, element: &'a Handle) -> &'a QualName {
        &element.name
    }

    fn create_element(
        &self,
        name: QualName,
        attributes: Vec<Attribute>,
        _: ElementFlags,
    ) -> Handle {
        Element::new(name, attributes, self.line.get().max(1))
    }

    fn create_comment(&self, _: StrTendril) -> Handle {
        self.get_document()
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> Handle {
        self.get_document()
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.insert(parent, None, child);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        self.append_based_on_parent_node(sibling, &self.document, child);
    }

    fn append_based_on_parent_node(
        &self,
        sibling: &Handle,
        other: &Handle,
        child: NodeOrText<Handle>,
    ) {
        let parent = sibling.parent.borrow().upgrade();
        match parent {
            Some(parent) => self.insert(&parent, Some(sibling), child),
            None => self.insert(other, None, child),
        }
    }

    fn remove_from_parent(&self, element: &Handle) {
        if let Some(parent) = element.parent.take().upgrade()
            && let Some(place) = parent.place_of(element)
        {
            parent.children.borrow_mut().remove(place);
        }
    }

    fn reparent_children(&self, element: &Handle, new_parent: &Handle) {
        let children = element.children.take();
        for child in &children {
            if let Child::Element(child) = child {
                child.parent.replace(Rc::downgrade(new_parent));
            }
        }
        new_parent.children.borrow_mut().extend(children);
    }

    fn get_template_contents(&self, template: &Handle) -> Handle {
        template.clone()
    }

    fn same_node(&self, one: &Handle, other: &Handle) -> bool {
        Rc::ptr_eq(one, other)
    }

    fn add_attrs_if_missing(&self, _: &Handle, _: Vec<Attribute>) {}

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn set_quirks_mode(&self, _: QuirksMode) {}

    fn parse_error(&self, _: Cow<'static, str>) {}
}
