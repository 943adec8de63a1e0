//! Where in the source an instruction came from, by its debug info.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ir::{Function, Inst, Md, Node, printable, unescaped_text};
use crate::syntax::{Document, demangle};

/// Broken debug info may have cycles, so chains of scopes and of inlined calls are followed no further than this.
pub(crate) const LONGEST_CHAIN: usize = 256;
/// How many instructions are searched for one with a line.
const MOST_WITHOUT_LINE: usize = 16;

/// A place in a source file.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct SourcePlace {
    /// The file, as the compiler saw it. It is text from the module: not safe to show as it is.
    pub file: Arc<Path>,
    /// From 1. The compiler gives 0 to code that has no one line.
    pub line: u32,
    /// From 1, or 0 if it is not known.
    pub column: u32,
    /// The source function's name, escaped as in the IR.
    pub function: Arc<str>,
}

impl SourcePlace {
    /// Whether a user could mean this place's file by `path`: its name, or as much of its end as they like.
    pub fn is_in(&self, path: impl AsRef<Path>) -> bool {
        let path = path.as_ref();
        self.file.ends_with(path.strip_prefix(".").unwrap_or(path))
    }
}

impl std::fmt::Display for SourcePlace {
    /// `ring.c:60`.
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{}", file_name(&self.file), self.line)
    }
}

/// A function as its source defines it. All instances of a template have the same file and line.
#[derive(Debug)]
pub(crate) struct SourceFunction {
    /// Without its scopes, and escaped as in the IR.
    pub name: Arc<str>,
    /// Empty in C.
    pub symbol: String,
    pub file: Arc<Path>,
    pub line: u32,
}

/// One level of the inlined calls that an instruction is in.
#[derive(Debug)]
pub(crate) struct Frame {
    pub place: SourcePlace,
    pub function: Arc<SourceFunction>,
    /// The `DILocation` that says so.
    pub location: Md,
    /// The location of the call that it was inlined at, which tells this copy of the function from the others.
    pub call: Option<Md>,
}

/// Reads locations, and remembers the scopes that it has met.
pub struct Sources<'a> {
    document: &'a Document,
    known: KnownSources,
}

/// What has been read of one document's debug info.
#[derive(Default)]
pub(crate) struct KnownSources {
    scopes: FxHashMap<Md, Option<Scope>>,
    files: FxHashMap<Md, Option<Arc<Path>>>,
    frames: FxHashMap<Md, Option<Arc<Frame>>>,
}

#[derive(Clone)]
struct Scope {
    file: Arc<Path>,
    function: Arc<SourceFunction>,
    subprogram: Option<Md>,
}

impl<'a> Sources<'a> {
    /// A reader of the locations in `document`.
    pub fn new(document: &'a Document) -> Self {
        Self { document, known: KnownSources::default() }
    }

    /// Lends `read` a reader that starts from what is `known`, and adds to that.
    pub(crate) fn resuming<T>(
        document: &'a Document,
        known: &mut KnownSources,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut sources = Self { document, known: std::mem::take(known) };
        let result = read(&mut sources);
        *known = sources.known;
        result
    }

    /// The place that an instruction's `!dbg` location names, or where a function's `!dbg` subprogram starts.
    pub fn place(&mut self, location: Md) -> Option<SourcePlace> {
        Some(self.frame(location)?.place.clone())
    }

    /// That place, and then each call that it was inlined at, from the inside out.
    pub fn chain(&mut self, location: Md) -> Vec<SourcePlace> {
        self.frames(location).iter().map(|frame| frame.place.clone()).collect()
    }

    /// The same with their functions.
    pub(crate) fn frames(&mut self, location: Md) -> Vec<Arc<Frame>> {
        std::iter::successors(self.frame(location), |inner| self.frame(inner.call?)).take(LONGEST_CHAIN).collect()
    }

    /// Where the first of these instructions that has a line stands in the source of their own function. For inlined
    /// code, that is the call.
    pub(crate) fn own_place(&mut self, function: &Function, insts: impl Iterator<Item = Inst>) -> Option<SourcePlace> {
        let outermost = |inst: Inst| self.frames(function[inst].location?).pop();
        Some(insts.take(MOST_WITHOUT_LINE).filter_map(outermost).find(|frame| frame.place.line > 0)?.place.clone())
    }

    /// The same, but inside the inlined calls for as long as those are in the function's own file.
    pub(crate) fn place_in_own_file(
        &mut self,
        function: &Function,
        insts: impl Iterator<Item = Inst>,
    ) -> Option<SourcePlace> {
        let innermost = |inst: Inst| {
            let frames = self.frames(function[inst].location?);
            let own_file = &frames.last()?.place.file;
            Some(frames.iter().find(|frame| frame.place.line > 0 && frame.place.file == *own_file)?.place.clone())
        };
        insts.take(MOST_WITHOUT_LINE).find_map(innermost)
    }

    /// The `DISubprogram` of the function in whose source a location lies.
    pub(crate) fn subprogram(&mut self, location: Md) -> Option<Md> {
        let node = self.document.node(location)?;
        self.scope_of(location, &node)?.subprogram
    }

    fn frame(&mut self, location: Md) -> Option<Arc<Frame>> {
        if let Some(known) = self.known.frames.get(&location) {
            return known.clone();
        }
        let frame = self.document.node(location).and_then(|node| {
            let Scope { file, function, .. } = self.scope_of(location, &node)?;
            let (line, column) = (number(&node, "line"), number(&node, "column"));
            let place = SourcePlace { file, line, column, function: function.name.clone() };
            Some(Arc::new(Frame { place, function, location, call: node.md("inlinedAt") }))
        });
        self.known.frames.insert(location, frame.clone());
        frame
    }

    fn scope_of(&mut self, md: Md, node: &Node) -> Option<Scope> {
        self.scope(if node.kind == "DILocation" { node.md("scope")? } else { md }, 0)
    }

    fn scope(&mut self, md: Md, depth: usize) -> Option<Scope> {
        if let Some(known) = self.known.scopes.get(&md) {
            return known.clone();
        }
        let scope = self.read_scope(md, depth);
        self.known.scopes.insert(md, scope.clone());
        scope
    }

    fn read_scope(&mut self, md: Md, depth: usize) -> Option<Scope> {
        let node = self.document.node(md).filter(|_| depth < LONGEST_CHAIN)?;
        let (own_file, is_function) = (node.md("file").and_then(|file| self.file(file)), node.kind == "DISubprogram");
        let outer = node.md("scope").filter(|_| !is_function || own_file.is_none());
        let outer = outer.and_then(|outer| self.scope(outer, depth + 1));
        let file = own_file.or_else(|| Some(outer.as_ref()?.file.clone()))?;
        if let Some(outer) = outer.filter(|_| !is_function) {
            return Some(Scope { file, ..outer });
        }
        let text = |label| node.string(label).filter(|_| is_function).unwrap_or("");
        let (name, symbol, line) = (text("name").into(), text("linkageName").into(), number(&node, "line"));
        let function = Arc::new(SourceFunction { name, symbol, file: file.clone(), line });
        Some(Scope { file, function, subprogram: is_function.then_some(md) })
    }

    fn file(&mut self, md: Md) -> Option<Arc<Path>> {
        let read = || {
            let file = self.document.node(md)?;
            let part = |label| PathBuf::from(unescaped_text(file.string(label).unwrap_or("")));
            Some(part("directory").join(part("filename")).components().collect::<PathBuf>().into())
        };
        self.known.files.entry(md).or_insert_with(read).clone()
    }
}

impl SourceFunction {
    /// Whether both are one function in the source, or instances of one template.
    pub fn is_same_definition(&self, other: &Self) -> bool {
        // One macro may define several functions on one line.
        let stem = |function: &Self| function.name.find('<').unwrap_or(function.name.len());
        self.line == other.line && self.name[..stem(self)] == other.name[..stem(other)] && self.file == other.file
    }

    /// Its name with its scopes, as far as they are known.
    pub fn full_name(&self) -> String {
        Some(demangle(&self.symbol)).filter(|name| *name != self.symbol).unwrap_or_else(|| self.name.to_string())
    }
}

fn number(node: &Node, label: &str) -> u32 {
    node.int(label).and_then(|number| u32::try_from(number).ok()).unwrap_or(0)
}

/// The last part of a path, safe to show.
pub(crate) fn file_name(file: &Path) -> String {
    printable(file.file_name().unwrap_or_default().as_encoded_bytes()).into()
}
