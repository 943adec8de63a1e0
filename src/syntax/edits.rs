//! Changes to a document. They lie over the text, which stays as it was opened.

use std::sync::Arc;

use cranelift_entity::EntityRef;

use super::overlay::Edits;
use super::parser::Parser;
use super::{Diagnostic, Document, Global, GlobalKind, Numbering, Printer, lexer, printer};
use crate::ir::{Attrs, Field, Function, Md, Name, Node};

impl Document {
    /// A function to change and hand to [`set_function`](Self::set_function). Until then, only its header is sure
    /// to be in the document. It is copied only if something else holds it too.
    ///
    /// # Panics
    /// If the function does not parse.
    pub fn take_function(&mut self, global: Global) -> Function {
        let function = Arc::clone(self.function(global).expect("only a function that parses is edited"));
        if self.edits.get(global).is_some() {
            let stand_in = Function::new(self.pool.clone(), function.header.clone());
            self.edits.put(global, self.kind(global), Arc::new(stand_in));
        }
        Arc::try_unwrap(function).unwrap_or_else(|shared| shared.clone_with_room(64))
    }

    /// Replaces a function. Its name must stay, unless it was added.
    pub fn set_function(&mut self, global: Global, function: impl Into<Arc<Function>>) {
        let function = function.into();
        let (name, attrs) = (function.header.name, function.header.attrs);
        // A list that names a missing group is written as it was read.
        let is_whole = !self.pool[attrs].iter().any(|attr| matches!(attr, crate::ir::Attr::MissingGroup(_)));
        if attrs != Attrs::NONE && is_whole && self.group_number(attrs).is_none() {
            let number = match self.edits.groups.next_number() {
                0 => self.first_free_group(),
                next => next,
            };
            self.edits.groups.define(number, attrs);
        }
        if self.is_added(global) {
            self.edits.by_name.remove(&self.name(global));
            self.edits.by_name.insert(name, global);
        }
        let kind = if function.entry().is_some() { GlobalKind::Definition } else { GlobalKind::Declaration };
        self.edits.put(global, kind, function);
    }

    /// Adds a function after all others. Its name must be free: see [`unique_name`](Self::unique_name).
    pub fn add_function(&mut self, function: impl Into<Arc<Function>>) -> Global {
        let global = Global::new(self.source.index.globals.len() + self.edits.added);
        self.edits.added += 1;
        self.set_function(global, function);
        global
    }

    /// Removes a function. Its name is free again.
    pub fn remove_function(&mut self, global: Global) {
        self.edits.by_name.remove(&self.name(global));
        self.edits.functions.insert(global, None);
    }

    /// `wanted`, or if that is taken, `wanted.N` with the next number of the module's one counter.
    pub fn unique_name(&mut self, wanted: &str) -> Name {
        let mut name = self.pool.name(wanted);
        while self.lookup(name).is_some() {
            self.edits.clashes += 1;
            name = self.pool.name(&format!("{wanted}.{}", self.edits.clashes));
        }
        name
    }

    /// The functions that were replaced or added, in module order.
    pub fn edited(&self) -> impl Iterator<Item = Global> + '_ {
        self.edits.touched().into_iter().filter(|&global| !self.edits.is_removed(global))
    }

    /// The functions that were replaced, added or removed, in module order.
    pub(crate) fn touched(&self) -> Vec<Global> {
        self.edits.touched()
    }

    /// Whether both documents are revisions of one text, so that the ids of globals, blocks and instructions agree.
    pub(crate) fn shares_text_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
    }

    /// The module as it was opened.
    pub(crate) fn without_edits(&self) -> Self {
        Self { source: self.source.clone(), edits: Edits::default() }
    }

    /// Whether a function was replaced or added.
    pub(crate) fn is_edited(&self, global: Global) -> bool {
        self.edits.get(global).is_some()
    }

    /// Whether `global` was added, as opposed to read from the file.
    pub fn is_added(&self, global: Global) -> bool {
        !self.source.index.globals.is_valid(global)
    }

    /// A global's text as it will be written, except that a `blockaddress` still has the file's block numbers.
    pub fn printed(&self, global: Global) -> &[u8] {
        match self.edits.get(global) {
            Some(edited) => {
                edited.printed.get_or_init(|| Printer::new(self, &edited.function, Numbering::Compact).function())
            }
            None => &self.text()[self.span(global).range()],
        }
    }

    /// Parses what [`printed`](Self::printed) gives, which is what spans in the result refer to.
    pub fn reread(&self, global: Global) -> Result<Function, Vec<Diagnostic>> {
        Parser::new(&self.source.context, self.printed(global), 0).with_groups(&self.edits.groups).function()
    }

    /// Adds a metadata node.
    pub fn add_node(&mut self, node: &Node) -> Md {
        let md = self.reserve_node();
        self.define_node(md, node);
        md
    }

    /// Adds the location of a line in `scope`. Line 0 stands for none in particular.
    pub(crate) fn add_location(&mut self, line: i128, scope: Md) -> Md {
        let fields = vec![("line", Field::Int(line)), ("scope", Field::Md(scope))];
        self.add_node(&Node { distinct: false, kind: "DILocation", fields })
    }

    /// Adds an empty node, for something that must refer to it before it is [defined](Self::define_node).
    pub fn reserve_node(&mut self) -> Md {
        self.edits.nodes.push("!{}".into());
        Md::Node(self.first_added_node().wrapping_add(self.edits.nodes.len() as u32 - 1))
    }

    /// Gives a node that was added its content.
    ///
    /// # Panics
    /// If `md` was not added to this document.
    pub fn define_node(&mut self, md: Md, node: &Node) {
        let Md::Node(number) = md else { panic!("inline metadata cannot be defined") };
        let index = number.wrapping_sub(self.first_added_node()) as usize;
        self.edits.nodes[index] = printer::node_text(&self.pool, node).into();
    }

    /// A node written in place, as `!DIExpression(..)` always is.
    pub fn inline_node(&self, node: &Node) -> Md {
        Md::Inline(self.pool.intern(printer::node_text(&self.pool, node).as_str()))
    }

    pub(super) fn first_added_node(&self) -> u32 {
        self.source.index.nodes.last().map_or(0, |node| node.number.wrapping_add(1))
    }

    pub(super) fn added_node(&self, number: u32) -> Option<&str> {
        self.edits.nodes.get(number.wrapping_sub(self.first_added_node()) as usize).map(|text| &**text)
    }

    /// The first number above all groups that the file defines or only names. Taking a named one would give it a meaning.
    fn first_free_group(&self) -> u32 {
        let (text, defined) = (self.text(), self.source.context.groups.next_number());
        let number = |at: usize| {
            let digits = text[at + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            u16::try_from(lexer::decimal(&text[at + 1..][..digits])?).ok().map(u32::from)
        };
        let undefined = memchr::memchr_iter(b'#', text).filter(|&at| number(at) >= Some(defined));
        lexer::tokens_at(text, undefined)
            .filter_map(|token| number(token.start()))
            .max()
            .map_or(defined, |last| last + 1)
    }

    pub(super) fn group_number(&self, attrs: Attrs) -> Option<u32> {
        self.source.context.groups.number(attrs).or_else(|| self.edits.groups.number(attrs))
    }
}
