//! Cutting a module down to a few functions and what they name.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::index::ItemKind;
use super::lexer::{self, Kind, Lexer, Token};
use super::{Document, Global, GlobalKind, Numbering, Printer};
use crate::ir::{
    Attachments, Function, Header, Linkage, Md, Name, ParamData, Span, Symbol, TypeKind, Variable, VariableKind,
};

/// A variable whose text is longer than this is only declared.
const LONGEST_VARIABLE: usize = 300;

/// The lists of a compile unit, which lead to the debug info of the whole program.
const UNIT_LISTS: [&str; 5] = ["enums", "retainedTypes", "globals", "imports", "macros"];

/// The parts of a module, in the order in which they are written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Part {
    Setting(Span),
    Type(Span),
    Comdat(Span),
    Variable(Global),
    Function(Global),
    Group(Span),
    NamedNode(Span),
    Units,
    Node(u32),
}

impl Document {
    /// A module of these functions as they stand now, with the types, attributes and metadata that they need.
    /// Other functions and large variables are only declared. An unnamed global `@7` becomes `@"7"`.
    pub fn slice(&self, functions: &[Global]) -> Vec<u8> {
        if self.edits.touched().is_empty() {
            return Slicer::new(self, functions.iter().copied()).finish();
        }
        let written = Self::open(self.to_bytes());
        Slicer::new(&written, functions.iter().filter_map(|&global| written.namesake(self, global))).finish()
    }

    /// What `global` of the module `whole` is in this slice of it.
    ///
    /// # Panics
    /// If the slice was not asked for it.
    pub fn sliced(&self, whole: &Self, global: Global) -> Global {
        self.lookup(self.pool.name(&whole.pool.spelling(whole.name(global)))).expect("a slice holds its functions")
    }
}

struct Slicer<'a> {
    document: &'a Document,
    /// The types, comdats and attribute groups.
    items: FxHashMap<SigilName, Part>,
    bodies: FxHashSet<Global>,
    texts: BTreeMap<Part, Cow<'a, [u8]>>,
    units: Vec<u32>,
    open: Vec<Part>,
}

#[derive(PartialEq, Eq, Hash)]
struct SigilName {
    sigil: u8,
    name: Name,
}

impl<'a> Slicer<'a> {
    fn new(document: &'a Document, functions: impl Iterator<Item = Global>) -> Self {
        let bodies: FxHashSet<_> = functions.collect();
        let mut open: Vec<_> = bodies.iter().map(|&global| Part::Function(global)).collect();
        let mut items = FxHashMap::default();
        for &(kind, span) in &document.source.index.others {
            let text = &document.text()[span.range()];
            let name = |position| tokens(text).nth(position).map(|token| sigil_and_name(document, text, token));
            match kind {
                ItemKind::Type => items.extend(name(0).map(|name| (name, Part::Type(span)))),
                ItemKind::Comdat => items.extend(name(0).map(|name| (name, Part::Comdat(span)))),
                ItemKind::Group => items.extend(name(1).map(|name| (name, Part::Group(span)))),
                ItemKind::Setting if text.starts_with(b"target") => open.push(Part::Setting(span)),
                ItemKind::NamedNode if text.starts_with(b"!llvm.module.flags") => open.push(Part::NamedNode(span)),
                _ => {}
            }
        }
        Self { document, items, bodies, texts: BTreeMap::new(), units: Vec::new(), open }
    }

    fn finish(mut self) -> Vec<u8> {
        while let Some(part) = self.open.pop() {
            if !self.texts.contains_key(&part) {
                let text = self.text(part);
                self.texts.insert(part, text.clone());
                self.follow(&text);
            }
        }
        if !self.units.is_empty() {
            self.units.sort_unstable();
            let units: Vec<_> = self.units.iter().map(|unit| format!("!{unit}")).collect();
            self.texts.insert(Part::Units, format!("!llvm.dbg.cu = !{{{}}}", units.join(", ")).into_bytes().into());
        }
        let (mut out, mut previous) = (Vec::new(), None);
        let newline = self.document.dialect.newline.as_str().as_bytes();
        for (part, text) in self.texts.iter().filter(|(_, text)| !text.is_empty()) {
            let section = (std::mem::discriminant(part), text.contains(&b'\n').then_some(part));
            if previous.replace(section).is_some_and(|previous| previous != section) {
                out.extend(newline);
            }
            write_with_named_globals(text.trim_ascii_end(), &mut out);
            out.extend(newline);
        }
        out
    }

    fn text(&mut self, part: Part) -> Cow<'a, [u8]> {
        let document = self.document;
        let at = |span: Span| Cow::from(&document.text()[span.range()]);
        let declared =
            |global, text: Option<String>| text.map_or(at(document.span(global)), |text| text.into_bytes().into());
        match part {
            Part::Setting(span) | Part::Type(span) | Part::Comdat(span) | Part::Group(span) | Part::NamedNode(span) => {
                at(span)
            }
            Part::Function(global) => {
                let is_dropped = document.kind(global) == GlobalKind::Definition && !self.bodies.contains(&global);
                let header = document.header(global).filter(|_| is_dropped);
                declared(global, header.map(|header| declare_function(document, header)))
            }
            Part::Variable(global) => {
                let variable = document.variable(global).filter(|_| !keeps_value(&at(document.span(global))));
                declared(global, variable.map(|variable| declare_variable(document, document.name(global), variable)))
            }
            Part::Node(number) => match document.node(Md::Node(number)).filter(|node| node.kind == "DICompileUnit") {
                Some(mut unit) => {
                    self.units.push(number);
                    unit.fields.retain(|(label, _)| !UNIT_LISTS.contains(label));
                    format!("!{number} = {}", document.node_text(&unit)).into_bytes().into()
                }
                None => document.node_span(number).map(at).unwrap_or_default(),
            },
            Part::Units => Cow::default(),
        }
    }

    /// Asks for all that `text` names.
    fn follow(&mut self, text: &[u8]) {
        let (document, mut own_name, mut needs_body) = (self.document, None, false);
        for token in tokens(text) {
            let key = || sigil_and_name(document, text, token);
            match (token.kind, &text[token.span.range()]) {
                // The function that these name next has blocks, or a frame, only while it has a body.
                (Kind::Word, b"blockaddress") => needs_body = true,
                (Kind::Global, b"@llvm.localrecover") if !text.starts_with(b"declare") => {
                    self.open.extend(document.lookup(key().name).map(Part::Function));
                    needs_body = true;
                }
                (Kind::Word, b"comdat") => {
                    self.open.extend(own_name.and_then(|name| self.items.get(&SigilName { sigil: b'$', name })))
                }
                (Kind::Local | Kind::Comdat | Kind::Group, _) => self.open.extend(self.items.get(&key())),
                (Kind::MdNumber, _) if let Name::Number(number) = key().name => self.open.push(Part::Node(number)),
                (Kind::Global, _) if let Some(global) = document.lookup(key().name) => {
                    own_name.get_or_insert(key().name);
                    if std::mem::take(&mut needs_body) && self.bodies.insert(global) {
                        self.texts.remove(&Part::Function(global));
                    }
                    let is_variable = document.kind(global) == GlobalKind::Variable;
                    self.open.push(if is_variable { Part::Variable(global) } else { Part::Function(global) });
                }
                _ => {}
            }
        }
    }
}

fn tokens(text: &[u8]) -> impl Iterator<Item = Token> {
    let mut lexer = Lexer::new(text, 0);
    std::iter::from_fn(move || Some(lexer.next()).filter(|token| token.kind != Kind::End))
}

fn sigil_and_name(document: &Document, text: &[u8], token: Token) -> SigilName {
    let is_named = matches!(token.kind, Kind::Local | Kind::Global | Kind::Comdat | Kind::Group | Kind::MdNumber);
    let name = if is_named { lexer::name(&document.pool, &text[token.start() + 1..token.end()]) } else { Name::None };
    SigilName { sigil: text[token.start()], name }
}

/// A small value stays, since the code generator may fold it. So does a table of blocks, which pins those blocks.
fn keeps_value(variable: &[u8]) -> bool {
    let names_others = || tokens(variable).skip(1).any(|token| token.kind == Kind::Global);
    tokens(variable).any(|token| &variable[token.span.range()] == b"blockaddress")
        || variable.len() <= LONGEST_VARIABLE && !names_others()
}

/// The qualifiers by which a declaration is addressed as the definition was: directly, and not through the GOT.
fn declared_qualifiers(document: &Document, linkage: Linkage, is_defined: bool, defined: &[Symbol]) -> Vec<Symbol> {
    let local = document.pool.intern("dso_local");
    if matches!(linkage, Linkage::Internal | Linkage::Private) {
        return vec![local];
    }
    // Nothing can replace a strong definition in Mach-O, so it is local without saying so.
    let is_strong = is_defined && linkage == Linkage::External && document.triple.contains("-apple-");
    let is_implied = is_strong && !defined.iter().any(|&it| document.pool[it].starts_with("dso_"));
    let kept = defined.iter().copied().filter(|&it| &document.pool[it] != "dllexport");
    is_implied.then_some(local).into_iter().chain(kept).collect()
}

fn declare_function(document: &Document, defined: &Header) -> String {
    let header = Header {
        linkage: Linkage::External,
        qualifiers: declared_qualifiers(document, defined.linkage, true, &defined.qualifiers),
        params: defined.params.iter().map(|&param| ParamData { name: Name::None, ..param }).collect(),
        comdat: None,
        prefix: None,
        prologue: None,
        personality: None,
        subprogram: None,
        attachments: Attachments::NONE,
        ..defined.clone()
    };
    Printer::new(document, &Function::new(document.pool.clone(), header), Numbering::Compact).header()
}

fn declare_variable(document: &Document, name: Name, variable: &Variable) -> String {
    if let TypeKind::Function { ret, params, variadic } = &document.pool[variable.value_type] {
        let params = params.iter().map(|&ty| ParamData::plain(ty)).collect();
        let (linkage, qualifiers) = (variable.linkage, variable.qualifiers.clone());
        let header = Header { linkage, qualifiers, params, variadic: *variadic, ..Header::new(name, *ret) };
        return declare_function(document, &header);
    }
    let qualifiers = declared_qualifiers(document, variable.linkage, variable.value.is_some(), &variable.qualifiers);
    // The first clause is `thread_local`, with its model.
    let storage = qualifiers.iter().chain(variable.clauses.first().filter(|_| variable.thread_local));
    let kind = if variable.kind == VariableKind::Constant { "constant" } else { "global" };
    let words = [
        Some(storage.map(|&word| format!("{} ", &document.pool[word])).collect()),
        (variable.space != 0).then(|| format!("addrspace({}) ", variable.space)),
        Some(format!("{kind} {}", document.type_text(variable.value_type))),
        variable.align.map(|align| format!(", align {}", align.bytes())),
    ];
    format!("{} = external {}", document.name_text("@", name), words.into_iter().flatten().collect::<String>())
}

/// LLVM demands that unnamed globals are numbered in order and, in old releases, without gaps.
fn write_with_named_globals(text: &[u8], out: &mut Vec<u8>) {
    let mut position = 0;
    for token in tokens(text).filter(|token| token.kind == Kind::Global && text[token.start() + 1].is_ascii_digit()) {
        out.extend([&text[position..=token.start()], b"\"", &text[token.start() + 1..token.end()], b"\""].concat());
        position = token.end();
    }
    out.extend(&text[position..]);
}
