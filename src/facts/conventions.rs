//! Calling conventions.

use std::sync::LazyLock;

use super::names::Names;
use crate::ir::{Pool, Symbol};

/// What a calling convention means for code that moves.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum CallingConvention {
    /// Its functions make calls, and can be called through a pointer.
    Ordinary,
    /// The same, but it has a `va_list` of its own.
    OwnVaList,
    /// A `tail call` is guaranteed to take no stack.
    TailCalls,
    /// Its functions make calls, but must save every register around them.
    SavesAll,
    /// Its functions make calls, but are started by a device or a run-time system.
    Kernel,
    /// Its functions leave by tail calls, and keep no frame to make any other from.
    Frameless,
    /// It is not known to allow calls of C functions.
    Unknown,
}

#[rustfmt::skip]
const TABLE: &[(&str, CallingConvention)] = &[
    ("aarch64_sve_vector_pcs aarch64_vector_pcs amdgpu_gfx arm_aapcs_vfpcc arm_aapcscc arm_apcscc coldcc fastcc intel_ocl_bicc
      m68k_rtdcc preserve_nonecc ptx_device riscv_vector_cc riscv_vls_cc* spir_func swiftcc x86_fastcallcc
      x86_regcallcc x86_stdcallcc x86_thiscallcc x86_vectorcallcc 8 9", CallingConvention::Ordinary),
    ("win64cc x86_64_sysvcc", CallingConvention::OwnVaList),
    ("swifttailcc tailcc 18 20", CallingConvention::TailCalls),
    ("avr_intrcc avr_signalcc cxx_fast_tlscc msp430_intrcc preserve_allcc preserve_mostcc x86_intrcc",
     CallingConvention::SavesAll),
    ("amdgpu_cs amdgpu_es amdgpu_gs amdgpu_hs amdgpu_kernel amdgpu_ls amdgpu_ps amdgpu_vs ptx_kernel spir_kernel", CallingConvention::Kernel),
    ("ghccc 10 11", CallingConvention::Frameless),
];

static CONVENTIONS: LazyLock<Names<CallingConvention>> = LazyLock::new(|| Names::new(TABLE.iter().copied()));

impl CallingConvention {
    /// The facts about a convention as a header or a call spells it. `None` is that of C.
    pub fn of(pool: &Pool, spelled: Option<Symbol>) -> Self {
        let Some(spelled) = spelled else { return Self::Ordinary };
        CONVENTIONS.get(pool[spelled].trim_start_matches("cc ")).unwrap_or(Self::Unknown)
    }
}
