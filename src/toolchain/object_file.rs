//! The functions of an object file.

use object::{Architecture as Machine, BinaryFormat, Object, ObjectSection, ObjectSymbol, SectionIndex, SymbolKind};

use crate::machine::{Architecture, ObjectCode};

/// Where a function lies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FunctionSymbol<'a> {
    pub section: usize,
    pub address: u64,
    pub size: u64,
    pub symbol: &'a [u8],
}

/// Only ELF records a symbol's size. Elsewhere a function reaches to the next one, or to the end of its section.
pub(super) fn function_symbols<'a>(file: &object::File<'a>) -> Vec<FunctionSymbol<'a>> {
    let symbols = file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text && symbol.is_definition());
    let mut functions: Vec<_> = symbols
        .filter_map(|found| {
            let (section, symbol) = (found.section_index()?.0, found.name_bytes().ok()?);
            Some(FunctionSymbol { section, address: found.address(), size: found.size(), symbol })
        })
        .filter(|function| !function.symbol.starts_with(b"ltmp"))
        .collect();
    functions.sort_unstable();
    for index in 0..functions.len() {
        let FunctionSymbol { section, address, size: 0, .. } = functions[index] else { continue };
        let next = functions.get(index + 1).filter(|next| next.section == section).map(|next| next.address);
        let end = || file.section_by_index(SectionIndex(section)).map_or(address, |it| it.address() + it.size());
        functions[index].size = next.unwrap_or_else(end).saturating_sub(address);
    }
    functions
}

impl FunctionSymbol<'_> {
    pub fn code<'a>(&self, file: &object::File<'a>) -> Option<ObjectCode<'a>> {
        let (architecture, address) = match file.architecture() {
            Machine::I386 | Machine::X86_64 | Machine::X86_64_X32 => (Architecture::X86, self.address),
            // The lowest bit marks Thumb code.
            Machine::Arm => (Architecture::Arm, self.address & !1),
            Machine::Riscv32 | Machine::Riscv64 => (Architecture::RiscV, self.address),
            _ => (Architecture::Other, self.address),
        };
        let bytes = file.section_by_index(SectionIndex(self.section)).ok()?.data_range(address, self.size).ok()??;
        Some(ObjectCode { architecture, address, bytes, is_padded: file.format() != BinaryFormat::Elf })
    }
}
