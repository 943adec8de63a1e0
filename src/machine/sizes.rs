//! The size of each line of assembly.
//!
//! `llc -show-mc-encoding` gives each instruction's bytes, but before the assembler has placed anything. A branch is
//! listed in its short form, and is then relaxed into a longer one if its target is too far. So the lines are laid
//! over the function's bytes in the object file, one by one:
//!
//! ```text
//! testl %esi, %esi    [0x85,0xf6]    85 f6                 2 bytes
//! jle   .LBB0_11      [0x7e,A]       0f 8e 9a 00 00 00     6 bytes: it was relaxed
//! movl  %esi, %ebx    [0x89,0xf3]    89 f3                 2 bytes
//! ```
//!
//! Every instruction that depends on no address must be found byte for byte, and the lines must fill the function.
//! If they do not, only the sizes that cannot have changed are given.

use super::assembly::{AsmFunction, AsmLine, LineKind};

/// The architectures that matter to sizes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Architecture {
    X86,
    Arm,
    RiscV,
    Other,
}

/// A function in an object file.
pub struct ObjectCode<'a> {
    pub architecture: Architecture,
    pub address: u64,
    pub bytes: &'a [u8],
    /// Whether the bytes reach to the next function, as they do where symbols have no size.
    pub is_padded: bool,
}

impl AsmFunction {
    /// Takes its size, and those of its lines, from the object file.
    pub fn set_sizes(&mut self, code: &ObjectCode) {
        self.size = Some(code.bytes.len() as u64);
        let Some(sizes) = self.lay_over(code) else { return self.set_fixed_sizes() };
        let padding = code.bytes.len() as u64 - sizes.iter().flatten().sum::<u64>();
        self.lines.iter_mut().zip(sizes).for_each(|(line, size)| line.size = size);
        if padding > 0 {
            self.lines.push(AsmLine { text: "(padding)".into(), size: Some(padding), ..AsmLine::default() });
        }
    }

    /// Gives a size to each instruction that depends on no address, for want of an object file.
    pub fn set_fixed_sizes(&mut self) {
        for line in self.lines.iter_mut().filter(|line| !line.encoding.is_empty() && !line.encoding.contains(&None)) {
            line.size = Some(line.encoding.len() as u64);
        }
    }

    /// Takes the sizes as they are listed, on a target that has no relaxation and no padding.
    pub fn set_listed_sizes(&mut self) {
        for line in self.lines.iter_mut().filter(|line| line.kind == LineKind::Instruction) {
            line.size = Some(line.encoding.len() as u64);
        }
        self.size = Some(self.lines.iter().filter_map(|line| line.size).sum());
    }

    fn lay_over(&self, code: &ObjectCode) -> Option<Vec<Option<u64>>> {
        let (mut sizes, mut offset) = (Vec::new(), 0_u64);
        for line in &self.lines {
            let size = match line.kind {
                LineKind::Instruction if line.is_in_code => {
                    Some(instruction_size(&line.encoding, code.bytes.get(offset as usize..)?, code.architecture)?)
                }
                LineKind::Directive if line.is_in_code => {
                    directive_size(line, code.address + offset, code.architecture)
                }
                _ => None,
            };
            offset = offset.checked_add(size.unwrap_or(0)).filter(|&end| end <= code.bytes.len() as u64)?;
            sizes.push(size);
        }
        (code.is_padded || offset == code.bytes.len() as u64).then_some(sizes)
    }
}

/// The size of the instruction that `bytes` start with, if that can be the one with this encoding.
fn instruction_size(encoding: &[Option<u8>], bytes: &[u8], architecture: Architecture) -> Option<u64> {
    if !encoding.contains(&None) {
        let is_there = encoding.iter().flatten().eq(bytes.get(..encoding.len())?);
        return is_there.then_some(encoding.len() as u64);
    }
    Some(match (architecture, encoding, bytes) {
        // A jump, and a conditional one, with 32 bits of distance in place of 8.
        (Architecture::X86, [Some(0xeb), None], [0xe9, ..]) => 5,
        (Architecture::X86, [Some(0x70..=0x7f), None], [0x0f, 0x80..=0x8f, ..]) => 6,
        // Thumb and RISC-V tell a 32-bit instruction from a 16-bit one by a few bits.
        (Architecture::Arm, [_, _], [_, 0xe8..=0xff, ..]) => 4,
        (Architecture::RiscV, [_, _], [first, ..]) if first & 0b11 == 0b11 => 4,
        _ => encoding.len() as u64,
    })
}

/// The bytes of the data or the padding that a directive puts at `address`.
fn directive_size(line: &AsmLine, address: u64, architecture: Architecture) -> Option<u64> {
    let (name, operands) = line.parts();
    let number = |index| operands.split(',').nth(index)?.trim().parse::<u64>().ok();
    let each = match name {
        ".p2align" => {
            let padding = address.checked_next_multiple_of(1_u64.checked_shl(number(0)?.try_into().ok()?)?)? - address;
            // The third operand is the most that it may add.
            return Some(if number(2).is_some_and(|most| padding > most) { 0 } else { padding });
        }
        ".zero" | ".space" => return number(0),
        ".byte" => 1,
        ".word" if architecture == Architecture::X86 => 2,
        ".short" | ".half" | ".hword" | ".2byte" | ".inst.n" => 2,
        ".long" | ".word" | ".4byte" | ".inst" | ".inst.w" => 4,
        ".quad" | ".xword" | ".dword" | ".8byte" => 8,
        _ => return None,
    };
    Some(each * operands.split(',').count() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::parse_assembly;

    fn sizes(bytes: &[u8]) -> Vec<Option<u64>> {
        let text = "# -- Begin function f\nf: # @f\n\tjle .L1 # encoding: [0x7e,A]\n\tjmp .L2 # encoding: [0xeb,A]\n\
            \t.p2align 2\n\tretq # encoding: [0xc3]\n# -- End function\n";
        let mut function = parse_assembly(text).remove(0);
        function.set_sizes(&ObjectCode { architecture: Architecture::X86, address: 0, bytes, is_padded: false });
        function.lines[2..].iter().map(|line| line.size).collect()
    }

    #[test]
    fn relaxed_branches_and_padding_get_their_real_sizes() {
        assert_eq!(sizes(&[0x7e, 0, 0xeb, 0, 0xc3]), [2, 2, 0, 1].map(Some));
        assert_eq!(sizes(&[0x0f, 0x8e, 0, 0, 0, 0, 0xe9, 0, 0, 0, 0, 0x90, 0xc3]), [6, 5, 1, 1].map(Some));
    }

    #[test]
    fn code_that_does_not_fit_gets_only_the_sizes_that_are_certain() {
        assert_eq!(sizes(&[0x7e, 0, 0xeb, 0, 0x90]), [None, None, None, Some(1)]);
        assert_eq!(sizes(&[0x7e, 0, 0xeb, 0, 0xc3, 0xc3]), [None, None, None, Some(1)]);
    }
}
