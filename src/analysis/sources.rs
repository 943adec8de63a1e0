//! Where in the source an instruction came from, by its debug info.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ir::{Md, Node, unescape};
use crate::syntax::Document;

/// Broken debug info may have cycles, so chains of scopes and of inlined calls are followed no further than this.
pub(crate) const LONGEST_CHAIN: usize = 256;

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

/// Reads locations, and remembers the scopes that it has met.
pub struct Sources<'a> {
    document: &'a Document,
    scopes: FxHashMap<Md, Option<Scope>>,
}

#[derive(Clone)]
struct Scope {
    file: Arc<Path>,
    function: Arc<str>,
    subprogram: Option<Md>,
}

impl<'a> Sources<'a> {
    /// A reader of the locations in `document`.
    pub fn new(document: &'a Document) -> Self {
        Self { document, scopes: FxHashMap::default() }
    }

    /// The place that an instruction's `!dbg` location names, or where a function's `!dbg` subprogram starts.
    pub fn place(&mut self, location: Md) -> Option<SourcePlace> {
        let node = self.document.node(location)?;
        self.place_of(location, &node)
    }

    /// That place, and then each call that it was inlined at, from the inside out.
    pub fn chain(&mut self, location: Md) -> Vec<SourcePlace> {
        let document = self.document;
        let read = |md| Some((md, document.node(md)?));
        let nodes = std::iter::successors(read(location), |(_, node)| read(node.md("inlinedAt")?));
        nodes.take(LONGEST_CHAIN).filter_map(|(md, node)| self.place_of(md, &node)).collect()
    }

    /// The `DISubprogram` of the function in whose source a location lies.
    pub(crate) fn subprogram(&mut self, location: Md) -> Option<Md> {
        let node = self.document.node(location)?;
        self.scope_of(location, &node)?.subprogram
    }

    fn scope_of(&mut self, md: Md, node: &Node) -> Option<&Scope> {
        let (document, scope) = (self.document, if node.kind == "DILocation" { node.md("scope")? } else { md });
        self.scopes.entry(scope).or_insert_with(|| read_scope(document, scope)).as_ref()
    }

    fn place_of(&mut self, md: Md, node: &Node) -> Option<SourcePlace> {
        let Scope { file, function, .. } = self.scope_of(md, node)?.clone();
        let number = |label| node.int(label).and_then(|number| u32::try_from(number).ok()).unwrap_or(0);
        Some(SourcePlace { file, line: number("line"), column: number("column"), function })
    }
}

fn read_scope(document: &Document, scope: Md) -> Option<Scope> {
    let read = |md| Some((md, document.node(md)?));
    let outwards = || std::iter::successors(read(scope), |(_, node)| read(node.md("scope")?)).take(LONGEST_CHAIN);
    let file = document.node(outwards().find_map(|(_, node)| node.md("file"))?)?;
    let part = |label| PathBuf::from(&*String::from_utf8_lossy(&unescape(file.string(label).unwrap_or("").as_bytes())));
    let (subprogram, node) = outwards().find(|(_, node)| node.kind == "DISubprogram").unzip();
    let function = node.as_ref().and_then(|node| node.string("name")).unwrap_or("").into();
    let file = part("directory").join(part("filename")).components().collect::<PathBuf>().into();
    Some(Scope { file, function, subprogram })
}
