//! What the dumps of a log show of each function.

use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::{FxHashMap, FxHashSet};

use super::banner::Moment;
use super::messages::Messages;
use super::types::Types;
use super::version::{Extent, Version};
use crate::ir::printable;
use crate::syntax::{Document, NotFound};

/// A function of a log. Ids rise in the order of first appearance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "function");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct DumpId(u32);
entity_impl!(DumpId, "dump");

/// A log, as far as it has been read.
#[derive(Default)]
pub struct Log {
    pub(super) dumps: PrimaryMap<DumpId, Dump>,
    pub(super) functions: PrimaryMap<FunctionId, Dumped>,
    /// There is at least one, once there is a dump.
    pub(super) modules: Vec<Module>,
    /// What is not a dump.
    pub messages: Messages,
    /// The line at which the last dump starts that was cut short, and so left out.
    pub(super) cut: Option<usize>,
    /// Whether a pass over a function or a loop has run.
    pub(super) names_functions: bool,
    pub(super) place: Place,
    pub(super) pass_names: FxHashSet<Arc<str>>,
    pub(super) filter: Filter,
    pub(super) bytes_kept: u64,
}

/// What the last banner is about.
#[derive(Default)]
pub(super) struct Place {
    /// The index of the module that was last dumped whole.
    pub module: usize,
    /// The function that the passes are at, for the banners that do not say.
    pub current: Option<FunctionId>,
    /// The functions that the banner names, unless it is about all.
    pub named: Option<Vec<String>>,
    /// Whether its pass is one over a function or a loop.
    pub is_of_function: bool,
    /// Whether its dump prints a whole module.
    pub is_in_module: bool,
}

/// Accepts the symbols of the functions whose text is kept.
#[derive(Default)]
pub(super) struct Filter(pub Option<Box<Accepts>>);
type Accepts = dyn Fn(&str) -> bool + Send + Sync;

pub(super) struct Dump {
    pub pass: Arc<str>,
    pub moment: Moment,
    pub is_of_loop: bool,
    pub line: usize,
}

#[derive(Default)]
pub(super) struct Module {
    pub name: Option<Box<[u8]>>,
    pub types: Arc<Types>,
    pub functions: FxHashMap<Arc<str>, FunctionId>,
    /// The passes over the whole module that `-print-changed` says were idle.
    pub idle: Vec<DumpId>,
    /// Whether a dump has listed all its functions.
    pub is_known: bool,
}

/// All that the log has of one function.
pub(super) struct Dumped {
    pub symbol: Arc<str>,
    pub module: usize,
    pub records: Vec<Record>,
    /// Whether the module was seen without it first.
    pub is_created: bool,
    /// Whether any pass over a function or a loop has run on it.
    pub is_named: bool,
    pub is_kept: bool,
    /// The last dump that showed it, unless it is gone since.
    pub last_seen: Option<DumpId>,
    pub latest: Option<Arc<Version>>,
    pub latest_loop: Option<Arc<[u8]>>,
}

pub(super) struct Record {
    pub dump: DumpId,
    pub content: Content,
    /// Whether the pass ran on it. Under `-print-module-scope`, a dump shows all other functions too.
    pub is_named: bool,
}

/// What a dump shows of a function.
pub(super) enum Content {
    Function(Arc<Version>),
    /// The blocks of one of its loops.
    Loop(Arc<[u8]>),
    /// The banner alone, which says why.
    Nothing,
    /// Its module, without it.
    Gone,
}

/// A function, for a list.
#[derive(Clone, Debug)]
pub struct Listed {
    /// Its id.
    pub id: FunctionId,
    /// Its symbol.
    pub symbol: Arc<str>,
    /// The name of its module, if the log has several.
    pub module: Option<String>,
    /// Rises whenever the log has more of it.
    pub dumps: usize,
}

impl Log {
    pub(super) fn keeping(filter: Filter) -> Self {
        Self { filter, ..Self::default() }
    }

    /// The functions, in the order of their first appearance.
    pub fn functions(&self) -> impl Iterator<Item = Listed> {
        self.functions.iter().map(|(id, function)| {
            let name = self.modules[function.module].name.as_ref().filter(|_| self.modules.len() > 1);
            let module = name.map(|name| printable(name).trim_matches('\'').to_owned());
            Listed { id, symbol: function.symbol.clone(), module, dumps: function.records.len() }
        })
    }

    /// The functions that a user means by `name`. Each module may have one.
    pub fn functions_named(&self, name: &str) -> Result<Vec<FunctionId>, NotFound> {
        let symbols = FxHashSet::from_iter(self.functions.values().map(|function| &*function.symbol));
        let mut symbols = Vec::from_iter(symbols);
        symbols.sort_unstable();
        // A module of their names answers as any other does, demangled names and suggestions included.
        let definition = |symbol: &&str| match symbol.parse::<u32>() {
            Ok(number) => format!("define void @{number}() {{\n}}\n"),
            Err(_) => format!("define void @\"{symbol}\"() {{\n}}\n"),
        };
        let module = Document::open(String::from_iter(symbols.iter().map(definition)).into());
        let symbol = module.pool.spelling(module.name(module.definition_named(name)?));
        Ok(self.functions.iter().filter(|(_, function)| *function.symbol == *symbol).map(|(id, _)| id).collect())
    }

    /// A sentence on each sign that it has ended badly.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let cut = self.cut.map(|line| format!("The dump at line {line} is cut short, and left out"));
        self.messages.crash.iter().map(ToString::to_string).chain(cut)
    }

    /// How many dumps there are, those that only have a banner included.
    pub fn dump_count(&self) -> usize {
        self.dumps.len()
    }

    /// Whether there is any.
    pub fn has_dumps(&self) -> bool {
        !self.dumps.is_empty()
    }

    /// Whether it is more than functions pasted from dumps: it shows one twice, a loop, machine IR, a warning or a crash.
    pub fn is_more_than_a_module(&self) -> bool {
        let Messages { lines, crash, .. } = &self.messages;
        self.has_dumps() && (crash.is_some() || lines.iter().any(|line| line.text.contains("warning: ")))
            || self.functions.values().any(|function| match &function.records[..] {
                [Record { content: Content::Function(version), .. }] => version.extent == Extent::Machine,
                records => !records.is_empty(),
            })
    }
}
