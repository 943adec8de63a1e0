//! Processors and operating systems, by the parts of a target triple.

use crate::ir::FloatKind::{self, *};

/// What a processor family can do, and how it passes values.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// How its triples start.
    names: &'static [&'static str],
    /// Which of LLVM's cost models applies.
    pub arch: Arch,
    /// Which of our own applies, if any was measured.
    pub instruction_set: Option<InstructionSet>,
    /// The data layout that LLVM assumes, as far as it bears on sizes.
    pub layout: &'static str,
    /// Which calls it can make.
    pub calls: Calls,
    /// When the registers that calls need are free.
    pub has_call_registers: When,
    /// When its back end may turn a `tail` call into a jump.
    pub makes_tail_calls: When,
    /// Whether `minsize` brings in no helper by itself, as one that saves registers.
    pub shrinks_alone: bool,
    /// Whether an access to a constant address may be a different instruction, which no interrupt can split.
    pub has_ports: bool,
    /// The width of its general registers. Wider arithmetic may need a helper such as `__ashlti3`.
    pub word_bits: u32,
    /// When it multiplies integers without a helper.
    pub multiplies: When,
    /// When it computes with `float` and `double` without one.
    pub computes_floats: When,
    /// When a call passes floats and vectors of `floats` bit for bit.
    pub passes_floats: When,
    /// The formats that it passes then. Others are converted on the way, which changes a signalling NaN.
    pub floats: &'static [FloatKind],
    /// Which vectors it passes then.
    pub vectors: Vectors,
    /// When it passes vectors of `i1` and other odd lanes, on its default processor.
    pub passes_masks: When,
    /// When its vector registers have 256 bits, and not 128.
    pub has_wide_vectors: When,
    /// How the names of the `target(..)` types start that it passes.
    pub opaque_types: &'static [&'static str],
    /// The address spaces of the references that it passes, but never keeps in memory.
    pub reference_spaces: &'static [u32],
    /// The registers that a shared function returns values in, bit for bit.
    pub results: Registers,
    /// If its back end makes tail calls between C and `fastcc` functions: with how many arguments it is sure to.
    pub tail_call_arguments: Option<usize>,
    /// Whether its back end has `preserve_mostcc`.
    pub has_preserve_most: bool,
}

/// The processor families whose costs in LLVM we follow.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Arch {
    X86_64,
    AArch64,
    Other,
}

/// The instruction sets whose sizes were measured.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum InstructionSet {
    X86_64,
    AArch64,
    Thumb1,
    Thumb2,
    /// With compressed instructions. Without them, sharing only saves more.
    RiscV,
    Wasm,
}

/// The calls that a target can make.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Calls {
    /// Direct ones, and plain ones through a pointer.
    Any,
    /// The same, but the address of a label in assembly may lack the Thumb bit.
    Compiled,
    /// Direct ones. Others are missing, signed or checked.
    Direct,
    /// Direct ones, and its back end resolves calls of many undefined functions by their constant arguments.
    Device,
    /// Direct ones with [`Calls::FEW_ARGUMENTS`] arguments at most, and one result.
    Restricted,
}

impl Calls {
    /// The arguments of a call on BPF.
    pub const FEW_ARGUMENTS: usize = 5;
}

/// The vectors that a target passes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
#[allow(missing_docs)]
pub enum Vectors {
    None,
    Fixed,
    AlsoScalable,
}

/// A condition on a function's `"target-features"`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum When {
    Always,
    /// It may be so, but the features do not tell.
    Never,
    /// If one of these is set.
    With(&'static [&'static str]),
    /// If none of these is.
    Unless(&'static [&'static str]),
}

impl When {
    /// Whether it holds for a list such as `+sse2,-avx`, in which the last mention of a feature counts.
    pub fn holds(self, features: &str) -> bool {
        let is_set = |wanted: &&str| features.rsplit(',').find(|it| it.get(1..) == wanted.get(1..)) == Some(*wanted);
        match self {
            Self::Always => true,
            Self::Never => false,
            Self::With(any) => any.iter().any(is_set),
            Self::Unless(any) => !any.iter().any(is_set),
        }
    }
}

/// A number of registers of each class.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct Registers {
    /// For integers and pointers.
    pub general: u16,
    /// For floats and vectors.
    pub vector: u16,
}

impl Registers {
    /// One for an integer or a pointer.
    pub const ONE: Self = Self { general: 1, vector: 0 };

    /// Whether `room` has as many of each class.
    pub fn fit(self, room: Self) -> bool {
        self.general <= room.general && self.vector <= room.vector
    }

    /// As many as `count` values take that each take these.
    pub fn times(self, count: u64) -> Self {
        let count = count.try_into().unwrap_or(u16::MAX);
        Self { general: self.general.saturating_mul(count), vector: self.vector.saturating_mul(count) }
    }
}

impl std::iter::Sum for Registers {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, next| Self {
            general: sum.general.saturating_add(next.general),
            vector: sum.vector.saturating_add(next.vector),
        })
    }
}

/// What any target that compiles C can do.
const UNKNOWN: Target = Target {
    names: &[],
    arch: Arch::Other,
    instruction_set: None,
    layout: "",
    calls: Calls::Direct,
    has_call_registers: When::Always,
    makes_tail_calls: When::Always,
    shrinks_alone: false,
    has_ports: false,
    word_bits: 16,
    multiplies: When::Never,
    computes_floats: When::Never,
    passes_floats: When::Never,
    floats: &[Float, Double],
    vectors: Vectors::None,
    passes_masks: When::Never,
    has_wide_vectors: When::Never,
    opaque_types: &[],
    reference_spaces: &[],
    results: Registers { general: 4, vector: 0 },
    tail_call_arguments: None,
    has_preserve_most: false,
};

const GENERAL_PURPOSE: Target = Target {
    calls: Calls::Any,
    word_bits: 32,
    passes_floats: When::Always,
    vectors: Vectors::Fixed,
    results: Registers { general: 2, vector: 2 },
    ..UNKNOWN
};

/// It multiplies and computes with floats, up to 64 bits.
const COMPLETE: Target = Target {
    shrinks_alone: true,
    word_bits: 64,
    multiplies: When::Always,
    computes_floats: When::Always,
    ..GENERAL_PURPOSE
};

const HAS_SSE: When = When::Unless(&["-sse", "-sse2", "-x87", "+soft-float"]);

const X86_64: Target = Target {
    names: &["x86_64", "amd64"],
    arch: Arch::X86_64,
    instruction_set: Some(InstructionSet::X86_64),
    layout: "i64:64-i128:128-f80:128-n8:16:32:64",
    computes_floats: HAS_SSE,
    passes_floats: HAS_SSE,
    floats: &[Half, Float, Double, X86Fp80, Fp128],
    passes_masks: When::Unless(&["+avx512f"]),
    has_wide_vectors: When::With(&["+avx2"]),
    // Under `preserve_mostcc`, a third float would come back on the x87 stack.
    results: Registers { general: 3, vector: 2 },
    tail_call_arguments: Some(6),
    has_preserve_most: true,
    ..COMPLETE
};

const X86: Target = Target {
    names: &["i386", "i486", "i586", "i686"],
    layout: "p:32:32-i128:128-f64:32:64-f80:32-n8:16:32",
    word_bits: 32,
    // Without SSE2, floats travel through the x87 stack.
    passes_floats: When::With(&["+sse2"]),
    floats: &[Float, Double, X86Fp80],
    results: Registers { general: 3, vector: 2 },
    ..COMPLETE
};

const HAS_NEON: When = When::Unless(&["-fp-armv8", "-neon"]);

#[rustfmt::skip]
const AARCH64: Target = Target {
    names: &["aarch64", "arm64"],
    arch: Arch::AArch64,
    instruction_set: Some(InstructionSet::AArch64),
    layout: "i8:8:32-i16:16:32-i64:64-i128:128-n32:64",
    has_call_registers: When::Unless(&[
        "+reserve-x1", "+reserve-x2", "+reserve-x3", "+reserve-x4", "+reserve-x5", "+reserve-x6", "+reserve-x7",
    ]),
    computes_floats: HAS_NEON,
    passes_floats: HAS_NEON,
    floats: &[Half, Bfloat, Float, Double, Fp128],
    vectors: Vectors::AlsoScalable,
    passes_masks: When::Always,
    opaque_types: &["aarch64.svcount"],
    results: Registers { general: 8, vector: 8 },
    tail_call_arguments: Some(8),
    has_preserve_most: true,
    ..COMPLETE
};

const APPLE_SILICON: Target = Target { layout: "i64:64-i128:128-n32:64", ..AARCH64 };

const ARM: Target = Target {
    names: &["arm"],
    layout: "p:32:32-i64:64-v128:64:128-a:0:32-n32",
    calls: Calls::Compiled,
    shrinks_alone: true,
    multiplies: When::Always,
    results: Registers { general: 4, vector: 2 },
    tail_call_arguments: Some(3),
    ..GENERAL_PURPOSE
};

#[rustfmt::skip]
const RISCV: Target = Target {
    instruction_set: Some(InstructionSet::RiscV),
    has_call_registers: When::Unless(&[
        "+reserve-x1", "+reserve-x6", "+reserve-x7", "+reserve-x10", "+reserve-x11", "+reserve-x12", "+reserve-x13",
        "+reserve-x14", "+reserve-x15", "+reserve-x16", "+reserve-x17", "+reserve-x28", "+reserve-x29", "+reserve-x30",
        "+reserve-x31",
    ]),
    shrinks_alone: true,
    multiplies: When::With(&["+m", "+zmmul"]),
    vectors: Vectors::AlsoScalable,
    opaque_types: &["riscv.vector.tuple"],
    tail_call_arguments: Some(6),
    ..GENERAL_PURPOSE
};

const WASM: Target = Target {
    instruction_set: Some(InstructionSet::Wasm),
    makes_tail_calls: When::With(&["+tail-call"]),
    reference_spaces: &[10, 20],
    ..COMPLETE
};

const GPU: Target = Target { calls: Calls::Device, floats: &[Half, Float, Double], ..COMPLETE };

const WIDE: &str = "i64:64-i128:128-n32:64";

/// A module without a triple is compiled for the machine at hand. It gets the limits of x86-64, the stricter of the
/// usual two, and the types that only other targets have.
const UNSTATED: Target = Target {
    arch: Arch::Other,
    instruction_set: None,
    layout: "",
    floats: &[Half, Bfloat, Float, Double, X86Fp80, Fp128, PpcFp128],
    vectors: Vectors::AlsoScalable,
    opaque_types: &["aarch64.svcount", "riscv.vector.tuple", "spirv."],
    has_preserve_most: false,
    ..X86_64
};

/// The first row that fits counts.
#[rustfmt::skip]
const TABLE: &[Target] = &[
    X86_64,
    // Every processor that macOS ran on has SSE2.
    Target { names: &["i386-apple", "i686-apple"], passes_floats: HAS_SSE, ..X86 },
    X86,
    Target { names: &["arm64e"], calls: Calls::Direct, ..APPLE_SILICON },
    Target { names: &["aarch64-apple", "arm64-apple"], ..APPLE_SILICON },
    AARCH64,
    Target { names: &["thumbv4", "thumbv5", "thumbv6-", "thumbv6k", "thumbv6m", "thumbv8m.base"], instruction_set: Some(InstructionSet::Thumb1), ..ARM },
    Target { names: &["thumb"], instruction_set: Some(InstructionSet::Thumb2), ..ARM },
    ARM,
    Target { names: &["riscv32"], layout: "p:32:32-i64:64-n32", ..RISCV },
    Target { names: &["riscv64"], layout: WIDE, word_bits: 64, ..RISCV },
    Target { names: &["wasm32"], layout: "p:32:32-i64:64-i128:128-n32:64", ..WASM },
    Target { names: &["wasm64"], layout: WIDE, ..WASM },
    Target { names: &["powerpc64", "ppc64"], layout: WIDE, word_bits: 64, ..GENERAL_PURPOSE },
    Target { names: &["loongarch64", "mips64", "s390x", "sparc64", "sparcv9", "systemz"], word_bits: 64, ..GENERAL_PURPOSE },
    Target { names: &["hexagon", "loongarch32", "mips", "powerpc", "ppc", "sparc", "xtensa"], ..GENERAL_PURPOSE },
    Target { names: &["avr"], layout: "P1-p:16:8-n8", shrinks_alone: true, has_ports: true, word_bits: 8, passes_floats: When::Always, results: Registers { general: 8, vector: 0 }, ..UNKNOWN },
    Target { names: &["msp430"], passes_floats: When::Always, ..UNKNOWN },
    Target { names: &["amdgcn"], layout: "p3:32:32-p5:32:32-i64:64-n32:64-A5-G1", ..GPU },
    Target { names: &["nvptx64"], layout: WIDE, ..GPU },
    Target { names: &["nvptx"], ..GPU },
    Target { names: &["spir-", "spir64", "spirv32", "spirv64"], opaque_types: &["spirv."], ..GPU },
    Target { names: &["dxil", "r600", "spirv"], calls: Calls::Restricted, ..GPU },
    Target { names: &["bpf"], calls: Calls::Restricted, word_bits: 64, ..UNKNOWN },
];

impl Target {
    /// The processor family of a triple, which may be empty.
    pub fn of(triple: &str) -> &'static Self {
        let fits = |target: &&Self| target.names.iter().any(|name| triple.starts_with(name));
        if triple.is_empty() { &UNSTATED } else { TABLE.iter().find(fits).unwrap_or(&UNKNOWN) }
    }
}

/// The names that assembly has for stack pointers, frame pointers and link registers.
#[rustfmt::skip]
pub const FRAME_REGISTERS: &[&str] = &["ebp", "esp", "fp", "lr", "ra", "rbp", "rsp", "sp", "x29", "x30"];

/// The processors that imply no feature which changes how values are passed.
pub const DEFAULT_PROCESSORS: &[&str] = &["generic", "x86-64"];

/// What a program runs on.
#[derive(Clone, Copy, Debug)]
pub struct System {
    /// Whether a C library is sure to be there.
    pub has_c_library: bool,
    /// Whether a function that is only ever called may be bound at its first call, and so be missing until then.
    pub binds_lazily: bool,
    /// Whether calls follow Microsoft's ABI, which has fewer registers for arguments, and no `preserve_mostcc`.
    pub has_microsoft_abi: bool,
}

const UNIX: System = System { has_c_library: true, binds_lazily: true, has_microsoft_abi: false };

const STATIC: System = System { binds_lazily: false, ..UNIX };

/// By the starts of a triple's later parts. The first row that fits counts.
#[rustfmt::skip]
const SYSTEMS: &[(&[&str], System)] = &[
    (&["aix", "darwin", "dragonfly", "emscripten", "freebsd", "fuchsia", "haiku", "hurd", "illumos", "ios", "linux",
       "macos", "netbsd", "openbsd", "solaris", "tvos", "watchos", "xros"], UNIX),
    (&["cygwin", "mingw", "win32", "windows"], System { has_microsoft_abi: true, ..UNIX }),
    (&["uefi"], System { has_c_library: false, binds_lazily: false, has_microsoft_abi: true }),
    (&["wasi"], STATIC),
    (&["elf", "none"], System { has_c_library: false, ..STATIC }),
];

impl System {
    /// The system of a triple. A module without one is taken for a whole program on the machine at hand.
    pub fn of(triple: &str) -> Self {
        let is_named = |name: &&str| triple.split('-').skip(1).any(|part| part.starts_with(name));
        let listed = SYSTEMS.iter().find(|(names, _)| names.iter().any(is_named)).map(|row| row.1);
        listed.unwrap_or(if triple.is_empty() { STATIC } else { Self { has_c_library: false, ..UNIX } })
    }
}
