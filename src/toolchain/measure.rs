//! Real sizes: compiling with `llc`, and reading the object file.

use object::{Endian, Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind, SymbolKind};
use rustc_hash::FxHashMap;

use super::llvm::Llvm;
use super::process::{Cancel, Invocation, RunError, Tool};
use crate::ir::{Field, printable};
use crate::outline::{CompiledSize, Measure};
use crate::syntax::{Document, GlobalKind};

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
    /// The symbol and the bytes of code of each function, in the order of the object file.
    pub functions: Vec<(String, u64)>,
    /// For each of those, the bytes of its entry in `.eh_frame`.
    pub unwind_entries: Vec<u64>,
}

impl Sizes {
    /// Code, unwind tables and data together.
    pub fn total(&self) -> u64 {
        self.code + self.unwind + self.data
    }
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

/// The user's `llc`.
#[derive(Clone, Debug)]
pub struct Llc(Invocation);

impl Llvm {
    /// Finds `llc`.
    pub fn llc(&self) -> Result<Llc, RunError> {
        self.find(Tool::Llc).map(Llc)
    }
}

impl Llc {
    /// The command that compiles `document`, or a part of it.
    pub fn command(&self, document: &Document) -> Invocation {
        let flags =
            document.named_nodes().filter(|(name, _)| *name == "llvm.module.flags").flat_map(|(_, node)| node.fields);
        let mut flags = flags.filter_map(|(_, flag)| if let Field::Md(md) = flag { document.node(md) } else { None });
        let is_pic = flags.any(|flag| flag.fields.iter().any(|(_, field)| *field == Field::String("PIC Level".into())));
        self.0.clone().with(["-filetype=obj", "-o", "-"]).with(is_pic.then_some("-relocation-model=pic"))
    }

    /// Compiles the whole of a module.
    pub fn measure(&self, document: &Document, cancel: &Cancel) -> Result<Sizes, RunError> {
        compile(&self.command(document), &document.to_bytes(), cancel)
    }

    /// Compiles the functions that differ between a document and an edited clone of it, and nothing else.
    pub fn measure_change(&self, before: &Document, after: &Document, cancel: &Cancel) -> Result<Change, RunError> {
        let differs = |&global: &_| {
            let is_known = !after.is_added(global) || before.lookup(after.name(global)) == Some(global);
            !is_known || before.printed(global) != after.printed(global)
        };
        let new: Vec<_> =
            after.edited().filter(differs).filter(|&global| after.kind(global) == GlobalKind::Definition).collect();
        let is_replaced =
            |&global: &_| new.binary_search(&global).is_ok() || after.lookup(before.name(global)).is_none();
        let old: Vec<_> = before.definitions().filter(is_replaced).collect();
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
        let whole = |((name, code), unwind): (&(String, u64), &u64)| (name.clone(), code + unwind);
        Ok(CompiledSize {
            total: sizes.total(),
            functions: sizes.functions.iter().zip(&sizes.unwind_entries).map(whole).collect(),
        })
    }
}

fn compile_both(
    command: &Invocation,
    before: impl FnOnce() -> Vec<u8> + Send,
    after: impl FnOnce() -> Vec<u8>,
    cancel: &Cancel,
) -> Result<Change, RunError> {
    // Not on rayon's threads, which would sit idle while others wait for them.
    let (before, after) = std::thread::scope(|scope| {
        let other = scope.spawn(|| compile(command, &before(), cancel));
        let after = compile(command, &after(), cancel);
        (other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), after)
    });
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
    let entry = |(place, function)| (function, entries.get(&place).copied().unwrap_or(0));
    let (functions, unwind_entries) = functions(&file).into_iter().map(entry).unzip();
    Ok(Sizes { functions, unwind_entries, ..sizes })
}

/// A section's index, and an address in it.
type Place = (usize, u64);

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
        Some(((symbol.section_index()?.0, symbol.address().wrapping_add_signed(relocation.addend())), size(start)?))
    };
    Some(std::iter::successors(Some(0), |&start| Some(start + size(start)?)).filter_map(entry).collect())
}

/// Only ELF records a symbol's size. Elsewhere a function reaches to the next one, or to the end of its section.
fn functions(file: &object::File) -> Vec<(Place, (String, u64))> {
    let is_label = |name: &[u8]| name.starts_with(b"ltmp");
    let symbols = file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text && symbol.is_definition());
    let mut starts: Vec<_> = symbols
        .filter_map(|symbol| {
            Some((symbol.section_index()?.0, symbol.address(), symbol.size(), symbol.name_bytes().ok()?))
        })
        .filter(|&(.., name)| !is_label(name))
        .collect();
    starts.sort_unstable();
    let size = |(index, &(section, start, size, name)): (usize, &(usize, u64, u64, &[u8]))| {
        let next = starts.get(index + 1).filter(|next| next.0 == section).map(|next| next.1);
        let end = || {
            file.section_by_index(object::SectionIndex(section)).map_or(start, |found| found.address() + found.size())
        };
        let name = name.strip_prefix(b"_").filter(|_| file.format() == object::BinaryFormat::MachO).unwrap_or(name);
        let size = if size > 0 { size } else { next.unwrap_or_else(end).saturating_sub(start) };
        ((section, start), (printable(name).into_owned(), size))
    };
    starts.iter().enumerate().map(size).collect()
}
