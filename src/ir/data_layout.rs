//! Sizes and alignments.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::{Align, Type};

/// Whether the values of a type can be kept in memory, from the easiest case to the hardest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Storage {
    /// Anywhere.
    Fixed,
    /// Their size is known only at run time, so they need a slot of their own.
    Scalable,
    /// Nowhere.
    Impossible,
}

impl Storage {
    pub(super) fn of_target_type(spelling: &str) -> Self {
        let name = spelling.split('"').nth(1).unwrap_or(spelling);
        match name {
            "aarch64.svcount" | "riscv.vector.tuple" => Self::Scalable,
            "spirv.IntegralConstant" | "spirv.Literal" | "spirv.Padding" | "dx.Padding" => Self::Impossible,
            _ if name == "x86_mmx" || name.starts_with("spirv.") || name.starts_with("dx.") => Self::Fixed,
            _ => Self::Impossible,
        }
    }
}

/// A parsed `target datalayout`.
#[derive(Clone, Debug)]
pub struct DataLayout {
    /// The address space of allocas.
    pub alloca_space: u32,
    /// The address space of functions.
    pub program_space: u32,
    /// The address space of globals.
    pub global_space: u32,
    /// The integer widths that the processor has registers for.
    pub native_widths: Vec<u32>,
    /// Later rules win.
    pub(super) rules: Vec<Rule>,
    /// Structs may hold a struct many times over, so each is laid out once.
    pub(super) structs: Arc<RwLock<FxHashMap<Type, StructLayout>>>,
}

#[derive(Debug)]
pub(super) struct StructLayout {
    pub(super) shape: Shape,
    /// Where each field starts.
    pub(super) offsets: Vec<u64>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rule {
    /// The letter in the layout string.
    pub(super) class: char,
    /// The width; for a pointer, the address space.
    pub(super) key: u64,
    pub(super) shape: Shape,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) bits: u64,
    pub(super) abi: Align,
    pub(super) preferred: Align,
    pub(super) storage: Storage,
}

impl Shape {
    pub(super) fn natural(bits: u64) -> Self {
        let align = Align::natural(bits.div_ceil(8));
        Self { bits, abi: align, preferred: align, storage: Storage::Fixed }
    }

    pub(super) fn stride(self) -> u64 {
        self.abi.round_up(self.bits.div_ceil(8))
    }
}

const DEFAULTS: &str = "i1:8-i8:8-i16:16-i32:32-i64:32:64-p:64:64-a:8:64";

impl Default for DataLayout {
    fn default() -> Self {
        Self::parse("")
    }
}

impl DataLayout {
    /// Reads a layout string. Parts that do not bear on sizes are skipped.
    pub fn parse(text: &str) -> Self {
        let mut layout = Self {
            alloca_space: 0,
            program_space: 0,
            global_space: 0,
            native_widths: Vec::new(),
            rules: Vec::new(),
            structs: Arc::default(),
        };
        for part in DEFAULTS.split('-').chain(text.split('-')) {
            let Some(class) = part.chars().next().filter(|_| !part.starts_with("ni")) else { continue };
            let numbers = part.trim_start_matches(char::is_alphabetic).split(':');
            let numbers: Vec<u32> = numbers.map(|number| number.parse().unwrap_or(0)).collect();
            match (class, numbers.as_slice()) {
                ('A', &[space]) => layout.alloca_space = space,
                ('P', &[space]) => layout.program_space = space,
                ('G', &[space]) => layout.global_space = space,
                ('n', _) => layout.native_widths = numbers,
                ('p', &[key, bits, abi, ref rest @ ..])
                | ('i' | 'f' | 'v' | 'a', &[key @ bits, abi, ref rest @ ..]) => {
                    let align = |bits: u32| Align::natural(u64::from(bits / 8));
                    let preferred = align(rest.first().copied().unwrap_or(abi));
                    let shape = Shape { bits: bits.into(), abi: align(abi), preferred, storage: Storage::Fixed };
                    layout.rules.push(Rule { class, key: key.into(), shape });
                }
                _ => {}
            }
        }
        layout
    }

    pub(super) fn known_struct<T>(&self, ty: Type, read: impl FnOnce(&StructLayout) -> T) -> Option<T> {
        self.structs.read().unwrap_or_else(PoisonError::into_inner).get(&ty).map(read)
    }

    pub(super) fn rule(&self, class: char, key: u64) -> Option<Shape> {
        self.rules.iter().rfind(|rule| rule.class == class && rule.key == key).map(|rule| rule.shape)
    }

    /// An integer without a rule is aligned like the next wider one that has, or else like the widest.
    pub(super) fn integer(&self, bits: u64) -> Shape {
        let widths = self.rules.iter().filter(|rule| rule.class == 'i').map(|rule| rule.key);
        let like = widths.clone().filter(|&width| width >= bits).min().or(widths.max());
        Shape { bits, ..like.and_then(|width| self.rule('i', width)).unwrap_or(Shape::natural(bits)) }
    }
}
