//! Sizes and alignments.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::{Module, Pointers, Type, TypeKind};

/// An alignment: a power of two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Align(u8);

impl Align {
    /// No alignment at all.
    pub const ONE: Self = Self(0);

    /// The alignment of this many bytes, if that is a power of two.
    pub fn new(bytes: u64) -> Option<Self> {
        bytes.is_power_of_two().then(|| Self(bytes.trailing_zeros() as u8))
    }

    /// The alignment in bytes.
    pub fn bytes(self) -> u64 {
        1 << self.0
    }

    fn natural(bytes: u64) -> Self {
        bytes.checked_next_power_of_two().and_then(Self::new).unwrap_or(Self::ONE)
    }

    fn round_up(self, offset: u64) -> u64 {
        offset.checked_next_multiple_of(self.bytes()).unwrap_or(u64::MAX)
    }
}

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
    fn of_target_type(spelling: &str) -> Self {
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
    rules: Vec<Rule>,
    /// Structs may hold a struct many times over, so each is laid out once.
    structs: Arc<RwLock<FxHashMap<Type, StructLayout>>>,
}

#[derive(Debug)]
struct StructLayout {
    shape: Shape,
    /// Where each field starts.
    offsets: Vec<u64>,
}

#[derive(Clone, Copy, Debug)]
struct Rule {
    /// The letter in the layout string.
    class: char,
    /// The width; for a pointer, the address space.
    key: u64,
    shape: Shape,
}

#[derive(Clone, Copy, Debug)]
struct Shape {
    bits: u64,
    abi: Align,
    preferred: Align,
    storage: Storage,
}

impl Shape {
    fn natural(bits: u64) -> Self {
        let align = Align::natural(bits.div_ceil(8));
        Self { bits, abi: align, preferred: align, storage: Storage::Fixed }
    }

    fn stride(self) -> u64 {
        self.abi.round_up(self.bits.div_ceil(8))
    }
}

const DEFAULTS: &str = "i1:8-i8:8-i16:16-i32:32-i64:32:64-p:64:64-a:8:64";

/// Ends the walk through a struct that holds itself.
const DEEPEST: u32 = 256;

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

    fn known_struct<T>(&self, ty: Type, read: impl FnOnce(&StructLayout) -> T) -> Option<T> {
        self.structs.read().unwrap_or_else(PoisonError::into_inner).get(&ty).map(read)
    }

    fn rule(&self, class: char, key: u64) -> Option<Shape> {
        self.rules.iter().rfind(|rule| rule.class == class && rule.key == key).map(|rule| rule.shape)
    }

    /// An integer without a rule is aligned like the next wider one that has, or else like the widest.
    fn integer(&self, bits: u64) -> Shape {
        let widths = self.rules.iter().filter(|rule| rule.class == 'i').map(|rule| rule.key);
        let like = widths.clone().filter(|&width| width >= bits).min().or(widths.max());
        Shape { bits, ..like.and_then(|width| self.rule('i', width)).unwrap_or(Shape::natural(bits)) }
    }
}

impl Module {
    /// The width of a value of type `ty`.
    pub fn bits_of(&self, ty: Type) -> u64 {
        self.shape(ty, 0).bits
    }

    /// The bytes that `ty` takes in memory, padding included.
    pub fn size_of(&self, ty: Type) -> u64 {
        self.shape(ty, 0).stride()
    }

    /// The alignment that a load or store of `ty` gets if none is written.
    pub fn abi_align(&self, ty: Type) -> Align {
        self.shape(ty, 0).abi
    }

    /// The alignment that an alloca of `ty` gets if none is written.
    pub fn preferred_align(&self, ty: Type) -> Align {
        self.shape(ty, 0).preferred
    }

    /// Whether values of type `ty` can be kept in memory.
    pub fn storage(&self, ty: Type) -> Storage {
        self.shape(ty, 0).storage
    }

    /// Where the field `index` starts in the struct `ty`.
    pub fn field_offset(&self, ty: Type, index: usize) -> Option<u64> {
        // This lays it out, if it is a struct.
        self.shape(ty, 0);
        self.data_layout.known_struct(ty, |known| known.offsets.get(index).copied())?
    }

    fn shape(&self, ty: Type, depth: u32) -> Shape {
        let layout = &self.data_layout;
        let by_rule = |class, bits| layout.rule(class, bits).unwrap_or(Shape::natural(bits));
        match *self.structure(ty) {
            _ if depth > DEEPEST => Shape::natural(0),
            TypeKind::Int(bits) | TypeKind::Byte(bits) => layout.integer(bits.into()),
            TypeKind::Float(kind) => by_rule('f', kind.bits().into()),
            TypeKind::Pointer { space, .. } => layout.rule('p', space.into()).unwrap_or_else(|| by_rule('p', 0)),
            TypeKind::Vector { len, element, scalable } => Shape {
                storage: if scalable { Storage::Scalable } else { Storage::Fixed },
                ..by_rule('v', self.shape(element, depth + 1).bits.saturating_mul(len.into()))
            },
            TypeKind::Array { len, element } => {
                let element = self.shape(element, depth + 1);
                Shape { bits: element.stride().saturating_mul(len).saturating_mul(8), ..element }
            }
            TypeKind::Struct { ref fields, packed } => {
                layout.known_struct(ty, |known| known.shape).unwrap_or_else(|| {
                    let new = self.lay_out(fields, packed, depth + 1);
                    let mut structs = layout.structs.write().unwrap_or_else(PoisonError::into_inner);
                    structs.entry(ty).insert_entry(new).get().shape
                })
            }
            TypeKind::Target(name) => Shape { storage: Storage::of_target_type(&self.pool[name]), ..by_rule('p', 0) },
            TypeKind::Token | TypeKind::Named(_) => Shape { storage: Storage::Impossible, ..Shape::natural(0) },
            _ => Shape::natural(0),
        }
    }

    fn lay_out(&self, fields: &[Type], packed: bool, depth: u32) -> StructLayout {
        let (mut offsets, mut end, mut widest, mut storage) = (Vec::new(), 0, Align::ONE, Storage::Fixed);
        for &field in fields {
            let shape = self.shape(field, depth);
            let align = if packed { Align::ONE } else { shape.abi };
            let offset = align.round_up(end);
            offsets.push(offset);
            (end, widest, storage) =
                (offset.saturating_add(shape.stride()), widest.max(align), storage.max(shape.storage));
        }
        // Only a tuple of one scalable vector type has a layout, and none had in the days of typed pointers.
        let is_tuple = || {
            let is_alike = |field: &Type| *field == fields[0] && self.pool.scalar(*field) != *field;
            self.dialect.pointers != Pointers::Typed && fields.iter().all(is_alike)
        };
        let storage = if storage == Storage::Scalable && !is_tuple() { Storage::Impossible } else { storage };
        let least = self.data_layout.rule('a', 0).unwrap_or(Shape::natural(0));
        let abi = if packed { Align::ONE } else { widest.max(least.abi) };
        let bits = widest.round_up(end).saturating_mul(8);
        StructLayout { shape: Shape { bits, abi, preferred: widest.max(least.preferred), storage }, offsets }
    }
}
