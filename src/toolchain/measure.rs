//! Real sizes: compiling with `llc`, and reading the object file.

use object::{Endian, Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind};
use rustc_hash::FxHashMap;

use super::llc::{Llc, changed_functions};
use super::object_file::{FunctionSymbol, function_symbols};
use super::process::{Cancel, Invocation, RunError, concurrently};
use crate::ir::printable;
use crate::outline::{CompiledSize, Measure};
use crate::pair::Sides;
use crate::syntax::Document;

/// How the sections with unwind tables and exception tables start, in ELF, Mach-O and COFF.
const UNWIND_SECTIONS: [&str; 9] = [
    ".eh_frame",
    ".gcc_except_table",
    ".ARM.exidx",
    ".ARM.extab",
    "__eh_frame",
    "__compact_unwind",
    "__gcc_except_tab",
    ".pdata",
    ".xdata",
];

/// The bytes that a module takes in a program. Debug info, symbols and relocations do not count.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Sizes {
    /// Machine code, with its padding.
    pub code: u64,
    /// Unwind tables and exception tables.
    pub unwind: u64,
    /// Constants, jump tables and initialised variables.
    pub data: u64,
    /// In the order of the object file.
    pub functions: Vec<FunctionSize>,
}

impl Sizes {
    /// Code, unwind tables and data together.
    pub fn total(&self) -> u64 {
        self.code + self.unwind + self.data
    }
}

/// The bytes that one function takes.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct FunctionSize {
    pub symbol: String,
    pub code: u64,
    /// Its entry in `.eh_frame`.
    pub unwind: u64,
}

/// What a transformation does to the size.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Change {
    /// The command that compiled both sides.
    pub command: String,
    /// What was compiled, as it was.
    pub before: Sizes,
    /// The same as it is now, with the new functions.
    pub after: Sizes,
}

impl Change {
    /// How many bytes are saved. This is negative if the code has grown.
    pub fn saved(&self) -> i64 {
        self.before.total().cast_signed() - self.after.total().cast_signed()
    }
}

impl Llc {
    /// The command that compiles `document`, or a part of it, to an object file.
    pub fn command(&self, document: &Document) -> Invocation {
        self.with_options(document, ["-filetype=obj", "-o", "-"])
    }

    /// Compiles the whole of a module.
    pub fn measure(&self, document: &Document, cancel: &Cancel) -> Result<Sizes, RunError> {
        compile(&self.command(document), &document.to_bytes(), cancel)
    }

    /// Compiles the functions that differ between a document and an edited clone of it, and nothing else.
    pub fn measure_change(&self, before: &Document, after: &Document, cancel: &Cancel) -> Result<Change, RunError> {
        let Sides { before: old, after: new } = changed_functions(before, after);
        compile_both(&self.command(before), || before.slice(&old), || after.slice(&new), cancel)
    }

    /// Compiles the whole of a module and of an edited clone of it.
    pub fn measure_modules(&self, before: &Document, after: &Document, cancel: &Cancel) -> Result<Change, RunError> {
        compile_both(&self.command(before), || before.to_bytes(), || after.to_bytes(), cancel)
    }
}

impl Measure for Llc {
    type Error = RunError;

    fn bytes(&self, document: &Document) -> Result<CompiledSize, RunError> {
        let sizes = self.measure(document, &Cancel::default())?;
        let whole = |function: &FunctionSize| (function.symbol.clone(), function.code + function.unwind);
        Ok(CompiledSize { total: sizes.total(), functions: sizes.functions.iter().map(whole).collect() })
    }
}

fn compile_both(
    command: &Invocation,
    before: impl FnOnce() -> Vec<u8> + Send,
    after: impl FnOnce() -> Vec<u8>,
    cancel: &Cancel,
) -> Result<Change, RunError> {
    let (before, after) = concurrently(|| compile(command, &before(), cancel), || compile(command, &after(), cancel));
    Ok(Change { command: command.to_string(), before: before?, after: after? })
}

fn compile(command: &Invocation, text: &[u8], cancel: &Cancel) -> Result<Sizes, RunError> {
    let bytes = command.output(text, cancel)?;
    let file = object::File::parse(&*bytes).map_err(|_| RunError::UnknownObject { command: command.to_string() })?;
    let mut sizes = Sizes::default();
    for section in file.sections() {
        let name = section.name().unwrap_or_default();
        *match section.kind() {
            _ if UNWIND_SECTIONS.iter().any(|start| name.starts_with(start)) => &mut sizes.unwind,
            _ if name.starts_with(".debug") => continue,
            SectionKind::Text => &mut sizes.code,
            SectionKind::Data
            | SectionKind::ReadOnlyData
            | SectionKind::ReadOnlyDataWithRel
            | SectionKind::ReadOnlyString
            | SectionKind::Tls => &mut sizes.data,
            _ => continue,
        } += section.size();
    }
    let entries = unwind_entries(&file).unwrap_or_default();
    let entry = |FunctionSymbol { symbol, section, address, size }| {
        let name = symbol.strip_prefix(b"_").filter(|_| file.format() == object::BinaryFormat::MachO).unwrap_or(symbol);
        let unwind = entries.get(&Place { section, address }).copied().unwrap_or(0);
        FunctionSize { symbol: printable(name).into_owned(), code: size, unwind }
    };
    Ok(Sizes { functions: function_symbols(&file).into_iter().map(entry).collect(), ..sizes })
}

#[derive(PartialEq, Eq, Hash)]
struct Place {
    section: usize,
    address: u64,
}

/// The size of each entry of an ELF `.eh_frame`, by the place of its function. An entry holds its length, a link and
/// then that place, which is relocated.
fn unwind_entries(file: &object::File) -> Option<FxHashMap<Place, u64>> {
    let section = file.section_by_name(".eh_frame").filter(|_| file.format() == object::BinaryFormat::Elf)?;
    let (bytes, relocations) = (section.data().ok()?, section.relocations().collect::<FxHashMap<_, _>>());
    let size =
        |start: u64| Some(4 + u64::from(file.endianness().read_u32(*bytes.get(start as usize..)?.first_chunk()?)));
    let entry = |start: u64| {
        let relocation = relocations.get(&(start + 8))?;
        let RelocationTarget::Symbol(index) = relocation.target() else { return None };
        let symbol = file.symbol_by_index(index).ok()?;
        let address = symbol.address().wrapping_add_signed(relocation.addend());
        Some((Place { section: symbol.section_index()?.0, address }, size(start)?))
    };
    Some(std::iter::successors(Some(0), |&start| Some(start + size(start)?)).filter_map(entry).collect())
}
