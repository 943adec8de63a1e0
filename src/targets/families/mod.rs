//! One file for each family of processors, and what is assumed where none applies.

mod aarch64;
mod arm;
mod others;
mod riscv;
mod wasm;
mod x86;

use super::bytes::Bytes;
use super::costs::TargetCosts;
use super::items::{Category, Item, ItemSizes};
use super::target::{Arch, Target, UNKNOWN, Vectors};
use crate::ir::FloatKind::{Bfloat, Double, Float, Fp128, Half, PpcFp128, X86Fp80};

/// The first target that fits counts, so `arm64` comes before `arm`.
const FAMILIES: &[&[Target]] =
    &[x86::TARGETS, aarch64::TARGETS, arm::TARGETS, riscv::TARGETS, wasm::TARGETS, others::TARGETS];

/// A module without a triple is compiled for the machine at hand. It gets the limits of x86-64, the stricter of the
/// usual two, and the types that only other targets have.
const UNSTATED: Target = Target {
    arch: Arch::Other,
    measured_costs: None,
    layout: "",
    floats: &[Half, Bfloat, Float, Double, X86Fp80, Fp128, PpcFp128],
    vectors: Vectors::AlsoScalable,
    opaque_types: &["aarch64.svcount", "riscv.vector.tuple", "spirv."],
    has_preserve_most: false,
    ..x86::X86_64
};

impl Target {
    /// The target of a triple, which may be empty.
    pub fn of(triple: &str) -> &'static Self {
        let fits = |target: &&Self| target.names.iter().any(|name| triple.starts_with(name));
        if triple.is_empty() { &UNSTATED } else { FAMILIES.iter().copied().flatten().find(fits).unwrap_or(&UNKNOWN) }
    }

    /// What its code costs.
    pub fn costs(&self) -> TargetCosts {
        self.measured_costs.map_or_else(cautious_costs, TargetCosts::clone)
    }
}

/// For a target that was not measured: instructions are as small as on x86-64 or AArch64, and calls as large.
fn cautious_costs() -> TargetCosts {
    let size = |item: Item| {
        let choose = if item.category() == Category::Instruction { Bytes::min } else { Bytes::max };
        choose(x86::COSTS[item], aarch64::COSTS[item])
    };
    TargetCosts {
        items: ItemSizes::from_fn(size),
        argument_registers: 4,
        most_results: 2,
        red_zone: 0,
        call_margin: Bytes::new(6.0),
        group_margin: Bytes::new(32.0),
        ..x86::COSTS
    }
}

#[cfg(test)]
mod tests {
    use super::FAMILIES;

    #[test]
    fn no_target_is_hidden_by_an_earlier_one() {
        let names: Vec<_> = FAMILIES.iter().copied().flatten().flat_map(|target| target.names).collect();
        for (index, name) in names.iter().enumerate() {
            let earlier = names[..index].iter().find(|earlier| name.starts_with(**earlier));
            assert_eq!(earlier, None, "`{name}` is never reached");
        }
    }
}
