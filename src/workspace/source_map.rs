//! The links between a function's instructions and the lines of its source.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::sheet::Sheet;
use crate::analysis::{SourcePlace, Sources};
use crate::ir::Inst;
use crate::toolchain::{SourceFile, read_source};

/// A source file, or why it cannot be shown.
pub type SourceText = Arc<Result<SourceFile, String>>;

/// What the debug info says of one function.
#[derive(Default)]
pub struct SourceMap {
    chains: SecondaryMap<Inst, Vec<SourcePlace>>,
    /// The instructions of each line, inlined ones too, in layout order.
    lines: FxHashMap<Arc<Path>, FxHashMap<usize, Vec<Inst>>>,
    files: FxHashMap<Arc<Path>, SourceText>,
}

impl SourceMap {
    /// Reads the locations of a function and the files that they name, but for those that `known` has read.
    pub fn of(sheet: &Sheet, module: Option<PathBuf>, known: &Self) -> Self {
        let (mut map, mut sources) = (Self::default(), Sources::new(&sheet.document));
        let Some(function) = &sheet.function else { return map };
        for (inst, location) in function.all_insts().filter_map(|inst| Some((inst, function[inst].location?))) {
            let mut chain = sources.chain(location);
            chain.retain(|place| place.line > 0);
            for place in &chain {
                map.lines.entry(place.file.clone()).or_default().entry(place.line as usize).or_default().push(inst);
            }
            map.chains[inst] = chain;
        }
        let read = |path: &Path| Arc::new(read_source(path, module.as_deref()).map_err(|error| error.to_string()));
        let text = |path: &Arc<Path>| (path.clone(), known.files.get(path).cloned().unwrap_or_else(|| read(path)));
        map.files = map.lines.keys().map(text).collect();
        map
    }

    /// Where an instruction comes from: its own line, then each call that it was inlined at.
    pub fn chain(&self, inst: Inst) -> &[SourcePlace] {
        &self.chains[inst]
    }

    /// The instructions that come from a line.
    pub fn insts(&self, file: &Path, line: usize) -> &[Inst] {
        self.lines.get(file).and_then(|lines| lines.get(&line)).map_or(&[], Vec::as_slice)
    }

    /// The text of a file that the function names.
    pub fn text(&self, file: &Path) -> Option<&SourceText> {
        self.files.get(file)
    }
}
