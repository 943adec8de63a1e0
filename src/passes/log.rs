//! What the dumps of a log show of each function. A text that repeats the last one of its function is not kept again.

use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::{FxHashMap, FxHashSet};

use super::banner::{Banner, Moment, Unit};
use super::messages::Messages;
use super::text::is_same_code;
use super::types::Types;
use super::version::{Extent, Version};
use crate::ir::{escape, printable};
use crate::syntax::{Document, NotFound};

/// What a loop is listed under if the log does not say which function it is in.
const UNKNOWN_FUNCTION: &str = "(unknown function)";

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
    cut: Option<usize>,
    /// The index of the module that was last dumped whole.
    module: usize,
    /// The function that the passes are at, for the banners that do not say.
    current: Option<FunctionId>,
    /// The functions that the last banner names, unless it is about all.
    named: Option<Vec<String>>,
    /// Whether the last dump prints a whole module.
    is_in_module: bool,
    pass_names: FxHashSet<Arc<str>>,
    filter: Filter,
    bytes_kept: u64,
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
    name: Option<Box<[u8]>>,
    pub types: Arc<Types>,
    functions: FxHashMap<Arc<str>, FunctionId>,
    /// The passes over the whole module that `-print-changed` says were idle.
    pub idle: Vec<DumpId>,
    /// Whether a dump has listed all its functions.
    is_known: bool,
}

/// All that the log has of one function.
pub(super) struct Dumped {
    pub symbol: Arc<str>,
    pub module: usize,
    pub records: Vec<Record>,
    /// Whether the module was seen without it first.
    pub is_created: bool,
    is_kept: bool,
    /// The last dump that showed it, unless it is gone since.
    last_seen: Option<DumpId>,
    latest: Option<Arc<Version>>,
    latest_loop: Option<Arc<[u8]>>,
}

pub(super) struct Record {
    pub dump: DumpId,
    pub content: Content,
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

    pub(super) fn bytes_kept(&self) -> u64 {
        self.bytes_kept
    }

    pub(super) fn begin_dump(&mut self, banner: Banner, line: usize) {
        self.end_module();
        if banner.moment == Moment::Ignored {
            return;
        }
        if self.modules.is_empty() {
            self.modules.push(Module::default());
        }
        let name = banner.pass_name();
        let pass = self.pass_names.get(&*name).cloned().unwrap_or_else(|| name.into());
        self.pass_names.insert(pass.clone());
        let is_of_loop = matches!(banner.unit, Unit::Loop(_));
        let dump = self.dumps.push(Dump { pass, moment: banner.moment, is_of_loop, line });

        let current = || self.current.map(|id| self.functions[id].symbol.to_string());
        self.named = match banner.unit {
            Unit::Module => None,
            Unit::Unstated if banner.moment != Moment::Invalidated => None,
            // An unnamed function has no name in a banner.
            Unit::Function(b"") | Unit::Loop(None | Some(b"")) | Unit::Unstated => Some(Vec::from_iter(current())),
            Unit::Function(name) | Unit::Loop(Some(name)) => Some(vec![escape(name).into()]),
            Unit::CallGraph(names) => Some(escape(names).split(", ").map(String::from).collect()),
        };
        let known = self.named.iter().flatten().filter_map(|name| self.modules[self.module].functions.get(&**name));
        let known = Vec::from_iter(known.copied());
        self.current = known.first().copied().or(self.current.filter(|_| banner.unit == Unit::Unstated));
        match banner.moment {
            Moment::Unchanged if self.named.is_none() => self.modules[self.module].idle.push(dump),
            Moment::Unchanged | Moment::Invalidated => {
                known.into_iter().for_each(|id| self.record(id, Content::Nothing))
            }
            _ => {}
        }
    }

    pub(super) fn begin_module(&mut self, name: &[u8]) {
        let is_it = |module: &Module| module.name.as_deref().is_none_or(|known| known == name);
        self.module = self.modules.iter().position(is_it).unwrap_or_else(|| {
            self.modules.push(Module::default());
            self.modules.len() - 1
        });
        self.modules[self.module].name.get_or_insert_with(|| name.into());
        self.is_in_module = true;
    }

    pub(super) fn add_module_line(&mut self, line: &[u8]) {
        let types = &mut self.modules[self.module].types;
        if types.lacks(line) {
            Arc::make_mut(types).add(line);
        } else if line.starts_with(b"!") || line.starts_with(b"attributes ") {
            self.end_module();
        }
    }

    /// Notes that a dump of a whole module has no more functions.
    fn end_module(&mut self) {
        if !std::mem::take(&mut self.is_in_module) {
            return;
        }
        let (module, dump) = (&mut self.modules[self.module], self.dumps.keys().next_back());
        module.is_known = true;
        let is_gone = |id: &FunctionId| self.functions[*id].last_seen.is_some_and(|seen| Some(seen) != dump);
        for id in Vec::from_iter(module.functions.values().copied().filter(is_gone)) {
            self.record(id, Content::Gone);
            (self.functions[id].last_seen, self.functions[id].latest) = (None, None);
        }
    }

    pub(super) fn add_function(&mut self, symbol: &str, extent: Extent, attributes: &[u8], text: &[u8]) {
        if !self.has_dumps() {
            return;
        }
        let id = self.function(symbol);
        let is_named = self.named.as_ref().is_none_or(|names| names.iter().any(|name| name == symbol));
        let function = &mut self.functions[id];
        function.last_seen = self.dumps.keys().next_back();
        if !self.is_in_module {
            self.current = Some(id);
        }
        let version = match &function.latest {
            _ if !function.is_kept => return,
            // The IR stays in the module after instruction selection, and passes over the module still print it.
            Some(latest) if latest.extent == Extent::Machine && self.is_in_module => return,
            Some(latest) if latest.extent == extent && latest.has_code(attributes, text) => {
                // Under `-print-module-scope`, the dump also shows the functions that the pass has not run on.
                if self.is_in_module && !is_named {
                    return;
                }
                latest.clone()
            }
            _ => {
                self.bytes_kept += text.len() as u64;
                function.latest.insert(Arc::new(Version::new(extent, attributes, text))).clone()
            }
        };
        function.latest_loop = None;
        self.record(id, Content::Function(version));
    }

    pub(super) fn add_loop(&mut self, blocks: &[u8]) {
        let named = self.named.iter().flatten().next().cloned();
        let id = self.current.unwrap_or_else(|| self.function(named.as_deref().unwrap_or(UNKNOWN_FUNCTION)));
        let function = &mut self.functions[id];
        if function.is_kept {
            function.latest_loop.take_if(|latest| !is_same_code(latest, blocks));
            let blocks = function.latest_loop.get_or_insert_with(|| {
                self.bytes_kept += blocks.len() as u64;
                blocks.into()
            });
            let content = Content::Loop(blocks.clone());
            self.record(id, content);
        }
    }

    pub(super) fn add_message(&mut self, line: usize, text: &[u8]) {
        self.messages.add(line, text);
    }

    pub(super) fn note_cut(&mut self, line: usize) {
        (self.cut, self.is_in_module) = (Some(line), false);
    }

    fn function(&mut self, symbol: &str) -> FunctionId {
        let module = &mut self.modules[self.module];
        module.functions.get(symbol).copied().unwrap_or_else(|| {
            let is_kept = self.filter.0.as_ref().is_none_or(|accepts| accepts(symbol));
            let (symbol, (records, last_seen, latest, latest_loop)) = (Arc::<str>::from(symbol), Default::default());
            let id = self.functions.push(Dumped {
                symbol: symbol.clone(),
                module: self.module,
                records,
                is_created: module.is_known,
                is_kept,
                last_seen,
                latest,
                latest_loop,
            });
            module.functions.insert(symbol, id);
            id
        })
    }

    fn record(&mut self, id: FunctionId, content: Content) {
        let (function, dump) = (&mut self.functions[id], self.dumps.keys().next_back());
        function.records.extend(dump.filter(|_| function.is_kept).map(|dump| Record { dump, content }));
    }
}
