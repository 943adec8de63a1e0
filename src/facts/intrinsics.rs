//! What each intrinsic has to do with the function that it stands in.
//!
//! A declaration cannot tell: `llvm.amdgcn.kernarg.segment.ptr` is declared as pure as `llvm.sqrt`. So only
//! intrinsics that are known to compute from their arguments are listed as such, and a target's others are unknown.

use std::sync::LazyLock;

use super::names::Names;
use super::signatures::Signatures;
use crate::ir::{InstData, Pool};

/// The kind of an intrinsic.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Intrinsic {
    /// A few instructions on a machine that multiplies.
    Arithmetic {
        /// How many of its first arguments may be registers where a constant is written.
        variable: usize,
    },
    /// It becomes instructions or a call of a library, depending on its constants and the optimisation level.
    Math,
    /// `memcpy`, `memmove` or `memset`, which becomes instructions or a call of that name in the same way.
    Memory,
    /// It means the same in any function, but may need each of its constants.
    Instruction,
    /// It only tells the optimiser something.
    Hint,
    /// It means the same in a function with its host's attributes, but later stages treat each use by itself.
    Site,
    /// The optimiser replaces it by what it knows of the arguments, and code around it counts on the answer.
    Query,
    /// `stacksave`.
    StackSave,
    /// `stackrestore`.
    StackRestore,
    /// `va_start`.
    VaStart,
    /// `va_copy` or `va_end`, which go by the function's convention.
    VaList,
    /// `eh.typeid.for`.
    TypeId,
    /// It leaves the function through deoptimization.
    Deoptimize,
    /// `eh.sjlj.*`.
    SetJump,
    /// It is a part of a coroutine's structure.
    Coroutine,
    /// `localescape`, which must stand in the entry block.
    LocalEscape,
    /// It defines a convergence token at the top of its function or loop.
    ConvergenceStart,
    /// It defines a convergence token anywhere.
    ConvergenceAnchor,
    /// It is about the function's frame.
    Frame,
    /// The table does not list it.
    Unknown,
}

const ALL: usize = usize::MAX;

/// Names are without `llvm.`, and stand for all that go on after a dot. The longest one counts.
#[rustfmt::skip]
const TABLE: &[(&str, Intrinsic)] = {
    use Intrinsic::*;
    &[
        ("bitreverse bswap canonicalize clmul copysign ctpop fabs fmuladd fptosi.sat fptoui.sat fshl fshr
          load.relative ptrmask sadd scmp smax smin sqrt sshl ssub uadd ucmp umax umin ushl usub
          vector.reduce", Arithmetic { variable: ALL }),
        ("abs ctlz cttz expect is.fpclass prefetch", Arithmetic { variable: 1 }),
        ("acos asin atan atan2 ceil convert cos cosh exp exp10 exp2 experimental.constrained experimental.memset floor
          fma fptrunc frexp ldexp llrint llround log log10 log2 lrint lround maximum maximumnum maxnum minimum minimumnum
          minnum modf nearbyint pow powi rint round roundeven sdiv.fix sin sincos sincospi sinh smul tan tanh trunc
          udiv.fix umul", Math),
        ("memcpy memmove memset", Memory),
        ("arithmetic.fence clear_cache debugtrap donothing experimental.cttz experimental.get.vector experimental.vector
          experimental.vp get.active.lane.mask get.fpenv get.fpmode get.rounding loop.dependence masked matrix
          memcpy.element memcpy.inline memmove.element memset.element memset.inline readcyclecounter readsteadycounter
          reset.fpenv reset.fpmode set.fpenv set.fpmode set.rounding ssa.copy stepvector thread.pointer
          threadlocal.address trap ubsantrap vector vp vscale", Instruction),
        ("x86.addcarry x86.aesni x86.avx* x86.bmi x86.fma x86.pclmulqdq x86.rdrand x86.rdseed x86.rdtsc x86.rdtscp
          x86.sha* x86.sse* x86.ssse3 x86.subborrow x86.tbm x86.vcvt* x86.vgf2p8* x86.vsha* x86.vsm* x86.xgetbv x86.xop
          aarch64.cls aarch64.cls64 aarch64.crc32* aarch64.crypto aarch64.dmb aarch64.dsb aarch64.fjcvtzs aarch64.frint*
          aarch64.hint aarch64.isb aarch64.neon aarch64.prefetch aarch64.sisd aarch64.sve
          arm.crc32* arm.dmb arm.dsb arm.hint arm.isb arm.mve arm.neon arm.q* arm.smla* arm.smls* arm.smu* arm.ssat*
          arm.sxt* arm.uq* arm.usa* arm.uxt*
          riscv.aes* riscv.brev8 riscv.clmul* riscv.orc riscv.sha* riscv.sm* riscv.v* riscv.xperm*
          wasm.alltrue wasm.anytrue wasm.avgr wasm.bitmask wasm.bitselect wasm.dot wasm.extadd wasm.memory.grow
          wasm.memory.size wasm.narrow wasm.pmax wasm.pmin wasm.q15mulr wasm.relaxed wasm.shuffle wasm.swizzle wasm.trunc
          ppc.altivec ppc.vsx s390.v* loongarch.lasx loongarch.lsx
          amdgcn.class amdgcn.cos amdgcn.cube* amdgcn.cvt amdgcn.div amdgcn.fdot2 amdgcn.fmed3 amdgcn.fmul amdgcn.fract
          amdgcn.frexp amdgcn.ldexp amdgcn.mul amdgcn.rcp amdgcn.rsq amdgcn.sbfe amdgcn.sdot* amdgcn.sin amdgcn.sqrt
          amdgcn.ubfe amdgcn.udot* amdgcn.image.load amdgcn.image.store
          amdgcn.image.gather4.c.l amdgcn.image.gather4.c.lz amdgcn.image.gather4.l amdgcn.image.gather4.lz
          amdgcn.image.sample.c.l amdgcn.image.sample.c.lz amdgcn.image.sample.l amdgcn.image.sample.lz
          amdgcn.raw amdgcn.s.buffer.load amdgcn.struct
          nvvm.add nvvm.cos nvvm.div nvvm.ex2 nvvm.fabs nvvm.fma nvvm.fmax nvvm.fmin nvvm.lg2 nvvm.mul nvvm.rcp
          nvvm.rsqrt nvvm.sin nvvm.sqrt", Instruction),
        ("assume dbg experimental.noalias lifetime", Hint),
        ("amdgcn.dispatch amdgcn.is amdgcn.queue.ptr experimental.patchpoint experimental.stackmap
          amdgcn.s.barrier amdgcn.workgroup.id amdgcn.workitem.id nvvm.barrier* nvvm.read.ptx.sreg
          objc.autorelease objc.copyWeak objc.destroyWeak objc.initWeak objc.loadWeak objc.loadWeakRetained objc.moveWeak
          objc.release objc.retain objc.retainAutorelease objc.retainBlock objc.storeStrong objc.storeWeak
          x86.llwpcb x86.lwp* x86.slwpcb x86.tdp* x86.tile*
          allow annotation asan.check codeview.annotation experimental.widenable fake.use gcread gcwrite hwasan.check
          instrprof invariant launder.invariant pcmarker pseudoprobe ptr.annotation ptrauth public.type.test reloc.none
          sideeffect strip.invariant type.checked type.test var.annotation", Site),
        ("is.constant objectsize", Query),
        ("stacksave", StackSave),
        ("stackrestore", StackRestore),
        ("va_start", VaStart),
        ("va_copy va_end", VaList),
        ("eh.typeid.for", TypeId),
        ("experimental.deoptimize experimental.guard", Deoptimize),
        ("eh.sjlj", SetJump),
        ("coro", Coroutine),
        ("localescape", LocalEscape),
        ("experimental.convergence.entry experimental.convergence.loop", ConvergenceStart),
        ("experimental.convergence.anchor", ConvergenceAnchor),
        ("addressofreturnaddress call.preallocated eh.dwarf.cfa eh.return eh.unwind.init
          frameaddress gcroot get.dynamic.area.offset localaddress read_register
          read_volatile_register returnaddress seh sponentry stackaddress stackprotector swift.async.context.addr
          write_register x86.seh", Frame),
    ]
};

static INTRINSICS: LazyLock<Names<Intrinsic>> = LazyLock::new(|| Names::new(TABLE.iter().copied()));

/// The first parts of the names of targets' intrinsics.
const TARGETS: [&str; 18] = [
    "aarch64",
    "amdgcn",
    "arm",
    "bpf",
    "dx",
    "hexagon",
    "loongarch",
    "mips",
    "nvvm",
    "ppc",
    "r600",
    "riscv",
    "s390",
    "spv",
    "ve",
    "wasm",
    "x86",
    "xcore",
];

/// Whether LLVM 23 or an earlier release has an intrinsic of this name, which is without `llvm.`, or a target may have.
pub fn may_exist(name: &str) -> bool {
    name.split('.').next().is_some_and(|first| TARGETS.contains(&first)) || Signatures::named(name).is_some()
}

impl Intrinsic {
    /// The kind of what `data` calls, if that is an intrinsic.
    pub fn of(pool: &Pool, data: &InstData) -> Option<Self> {
        let name = data.intrinsic(pool)?;
        let mut stems = name.rmatch_indices('.').map(|(dot, _)| &name[..dot]);
        let listed = INTRINSICS.exact(name).or_else(|| stems.find_map(|stem| INTRINSICS.exact(stem)));
        Some(listed.or_else(|| INTRINSICS.get(name)).unwrap_or(Self::Unknown))
    }
}
