//! Naming text that is almost LLVM IR, by the line on which the parser has failed.

use memchr::{memchr, memrchr};

use crate::ir::Span;
use crate::syntax::Diagnostic;

/// How many bytes of a long line are looked at on either side of the fault.
const REACH: usize = 2048;

struct Lookalike {
    /// Takes a line without its strings and its comment.
    is_shown_by: fn(&str) -> bool,
    message: &'static str,
    help: &'static str,
}

const LOOKALIKES: [Lookalike; 3] = [
    Lookalike {
        is_shown_by: |line| line.contains("\x1b["),
        message: "this line has a terminal's colour codes",
        help: "save it again with colours off, as by `grep --color=never`, or strip them with `ansi2txt`",
    },
    Lookalike {
        is_shown_by: has_demangled_name,
        message: "this line has a demangled name, which is not LLVM IR",
        help: "in Compiler Explorer, turn off \"Demangle identifiers\" and copy it again; or put the name in quotes",
    },
    Lookalike {
        is_shown_by: is_llvm3,
        message: "this is the syntax of LLVM 3.6 and earlier",
        help: "compile it again with LLVM 14 or later, or write `load i32, i32* %p`, `getelementptr T, T* %p` and `!{}`",
    },
];

/// What the line around `fault` is, if it is a known lookalike.
pub(super) fn recognise(text: &[u8], fault: Span) -> Option<Diagnostic> {
    let (before, after) = text.split_at(fault.range().start);
    let (before, after) = (&before[before.len().saturating_sub(REACH)..], &after[..after.len().min(REACH)]);
    let before = &before[memrchr(b'\n', before).map_or(0, |at| at + 1)..];
    let after = &after[..memchr(b'\n', after).unwrap_or(after.len())];
    let outside_strings: String = String::from_utf8_lossy(&[before, after].concat()).split('"').step_by(2).collect();
    let line = outside_strings.split(';').next()?;
    let found = LOOKALIKES.iter().find(|lookalike| (lookalike.is_shown_by)(line))?;
    Some(Diagnostic::new(fault, found.message).with_help(Some(found.help.into())))
}

/// As in `@ns::f`, `@f(int)(i32 %n)`, `$f(int) = comdat any` or `@vtable for A`.
fn has_demangled_name(line: &str) -> bool {
    let Some((_, after)) = line.split_once(['@', '$']) else { return false };
    ["::", ")(", ") =", " for ", "[abi:"].iter().any(|mark| after.contains(mark))
}

/// The pointer came first in a `load` and a `getelementptr`, and metadata had a type.
fn is_llvm3(line: &str) -> bool {
    let starts_with_pointer = |(_, operands): (&str, &str)| {
        let operands = operands.trim_start_matches(" inbounds").trim_start_matches([' ', '(']);
        let mut depth = 0;
        let ends_first = |character| {
            depth += i32::from("([{<".contains(character)) - i32::from(")]}>".contains(character));
            character == ',' && depth == 0
        };
        let first = operands.split(ends_first).next().unwrap_or_default();
        first.rsplit_once("* ").is_some_and(|(_, value)| value.starts_with(['%', '@']))
    };
    line.contains("= metadata !")
        || [" load", " getelementptr"].iter().filter_map(|opcode| line.split_once(opcode)).any(starts_with_pointer)
}
