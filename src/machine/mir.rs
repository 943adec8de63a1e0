//! Machine IR as `llc -stop-before` writes it, with a number for each instruction.
//!
//! It is read only as far as it takes to hand it back to `llc` with those numbers in it.

use super::assembly::{AsmFunction, AsmLine, LineKind};
use super::mir_repairs::made_readable;

/// The labels around the instruction with a number start so.
const BEFORE: &str = "irx_before_";
const AFTER: &str = "irx_after_";

/// The scope of the debug locations that hold the numbers. No module has this many metadata nodes.
const SCOPE: &str = "!4000000000";
const SCOPE_NODES: &str = "  !4000000000 = distinct !DISubprogram(name: \"mir\", file: !4000000001, spFlags: 0)\n  \
    !4000000001 = !DIFile(filename: \"mir\", directory: \"\")\n";

/// What may follow an instruction's operands, in that order. Then come its memory operands, or a bundle.
const CLAUSES: [&str; 8] = [
    " pre-instr-symbol ",
    " post-instr-symbol ",
    " heap-alloc-marker ",
    " pcsections ",
    " mmra ",
    " cfi-type ",
    " debug-instr-number ",
    " debug-location ",
];

/// A module of machine IR.
pub struct Mir<'a> {
    lines: Vec<&'a str>,
    /// By number.
    pub(super) instructions: Vec<MirInstruction<'a>>,
}

/// An instruction that is no debug instruction, or a bundle.
pub(super) struct MirInstruction<'a> {
    pub opcode: &'a str,
    /// Which function and which block of the module it is in.
    pub function: usize,
    pub block: usize,
    line: usize,
}

/// The assembly of one instruction of the machine IR.
#[derive(Clone)]
pub(super) struct Emitted<'a> {
    pub function: &'a AsmFunction,
    pub lines: Vec<&'a AsmLine>,
}

impl<'a> Mir<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (lines, mut instructions) = (Vec::from_iter(text.lines()), Vec::new());
        let (mut function, mut block, mut is_in_body) = (0, 0, false);
        for (line, &text) in lines.iter().enumerate() {
            if !text.is_empty() && !text.starts_with(' ') {
                is_in_body = text.starts_with("body:");
                function += usize::from(is_in_body);
            } else if is_in_body && text.starts_with("  bb.") {
                block += 1;
            } else if is_in_body && let Some(opcode) = opcode(text).filter(|opcode| !opcode.starts_with("DBG_")) {
                instructions.push(MirInstruction { opcode, function, block, line });
            }
        }
        Self { lines, instructions }
    }

    /// The text in which each instruction's debug location is on the line of its number, plus one.
    pub fn with_numbers_as_lines(&self) -> String {
        self.rewritten(|number, Parts { operands, clauses, rest }| {
            let others = clauses.split(CLAUSES[CLAUSES.len() - 1]).next().unwrap_or_default().trim_end_matches(',');
            let location = format!("debug-location !DILocation(line: {}, scope: {SCOPE})", number + 1);
            let before = format!("{operands}{others}");
            format!("{} {location}{rest}", if others.is_empty() { before } else { before + "," })
        })
    }

    /// The text in which each instruction stands between two labels with its number, unless it has a label already.
    pub fn with_labels(&self) -> String {
        self.rewritten(|number, Parts { operands, clauses, rest }| {
            if clauses.contains("-instr-symbol ") {
                return format!("{operands}{clauses}{rest}");
            }
            let labels =
                format!("pre-instr-symbol <mcsymbol {BEFORE}{number}>, post-instr-symbol <mcsymbol {AFTER}{number}>");
            format!("{operands} {labels}{}{clauses}{rest}", if clauses.is_empty() { "" } else { "," })
        })
    }

    /// What each instruction became in the assembly of [`with_labels`](Self::with_labels). One that a later pass has
    /// replaced has lost its labels.
    pub(super) fn emitted<'b>(&self, functions: &'b [AsmFunction]) -> Vec<Option<Emitted<'b>>> {
        let mut emitted = vec![None; self.instructions.len()];
        for function in functions {
            let (mut open, mut lines) = (None, Vec::new());
            for line in &function.lines {
                let number = |prefix| line.label()?.strip_prefix(prefix)?.parse::<usize>().ok();
                if line.kind == LineKind::Instruction {
                    lines.push(line);
                } else if let Some(number) = number(BEFORE) {
                    (open, lines) = (Some(number), Vec::new());
                } else if let Some(slot) =
                    number(AFTER).filter(|&it| open == Some(it)).and_then(|it| emitted.get_mut(it))
                {
                    *slot = Some(Emitted { function, lines: std::mem::take(&mut lines) });
                }
            }
        }
        emitted
    }

    fn rewritten(&self, rewrite: impl Fn(usize, Parts) -> String) -> String {
        let (mut text, mut instructions) = (String::new(), self.instructions.iter().enumerate().peekable());
        let end_of_ir = self.lines.iter().position(|&line| line == "...").unwrap_or(0);
        for (index, &line) in self.lines.iter().enumerate() {
            text += if index == end_of_ir { SCOPE_NODES } else { "" };
            let line = if index > end_of_ir { made_readable(line, index) } else { line.into() };
            text += &match instructions.next_if(|(_, instruction)| instruction.line == index) {
                Some((number, instruction)) => rewrite(number, Parts::of(&line, instruction.opcode)),
                None => line,
            };
            text.push('\n');
        }
        text
    }
}

/// The first word with a capital letter, as the registers and the flags before it have none. The lines of a bundle are
/// indented further, and do not count.
fn opcode(line: &str) -> Option<&str> {
    let text = line.strip_prefix("    ").filter(|text| !text.starts_with([' ', ';']))?;
    let words = text.split(' ').take_while(|word| !word.ends_with(':'));
    words.into_iter().find(|word| word.contains(|it: char| it.is_ascii_uppercase()))
}

/// The line of an instruction, cut where more can be put in.
struct Parts<'a> {
    /// With a comma at the end, if there are any.
    operands: String,
    clauses: &'a str,
    rest: &'a str,
}

impl<'a> Parts<'a> {
    fn of(line: &'a str, opcode: &str) -> Self {
        // A quote inside a string is escaped by its number.
        let outside_strings = line.char_indices().scan(false, |is_quoted, (at, character)| {
            *is_quoted ^= character == '"';
            Some((character == ' ' && !*is_quoted).then_some(at))
        });
        let spaces = outside_strings.flatten();
        let rest =
            spaces.clone().find(|&at| line[at..].starts_with(" :: ") || &line[at..] == " {").unwrap_or(line.len());
        let is_clause = |&at: &usize| CLAUSES.iter().any(|clause| line[at..].starts_with(clause));
        let clauses = spaces.take_while(|&at| at < rest).find(is_clause).unwrap_or(rest);
        let operands = line[..clauses].trim_end_matches(',');
        let has_operands = operands.split_once(opcode).is_some_and(|(_, operands)| !operands.is_empty());
        let operands = format!("{operands}{}", if has_operands { "," } else { "" });
        Self { operands, clauses: &line[clauses..rest], rest: &line[rest..] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(instruction: &str) -> [String; 2] {
        let text =
            format!("--- |\n...\n---\nbody: |\n  bb.0:\n    liveins: $x0\n    DBG_VALUE $x0\n    {instruction}\n");
        let mir = Mir::parse(&text);
        [mir.with_numbers_as_lines(), mir.with_labels()].map(|text| text.lines().last().unwrap().trim().to_owned())
    }

    #[test]
    fn numbers_go_between_the_operands_and_the_clauses() {
        let location = "debug-location !DILocation(line: 1, scope: !4000000000)";
        let labels = "pre-instr-symbol <mcsymbol irx_before_0>, post-instr-symbol <mcsymbol irx_after_0>";
        assert_eq!(rewritten("RET"), [format!("RET {location}"), format!("RET {labels}")]);
        assert_eq!(
            rewritten("$r0 = tLDR @\"a :: b\", debug-instr-number 1, debug-location !7 :: (load (s32))"),
            [
                format!("$r0 = tLDR @\"a :: b\", debug-instr-number 1, {location} :: (load (s32))"),
                format!("$r0 = tLDR @\"a :: b\", {labels}, debug-instr-number 1, debug-location !7 :: (load (s32))"),
            ]
        );
    }
}
