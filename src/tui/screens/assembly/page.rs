//! One compiled function, ready to be drawn.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::analysis::SourcePlace;
use crate::ir::Inst;
use crate::machine::{AsmFunction, AsmLine, AsmRow, Links, Origin, Position, compare};
use crate::pair::{Side, Sides};
use crate::syntax::Detail;
use crate::toolchain::{Assembly, CompiledFunction};
use crate::workspace::{Sheet, SourceMap};

/// A function's rows of assembly, with the IR and the source of each side.
pub struct Page {
    pub assembly: Arc<Assembly>,
    /// Which of its functions this is.
    pub function: usize,
    pub detail: Detail,
    pub rows: Vec<AsmRow>,
    pub sides: Sides<Option<PageSide>>,
}

/// One side of a [`Page`].
pub struct PageSide {
    /// What the line in each row belongs to.
    pub origins: Vec<Option<Origin>>,
    /// The text of each row, to search in.
    pub texts: Vec<String>,
    pub ir: Option<Ir>,
}

/// The IR that was compiled.
pub struct Ir {
    pub sheet: Sheet,
    pub links: Links,
    pub source: SourceMap,
}

/// A line of a source file, from 1.
pub struct SourceLine {
    pub file: Arc<Path>,
    pub line: u32,
}

impl Page {
    /// `module` is the path beside which moved source files are looked for.
    pub fn new(assembly: Arc<Assembly>, function: usize, detail: Detail, module: Option<PathBuf>) -> Self {
        let compiled = &assembly.functions[function];
        let rows = compare(Sides::new(|side| compiled[side].as_ref().map(|it| &it.assembly)), detail);
        let sides = Sides::new(|side| {
            let compiled = compiled[side].as_ref()?;
            let ir = Ir::of(compiled, detail, module.clone());
            let lines = rows.iter().map(|row| Some(&compiled.assembly.lines[row.lines[side]?]));
            let origins = lines.clone().map(|line| ir.as_ref()?.links.of_line(line?)).collect();
            let texts = lines.map(|line| line.map(|line| line.printed(detail)).unwrap_or_default()).collect();
            Some(PageSide { origins, texts, ir })
        });
        Self { assembly, function, detail, rows, sides }
    }

    pub fn name(&self) -> &str {
        name_of(&self.assembly.functions[self.function])
    }

    pub fn code(&self, side: Side) -> Option<&AsmFunction> {
        self.assembly.functions[self.function][side].as_ref().map(|compiled| &compiled.assembly)
    }

    pub fn ir(&self, side: Side) -> Option<&Ir> {
        self.sides[side].as_ref()?.ir.as_ref()
    }

    /// What a row belongs to: its line on this side, or else on the other.
    pub fn origin(&self, side: Side, row: usize) -> Option<&Origin> {
        let side = [side].into_iter().chain(Side::BOTH).find(|&side| self.line(side, row).is_some())?;
        self.sides[side].as_ref()?.origins[row].as_ref()
    }

    pub fn line(&self, side: Side, row: usize) -> Option<&AsmLine> {
        Some(&self.code(side)?.lines[self.rows.get(row)?.lines[side]?])
    }
}

/// The name that a function has on either side.
pub fn name_of(function: &Sides<Option<CompiledFunction>>) -> &str {
    function.before.as_ref().or(function.after.as_ref()).map_or("", |compiled| &compiled.assembly.name)
}

impl Ir {
    fn of(compiled: &CompiledFunction, detail: Detail, module: Option<PathBuf>) -> Option<Self> {
        let (document, global) = compiled.ir.as_ref()?;
        let sheet = Sheet::open(document, *global, detail);
        let links = Links::new(document, sheet.function.as_ref()?, &compiled.assembly);
        Some(Self { source: SourceMap::of(&sheet, module, &SourceMap::default()), sheet, links })
    }

    /// The instruction in a row of the IR.
    pub fn inst(&self, row: usize) -> Option<Inst> {
        self.sheet.listing.rows().get(row)?.inst()
    }

    /// The innermost line of an instruction whose file is at hand, or else the innermost.
    pub fn source_of_inst(&self, inst: Inst) -> Option<SourceLine> {
        let is_readable = |place: &&SourcePlace| self.source.text(&place.file).is_some_and(|text| text.is_ok());
        let chain = self.source.chain(inst);
        let place = chain.iter().find(is_readable).or(chain.first())?;
        Some(SourceLine { file: place.file.clone(), line: place.line })
    }

    /// The line of assembly that belongs to no instruction, such as a prologue.
    pub fn source_of_origin(&self, origin: &Origin) -> Option<SourceLine> {
        let Origin::Location(location) = origin else { return None };
        let mut places = self.sheet.function.as_ref()?.all_insts().flat_map(|inst| self.source.chain(inst));
        let file = places.find(|place| Position::of(place).file == location[0].file)?.file.clone();
        Some(SourceLine { file, line: location[0].line })
    }

    /// What the instruction in a row of the IR belongs to.
    pub fn origin(&self, row: usize) -> Option<&Origin> {
        self.links.of_inst(self.inst(row)?)
    }
}
