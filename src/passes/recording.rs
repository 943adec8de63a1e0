//! Adds the pieces of a log to it. A text that repeats the last one of its function is not kept again.

use std::sync::Arc;

use super::banner::{Banner, Moment, Unit};
use super::log::{Content, Dump, Dumped, FunctionId, Log, Module, Record};
use super::text::is_same_code;
use super::version::{Extent, Version};
use crate::ir::escape;

/// What a loop is listed under if the log does not say which function it is in.
const UNKNOWN_FUNCTION: &str = "(unknown function)";

impl Log {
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

        let current = || self.place.current.map(|id| self.functions[id].symbol.to_string());
        self.place.named = match banner.unit {
            Unit::Module => None,
            Unit::Unstated if banner.moment != Moment::Invalidated => None,
            // An unnamed function has no name in a banner.
            Unit::Function(b"") | Unit::Loop(None | Some(b"")) | Unit::Unstated => Some(Vec::from_iter(current())),
            Unit::Function(name) | Unit::Loop(Some(name)) => Some(vec![escape(name).into()]),
            Unit::CallGraph(names) => Some(escape(names).split(", ").map(String::from).collect()),
        };
        self.place.is_of_function = matches!(banner.unit, Unit::Function(_) | Unit::Loop(_));
        self.names_functions |= self.place.is_of_function;
        let known =
            self.place.named.iter().flatten().filter_map(|name| self.modules[self.place.module].functions.get(&**name));
        let known = Vec::from_iter(known.copied());
        self.place.current = known.first().copied().or(self.place.current.filter(|_| banner.unit == Unit::Unstated));
        match banner.moment {
            Moment::Unchanged if self.place.named.is_none() => self.modules[self.place.module].idle.push(dump),
            Moment::Unchanged | Moment::Invalidated => {
                known.into_iter().for_each(|id| self.record(id, Content::Nothing))
            }
            _ => {}
        }
    }

    pub(super) fn begin_module(&mut self, name: &[u8]) {
        let is_it = |module: &Module| module.name.as_deref().is_none_or(|known| known == name);
        self.place.module = self.modules.iter().position(is_it).unwrap_or_else(|| {
            self.modules.push(Module::default());
            self.modules.len() - 1
        });
        self.modules[self.place.module].name.get_or_insert_with(|| name.into());
        self.place.is_in_module = true;
    }

    pub(super) fn add_module_line(&mut self, line: &[u8]) {
        let types = &mut self.modules[self.place.module].types;
        if types.lacks(line) {
            Arc::make_mut(types).add(line);
        } else if line.starts_with(b"!") || line.starts_with(b"attributes ") {
            self.end_module();
        }
    }

    /// Notes that a dump of a whole module has no more functions.
    fn end_module(&mut self) {
        if !std::mem::take(&mut self.place.is_in_module) {
            return;
        }
        let (module, dump) = (&mut self.modules[self.place.module], self.dumps.keys().next_back());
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
        // Machine IR gives an unnamed function no number.
        let id = self.place.current.filter(|_| symbol.is_empty()).unwrap_or_else(|| self.function(symbol));
        if extent == Extent::Machine && memchr::memmem::find(text, b"bb.").is_none() {
            // Before instruction selection, there is no machine code yet.
            return self.record(id, Content::Nothing);
        }
        let is_named = self.is_named(id);
        let function = &mut self.functions[id];
        function.last_seen = self.dumps.keys().next_back();
        if !self.place.is_in_module {
            self.place.current = Some(id);
        }
        let version = match &function.latest {
            _ if !function.is_kept => return,
            // The IR stays in the module after instruction selection, and passes over the module still print it.
            Some(latest) if latest.extent == Extent::Machine && self.place.is_in_module => return,
            Some(latest) if latest.extent == extent && latest.has_code(attributes, text) => {
                if !is_named {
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
        let named = self.place.named.iter().flatten().next().cloned();
        let id = self.place.current.unwrap_or_else(|| self.function(named.as_deref().unwrap_or(UNKNOWN_FUNCTION)));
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

    pub(super) fn note_cut(&mut self, line: usize) {
        (self.cut, self.place.is_in_module) = (Some(line), false);
    }

    fn function(&mut self, symbol: &str) -> FunctionId {
        let module = &mut self.modules[self.place.module];
        module.functions.get(symbol).copied().unwrap_or_else(|| {
            let is_kept = self.filter.0.as_ref().is_none_or(|accepts| accepts(symbol));
            let (symbol, (records, last_seen, latest, latest_loop)) = (Arc::<str>::from(symbol), Default::default());
            let id = self.functions.push(Dumped {
                symbol: symbol.clone(),
                module: self.place.module,
                records,
                is_created: module.is_known,
                is_named: false,
                is_kept,
                last_seen,
                latest,
                latest_loop,
            });
            module.functions.insert(symbol, id);
            id
        })
    }

    /// Whether the last banner is about a function. One that has no name is about an unnamed function.
    fn is_named(&self, id: FunctionId) -> bool {
        let symbol = &*self.functions[id].symbol;
        let is_it = |names: &Vec<String>| names.is_empty() || names.iter().any(|name| name == symbol);
        !self.place.is_in_module || self.place.named.as_ref().is_none_or(is_it)
    }

    fn record(&mut self, id: FunctionId, content: Content) {
        let (is_named, dump) = (self.is_named(id), self.dumps.keys().next_back());
        let function = &mut self.functions[id];
        let is_printed_alone = !self.place.is_in_module && matches!(content, Content::Function(_));
        function.is_named |= is_named && self.place.is_of_function || is_printed_alone;
        function.records.extend(dump.filter(|_| function.is_kept).map(|dump| Record { dump, content, is_named }));
    }
}
