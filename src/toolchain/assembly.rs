//! The assembly of some functions, with their sizes: `llc` compiles them once to text, and once to an object file.

use rustc_hash::{FxHashMap, FxHashSet};

use super::llc::{Llc, ModulePasses, changed_functions};
use super::object_file::function_symbols;
use super::process::{Cancel, Invocation, RunError, concurrently};
use crate::machine::{AsmFunction, AsmLine, is_outlined, named_globals, parse_assembly, symbol_name};
use crate::pair::{Side, Sides};
use crate::syntax::{Document, Global, GlobalKind};

/// How much of a module is compiled.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Extent {
    /// The functions that are asked for. The rest is declared.
    #[default]
    Slice,
    Module,
}

/// What the sizes of a compilation are.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Sizing {
    /// Those in the object file.
    Exact,
    /// Those of WebAssembly's instructions. A function also declares its length and its locals.
    InstructionsOnly,
    /// Only some are known, for this reason.
    Partial(String),
}

/// A way in which the rest of a module can change the code of a slice.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Influence {
    MachineOutliner,
    GlobalMerge,
    /// A jump to another function is short if that function is near.
    NearJump,
}

/// What `llc` made of one function.
#[derive(Debug)]
pub struct CompiledFunction {
    /// The function of the IR and its module, which has no edits. One that the machine outliner made has none.
    pub ir: Option<(Document, Global)>,
    pub assembly: AsmFunction,
}

/// Functions as they are, and as a transformation leaves them.
#[derive(Debug)]
pub struct Assembly {
    pub command: String,
    /// Those that were there before come first. Without a transformation, nothing is on the side after.
    pub functions: Vec<Sides<Option<CompiledFunction>>>,
    pub sizing: Sizing,
    /// What may make other code of these functions in the whole module.
    pub influences: Vec<Influence>,
}

/// One side of an [`Assembly`].
struct Compiled {
    functions: Vec<CompiledFunction>,
    sizing: Sizing,
}

impl Llc {
    /// The command that compiles `document`, or a part of it, to assembly.
    pub fn assembly_command(&self, document: &Document) -> Invocation {
        self.with_options(document, ["-show-mc-encoding", "-o", "-"])
    }

    /// Compiles functions of a module that has no edits.
    pub fn assemble(
        &self,
        document: &Document,
        functions: &[Global],
        extent: Extent,
        cancel: &Cancel,
    ) -> Result<Assembly, RunError> {
        let before = self.compile(document, functions, extent, cancel)?;
        self.pair_up(document, before, Vec::new(), extent, cancel)
    }

    /// Compiles the functions that differ between a document and an edited clone of it.
    pub fn assemble_change(
        &self,
        before: &Document,
        after: &Document,
        extent: Extent,
        cancel: &Cancel,
    ) -> Result<Assembly, RunError> {
        let changed = changed_functions(before, after);
        let compile_after = || {
            let written = Document::open(after.to_bytes());
            let functions = Vec::from_iter(changed.after.iter().filter_map(|&global| written.namesake(after, global)));
            self.compile(&written, &functions, extent, cancel)
        };
        let (old, new) = concurrently(|| self.compile(before, &changed.before, extent, cancel), compile_after);
        self.pair_up(before, old?, new?.functions, extent, cancel)
    }

    fn compile(
        &self,
        document: &Document,
        wanted: &[Global],
        extent: Extent,
        cancel: &Cancel,
    ) -> Result<Compiled, RunError> {
        let module = if extent == Extent::Slice { document.slice(wanted) } else { document.to_bytes() };
        let (object, text) = concurrently(
            || self.command(document).output(&module, cancel),
            || self.assembly_command(document).output(&module, cancel),
        );
        let mut functions = select(parse_assembly(&String::from_utf8_lossy(&text?)), document, wanted);
        let sizing = set_sizes(functions.iter_mut().map(|function| &mut function.assembly), object);
        Ok(Compiled { functions, sizing })
    }

    fn pair_up(
        &self,
        document: &Document,
        Compiled { functions: before, sizing }: Compiled,
        after: Vec<CompiledFunction>,
        extent: Extent,
        cancel: &Cancel,
    ) -> Result<Assembly, RunError> {
        let (mut functions, mut by_name) = (Vec::<Sides<_>>::new(), FxHashMap::default());
        for (side, compiled) in [(Side::Before, before), (Side::After, after)] {
            for function in compiled {
                let index = *by_name.entry(function.assembly.name.clone()).or_insert(functions.len());
                functions.resize_with(functions.len().max(index + 1), Sides::default);
                functions[index][side] = Some(function);
            }
        }
        let command = self.assembly_command(document);
        let mut influences = Vec::new();
        if extent == Extent::Slice {
            let compiled = Vec::from_iter(functions.iter().flat_map(|sides| [&sides.before, &sides.after]).flatten());
            influences = influences_on(&compiled, document, ModulePasses::of(&command, document, cancel)?);
        }
        Ok(Assembly { command: command.to_string(), functions, sizing, influences })
    }
}

fn influences_on(compiled: &[&CompiledFunction], document: &Document, passes: ModulePasses) -> Vec<Influence> {
    let instructions = || compiled.iter().flat_map(|function| function.assembly.instructions());
    let names = |line: &AsmLine, kind| named_globals(line, document).any(|global| document.kind(global) == kind);
    let mut functions = compiled.iter().flat_map(|function| &function.ir);
    let is_small = passes.machine_outliner && functions.any(|(module, global)| is_outlined_by_default(module, *global));
    let is_merged = |line: &AsmLine| names(line, GlobalKind::Variable) || line.text.contains("_MergedGlobals");
    let is_jump = |line: &AsmLine| line.is_relaxed() && names(line, GlobalKind::Definition);
    let influences = [
        is_small.then_some(Influence::MachineOutliner),
        (passes.global_merge && instructions().any(is_merged)).then_some(Influence::GlobalMerge),
        instructions().any(is_jump).then_some(Influence::NearJump),
    ];
    influences.into_iter().flatten().collect()
}

/// Whether the machine outliner may take code from a function without being asked to.
pub(super) fn is_outlined_by_default(document: &Document, global: Global) -> bool {
    document.header(global).is_some_and(|header| document.pool.has_attr(header.attrs, "minsize"))
}

/// The functions that are wanted, and then those that the machine outliner made of their code.
fn select(functions: Vec<AsmFunction>, document: &Document, wanted: &[Global]) -> Vec<CompiledFunction> {
    let wanted: FxHashMap<_, _> = wanted.iter().map(|&global| (symbol_name(document, global), global)).collect();
    let hosts = functions.iter().filter(|function| wanted.contains_key(&function.name));
    let named: FxHashSet<String> =
        hosts.flat_map(AsmFunction::instructions).flat_map(AsmLine::operand_words).map(String::from).collect();
    let chosen = |assembly: AsmFunction| {
        let ir = wanted.get(&assembly.name).map(|&global| (document.clone(), global));
        let is_called = is_outlined(&assembly.name) && named.contains(&assembly.symbol);
        (ir.is_some() || is_called).then_some(CompiledFunction { ir, assembly })
    };
    functions.into_iter().filter_map(chosen).collect()
}

fn set_sizes<'a>(functions: impl Iterator<Item = &'a mut AsmFunction>, object: Result<Vec<u8>, RunError>) -> Sizing {
    if object.as_ref().is_ok_and(|bytes| bytes.starts_with(b"\0asm")) {
        functions.for_each(AsmFunction::set_listed_sizes);
        return Sizing::InstructionsOnly;
    }
    let file = match object.as_deref().map(object::File::parse) {
        Ok(Ok(file)) => file,
        failure => {
            functions.for_each(AsmFunction::set_fixed_sizes);
            let reason = if failure.is_ok() { "is not ELF, Mach-O or COFF" } else { "could not be made" };
            return Sizing::Partial(format!("the object file {reason}"));
        }
    };
    let symbols: FxHashMap<_, _> = function_symbols(&file).into_iter().map(|found| (found.symbol, found)).collect();
    for function in functions {
        match symbols.get(function.symbol.as_bytes()).and_then(|symbol| symbol.code(&file)) {
            Some(code) => function.set_sizes(&code),
            None => function.set_fixed_sizes(),
        }
    }
    Sizing::Exact
}
