//! `llc` cannot read all the machine IR that it writes. These repairs make it readable.
//!
//! None of them should matter to the outliner. If one does, its decisions differ from the real ones, and are not used.

/// The ARM instructions that take a carry. They are declared to set the flags too, and lose that operand if they do not.
const WITH_CARRY: [&str; 3] = ["ADC", "SBC", "RSC"];

/// How a temporary label is written, such as one around a call that may throw.
const NAMELESS_LABEL: &str = "<mcsymbol >";

/// A line of a machine function, as `llc` reads it. `number` is unique to the line.
pub(super) fn made_readable(line: &str, number: usize) -> String {
    // A constant that names a global, or belongs to the target, becomes a number.
    if line.starts_with("    value: ") {
        format!("    value: 'i32 {number}'")
    } else if line.starts_with("    isTargetSpecific: ") {
        String::new()
    } else if line.contains("debug-info-") {
        without_variables(line)
    } else if line.contains("$cpsr") && WITH_CARRY.iter().any(|opcode| line.contains(opcode)) {
        line.replacen(", implicit ", ", implicit-def $cpsr, implicit ", 1)
    } else if line.contains("CFI_INSTRUCTION") {
        line.replace(NAMELESS_LABEL, "")
    } else {
        line.replace(NAMELESS_LABEL, &format!("<mcsymbol irx_label_{number}>"))
    }
}

/// A stack slot that several variables share has them all in one field.
fn without_variables(line: &str) -> String {
    let mut pieces = Vec::from_iter(line.split('\''));
    for index in (1..pieces.len()).step_by(2) {
        if pieces[index - 1].rsplit([',', '{']).next().is_some_and(|key| key.trim_start().starts_with("debug-info-")) {
            pieces[index] = "";
        }
    }
    pieces.join("'")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_loses_only_its_variables() {
        let slot = "  - { name: 'a', debug-info-variable: '!5!6', debug-info-location: '!7!8' }";
        assert_eq!(made_readable(slot, 0), "  - { name: 'a', debug-info-variable: '', debug-info-location: '' }");
    }

    #[test]
    fn no_label_stays_nameless() {
        assert_eq!(made_readable("EH_LABEL <mcsymbol >", 7), "EH_LABEL <mcsymbol irx_label_7>");
        assert_eq!(
            made_readable("CFI_INSTRUCTION def_cfa_offset <mcsymbol >16", 0),
            "CFI_INSTRUCTION def_cfa_offset 16"
        );
    }
}
