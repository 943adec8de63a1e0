//! The targets whose sizes were not measured.

use crate::ir::FloatKind::{Double, Float, Half};
use crate::targets::features::When;
use crate::targets::registers::Registers;
use crate::targets::target::{COMPLETE, Calls, GENERAL_PURPOSE, Target, UNKNOWN};

#[rustfmt::skip]
pub const TARGETS: &[Target] = &[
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

const GPU: Target = Target { calls: Calls::Device, floats: &[Half, Float, Double], ..COMPLETE };

const WIDE: &str = "i64:64-i128:128-n32:64";
