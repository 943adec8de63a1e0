//! A module's text, read piece by piece as it is needed.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use cranelift_entity::{EntityRef, PrimaryMap};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::block_address::{self, BlockAddress};
use super::demangle::demangle;
use super::index::{Global, GlobalKind, Index, ItemKind};
use super::overlay::Edits;
use super::parser::{Context, Parser, Patterns};
use super::source_name::abbreviate;
use super::{Diagnostic, dialect};
use crate::ir::{DataLayout, Function, Header, Md, Module, Name, Node, Pool, Span, Type, Variable};
use crate::parallel::largest_first;
use crate::targets::Target;

/// A module: its text, and the edits made since. A clone shares the text and all that was parsed from it.
#[derive(Clone)]
pub struct Document {
    pub(super) source: Arc<Source>,
    pub(super) edits: Edits,
}

pub(super) struct Source {
    pub text: Vec<u8>,
    pub index: Index,
    pub context: Context,
    pub by_name: FxHashMap<Name, Global>,
    /// The faults met at opening.
    pub errors: Vec<Diagnostic>,
    pub parsed: PrimaryMap<Global, Cache>,
    pub line_starts: OnceLock<Vec<u32>>,
    block_addresses: OnceLock<BlockAddresses>,
    comdats: OnceLock<FxHashSet<Name>>,
}

#[derive(Default)]
pub(super) struct Cache {
    header: OnceLock<Option<Box<Header>>>,
    variable: OnceLock<Option<Box<Variable>>>,
    address_type: OnceLock<Option<Type>>,
    function: OnceLock<Result<Arc<Function>, Vec<Diagnostic>>>,
    is_valid: OnceLock<bool>,
}

pub(super) struct BlockAddresses {
    pub all: Vec<BlockAddress>,
    by_function: FxHashMap<Name, Vec<Name>>,
}

/// A function, read afresh.
#[derive(Clone, Debug)]
pub struct Parsed {
    /// The function, unless it does not parse.
    pub function: Option<Function>,
    /// Why it does not parse; or else what it names that the module lacks, or has with another type.
    pub errors: Vec<Diagnostic>,
}

impl Document {
    /// Indexes a module of less than 4 GiB. Any text opens, and its faults show when the broken part is read.
    pub fn open(text: Vec<u8>) -> Self {
        Self::open_in(Arc::default(), text)
    }

    /// Opens a module in the pool of another, so that a name, a type or a constant has one id in both.
    pub(crate) fn open_in(pool: Arc<Pool>, text: Vec<u8>) -> Self {
        Self::open_with(Context::default(), pool, text)
    }

    /// The same, where a function has only some of its blocks. What they name and lack gets a stand-in.
    pub(crate) fn open_excerpt(pool: Arc<Pool>, text: Vec<u8>) -> Self {
        let mut context = Context::default();
        context.is_excerpt = true;
        Self::open_with(context, pool, text)
    }

    fn open_with(mut context: Context, pool: Arc<Pool>, text: Vec<u8>) -> Self {
        assert!(u32::try_from(text.len()).is_ok(), "a module must be smaller than 4 GiB");
        context.module.pool = pool;
        context.patterns = Patterns::for_text(text.len());
        context.module.dialect = dialect::detect(&text);
        let index = Index::of(&text, &context.module.pool);
        let mut errors = read_context(&mut context, &text, &index);
        let mut by_name = FxHashMap::with_capacity_and_hasher(index.globals.len(), Default::default());
        for (global, item) in index.globals.iter().filter(|(_, item)| item.name != Name::None) {
            if *by_name.entry(item.name).or_insert(global) != global {
                let name = context.module.pool.spelling(item.name);
                errors.push(Diagnostic::new(item.span, format!("@{name} is defined twice")));
            }
        }
        let parsed = index.globals.values().map(|_| Cache::default()).collect();
        let (line_starts, block_addresses, comdats) = Default::default();
        let source = Source { text, index, context, by_name, errors, parsed, line_starts, block_addresses, comdats };
        Self { source: Arc::new(source), edits: Edits::default() }
    }

    /// The text as it was opened, which every [`Span`] refers to.
    pub fn text(&self) -> &[u8] {
        &self.source.text
    }

    /// The functions, variables and aliases, in module order.
    pub fn globals(&self) -> impl DoubleEndedIterator<Item = Global> + Clone + '_ {
        let count = self.source.index.globals.len() + self.edits.added;
        (0..count).map(Global::new).filter(|&global| !self.edits.is_removed(global))
    }

    /// The functions that have a body, in module order.
    pub fn definitions(&self) -> impl DoubleEndedIterator<Item = Global> + Clone + '_ {
        self.globals().filter(|&global| self.kind(global) == GlobalKind::Definition)
    }

    /// The global with this name.
    pub fn lookup(&self, name: Name) -> Option<Global> {
        let global = self.edits.by_name.get(&name).or_else(|| self.source.by_name.get(&name));
        global.copied().filter(|&global| !self.edits.is_removed(global))
    }

    /// What a sentence calls a global: its name as in the source, and cut if that is long.
    pub(crate) fn title(&self, global: Global) -> String {
        const WIDEST: usize = 60;
        format!("@{}", abbreviate(&demangle(&self.pool.spelling(self.name(global))), WIDEST))
    }

    /// A global's name.
    pub fn name(&self, global: Global) -> Name {
        match self.source.index.globals.get(global) {
            Some(item) => item.name,
            None => self.header(global).map_or(Name::None, |header| header.name),
        }
    }

    /// What a global is.
    pub fn kind(&self, global: Global) -> GlobalKind {
        match self.source.index.globals.get(global) {
            Some(item) => item.kind,
            None => self.edits.get(global).map_or(GlobalKind::Declaration, |edited| edited.kind),
        }
    }

    /// Where a global stands in the text. One that was added has an empty span.
    pub fn span(&self, global: Global) -> Span {
        self.source.index.globals.get(global).map_or(Span::default(), |item| item.span)
    }

    /// The global whose text holds this byte.
    pub fn global_at(&self, offset: u32) -> Option<Global> {
        let items = self.source.index.globals.values().as_slice();
        let found = items.partition_point(|item| item.span.end <= offset);
        (items.get(found)?.span.start <= offset).then(|| Global::new(found))
    }

    /// A function's `define` or `declare` line, if `global` is a function and that line parses.
    pub fn header(&self, global: Global) -> Option<&Header> {
        if let Some(edited) = self.edits.get(global) {
            return Some(&edited.function.header);
        }
        let (cache, read) =
            (self.source.parsed.get(global)?, || self.parser(self.span(global)).header().ok().map(Box::new));
        match cache.function.get() {
            Some(Ok(function)) => Some(&function.header),
            _ => cache.header.get_or_init(read).as_deref(),
        }
    }

    /// Whether `global` is a function with a body that the linker cannot replace by a different one.
    pub(crate) fn has_final_body(&self, global: Global) -> bool {
        self.kind(global) == GlobalKind::Definition
            && self.header(global).is_some_and(|it| !it.linkage.is_interposable())
    }

    /// A variable, alias or ifunc, if `global` is one and parses.
    pub fn variable(&self, global: Global) -> Option<&Variable> {
        let read = || self.parser(self.span(global)).variable().ok().map(Box::new);
        self.source.parsed.get(global)?.variable.get_or_init(read).as_deref()
    }

    /// The type that `@global` has, if its first line parses. A variable's initializer is not read for this.
    pub(super) fn address_type(&self, global: Global) -> Option<Type> {
        let of_function = || Some(self.pool[self.address_of(self.header(global)?)].ty);
        let of_variable = || {
            let variable = self.parser(self.span(global)).variable_head().ok()?.variable;
            Some(self.pointer_to(variable.value_type, variable.space))
        };
        match self.source.parsed.get(global).filter(|_| self.edits.get(global).is_none()) {
            Some(cache) if self.kind(global) == GlobalKind::Variable => *cache.address_type.get_or_init(of_variable),
            Some(cache) => *cache.address_type.get_or_init(of_function),
            None => of_function(),
        }
    }

    /// The names of the comdats.
    pub(super) fn comdats(&self) -> &FxHashSet<Name> {
        let names = self.source.index.items(ItemKind::Comdat).filter_map(|span| self.parser(span).comdat_name().ok());
        self.source.comdats.get_or_init(|| names.collect())
    }

    /// A function as it stands now, or why it does not parse. It is parsed once.
    pub fn function(&self, global: Global) -> Result<&Arc<Function>, &[Diagnostic]> {
        self.edits.get(global).map_or_else(|| self.original(global), |edited| Ok(&edited.function))
    }

    /// Where the verifier keeps its answer for a function of the file that has not been edited.
    pub(crate) fn validity(&self, global: Global) -> Option<&OnceLock<bool>> {
        self.source.parsed.get(global).filter(|_| self.edits.get(global).is_none()).map(|cache| &cache.is_valid)
    }

    /// Parses these functions on all threads, so that they are at hand.
    pub(crate) fn read_ahead(&self, functions: impl IntoIterator<Item = Global>) {
        self.by_size(functions).for_each(|global| _ = self.function(global));
    }

    /// These functions for all threads, the large ones first.
    pub(crate) fn by_size(&self, functions: impl IntoIterator<Item = Global>) -> impl ParallelIterator<Item = Global> {
        largest_first(functions, |&global| self.span(global).range().len())
    }

    /// A function as it stands in the file, whatever was edited since.
    pub fn original(&self, global: Global) -> Result<&Arc<Function>, &[Diagnostic]> {
        let read = || self.parser(self.span(global)).function().map(Arc::new);
        self.source.parsed.get(global).ok_or(&[][..])?.function.get_or_init(read).as_ref().map_err(Vec::as_slice)
    }

    /// Parses a function's text in the file, keeping nothing, and looks up all that it names.
    pub fn parse(&self, global: Global) -> Parsed {
        self.parse_with(self.parser(self.span(global)))
    }

    /// Parses other text as a function of this module. Spans in the result refer to `text`.
    pub fn parse_text(&self, text: &[u8]) -> Parsed {
        self.parse_with(Parser::new(&self.source.context, text, 0).with_groups(&self.edits.groups))
    }

    fn parse_with(&self, parser: Parser) -> Parsed {
        let mut parser = parser.noting_mentions();
        match parser.function() {
            Ok(function) => Parsed { function: Some(function), errors: self.misuses(parser.mentions()) },
            Err(errors) => Parsed { function: None, errors },
        }
    }

    /// The content of a metadata node, if it is defined and parses.
    pub fn node(&self, md: Md) -> Option<Node<'_>> {
        let of_text = |text| Parser::new(&self.source.context, text, 0).node();
        match md {
            Md::Inline(symbol) => of_text(self.pool[symbol].as_bytes()),
            Md::Node(number) => match self.source.index.node(number) {
                Some(span) => self.parser(span).numbered_node(),
                None => of_text(self.added_node(number)?.as_bytes()),
            },
        }
        .ok()
    }

    /// Where a numbered node stands in the text.
    pub fn node_span(&self, number: u32) -> Option<Span> {
        self.source.index.node(number)
    }

    /// The names and members of the named metadata, such as `!llvm.dbg.cu`, in file order.
    pub fn named_nodes(&self) -> impl Iterator<Item = (&str, Node<'_>)> {
        self.source.index.items(ItemKind::NamedNode).filter_map(|span| self.parser(span).named_node().ok())
    }

    /// The text of the items that are neither globals nor metadata: settings, types, comdats and attribute groups.
    pub fn other_items(&self) -> impl Iterator<Item = Span> + '_ {
        let wanted = |kind| matches!(kind, ItemKind::Setting | ItemKind::Type | ItemKind::Comdat | ItemKind::Group);
        self.source.index.others.iter().filter(move |item| wanted(item.0)).map(|item| item.1)
    }

    /// What `source_filename` says.
    pub(crate) fn source_file_name(&self) -> Option<String> {
        let mut settings = self.source.index.items(ItemKind::Setting).map(|span| &self.text()[span.range()]);
        let name = settings.find(|text| text.starts_with(b"source_filename"))?.split(|&byte| byte == b'"').nth(1)?;
        Some(crate::ir::unescaped_text(name))
    }

    /// The blocks of a function that some `blockaddress` names, by their names in the file.
    pub fn address_taken(&self, global: Global) -> &[Name] {
        self.block_addresses().by_function.get(&self.name(global)).map_or(&[], Vec::as_slice)
    }

    /// Whether there is any `blockaddress` in the file.
    pub fn has_block_addresses(&self) -> bool {
        !self.block_addresses().all.is_empty()
    }

    pub(super) fn block_addresses(&self) -> &BlockAddresses {
        self.source.block_addresses.get_or_init(|| {
            let all: Vec<_> = block_address::find_all(self.text(), &self.pool).collect();
            let mut by_function = FxHashMap::<_, Vec<_>>::default();
            for address in &all {
                by_function.entry(address.function).or_default().push(address.block);
            }
            BlockAddresses { all, by_function }
        })
    }

    pub(super) fn parser(&self, span: Span) -> Parser<'_> {
        Parser::of_item(&self.source.context, self.text(), span)
    }
}

impl Deref for Document {
    type Target = Module;
    #[inline]
    fn deref(&self) -> &Module {
        &self.source.context.module
    }
}

impl std::fmt::Debug for Document {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Document({} bytes)", self.text().len())
    }
}

/// Reads what any function may depend on: the target, the named types and the attribute groups.
fn read_context(context: &mut Context, text: &[u8], index: &Index) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let mut layout = None;
    for span in index.items(ItemKind::Setting) {
        match Parser::of_item(context, text, span).setting() {
            Ok((b"triple", value)) => context.module.triple = context.module.pool[value].to_owned(),
            Ok((b"datalayout", value)) => {
                layout = Some(&context.module.pool[value]).filter(|layout| !layout.is_empty()).map(DataLayout::parse)
            }
            Ok(_) => {}
            Err(error) => errors.push(*error),
        }
    }
    context.module.data_layout = layout.unwrap_or_else(|| DataLayout::parse(Target::of(&context.module.triple).layout));
    for span in index.items(ItemKind::Type) {
        match Parser::of_item(context, text, span).type_definition() {
            Ok((name, body)) if context.define_type(name, body) => {}
            Ok(_) => errors.push(Diagnostic::new(span, "this type is defined twice")),
            Err(error) => errors.push(*error),
        }
    }
    for span in index.items(ItemKind::Group) {
        match Parser::of_item(context, text, span).group() {
            Ok((number, attrs)) => context.groups.define(number, attrs),
            Err(error) => errors.push(*error),
        }
    }
    errors
}
