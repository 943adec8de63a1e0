//! The lines of a dump, as far as they can be told apart without parsing.
//!
//! LLVM numbers metadata and attribute groups anew for each dump, so `!12` and `#3` may be `!9` and `#1` in the next
//! although nothing has changed. Whether a pass changed the code is therefore judged without those numbers, and
//! without comments and debug info.

use memchr::{memchr, memchr_iter, memmem};

use crate::ir::{escape, unescape};

/// Which numbers are replaced by 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Erased {
    Nothing,
    /// Those of metadata and attribute groups.
    ModuleNumbers,
    /// Also those of values and blocks, which a change anywhere in the function shifts.
    AllNumbers,
}

/// The lines of a text, without their ends.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let ends = memchr_iter(b'\n', text).chain((!text.ends_with(b"\n")).then_some(text.len()));
    ends.map(move |end| text[std::mem::replace(&mut start, end + 1)..end].trim_ascii_end())
}

/// The lines that hold code: no blank lines, comments or debug records.
pub fn code_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(text).map(without_slot_index).filter(|line| {
        let line = line.trim_ascii_start();
        !matches!(line, [] | [b';' | b'#', ..]) && !is_debug_info(line)
    })
}

/// Machine IR has a column of slot indexes, such as `16B`, while registers are allocated.
pub fn without_slot_index(line: &[u8]) -> &[u8] {
    match &line[digits(line)..] {
        [b'B', b'\t', rest @ ..] | [b'\t', rest @ ..] => rest,
        _ => line,
    }
}

fn is_debug_info(line: &[u8]) -> bool {
    let call = line.strip_prefix(b"tail ").unwrap_or(line);
    line.starts_with(b"DBG_") || call.starts_with(b"call void @llvm.dbg.")
}

/// Whether a line of [`code_lines`] starts an instruction.
pub fn is_instruction(line: &[u8]) -> bool {
    let is_other = |rest: &[u8]| matches!(rest, [b' ' | b']', ..]) || is_machine_note(rest);
    line.strip_prefix(b"  ").is_some_and(|rest| !is_other(rest))
}

/// Such as `liveins: $rdi`, or the end of a bundle.
fn is_machine_note(line: &[u8]) -> bool {
    let first = line.split(|&byte| byte == b' ').next().unwrap_or_default();
    first.ends_with(b":") || line == b"}"
}

/// The name of the block that a line starts, as it is written.
pub fn label(line: &[u8]) -> Option<&[u8]> {
    let (name, rest) = line.split_at(name_length(line));
    let rest = rest.strip_prefix(b":")?.trim_ascii();
    (!name.is_empty() && matches!(rest, [] | [b';', ..])).then_some(name)
}

/// The length of the name at the start of `text`, with its quotes.
pub fn name_length(text: &[u8]) -> usize {
    match text {
        [b'"', rest @ ..] => memchr(b'"', rest).map_or(0, |length| length + 2),
        _ => text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || b"-$._".contains(&byte)).count(),
    }
}

/// The names that follow each `%` of a text, as they are written.
pub fn locals(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    memchr_iter(b'%', text).map(|at| &text[at + 1..][..name_length(&text[at + 1..])])
}

/// The symbol in a `define` line, spelled as a pool spells it.
pub fn defined_symbol(line: &[u8]) -> Option<String> {
    let rest = &line[memmem::find(line, b" @")? + 2..];
    let name = &rest[..name_length(rest)];
    let bare = name.strip_prefix(b"\"").and_then(|name| name.strip_suffix(b"\"")).unwrap_or(name);
    Some(escape(&unescape(bare)).into_owned())
}

/// Whether two dumps show the same code.
pub fn is_same_code(one: &[u8], other: &[u8]) -> bool {
    let is_same = |one: &[u8], other: &[u8]| {
        one == other || essence(one, Erased::ModuleNumbers) == essence(other, Erased::ModuleNumbers)
    };
    let mut others = code_lines(other);
    one == other
        || code_lines(one).all(|line| others.next().is_some_and(|other| is_same(line, other)))
            && others.next().is_none()
}

/// A line without its comment and its debug info.
pub fn essence(line: &[u8], erased: Erased) -> Vec<u8> {
    if erased == Erased::AllNumbers && digits(line) > 0 && label(line).is_some() {
        return b"0:".into();
    }
    let erases = |sigil: u8| if sigil == b'%' { erased == Erased::AllNumbers } else { erased != Erased::Nothing };
    let (mut result, mut rest) = (Vec::with_capacity(line.len()), line);
    while let Some(at) = rest.iter().position(|byte| matches!(byte, b';' | b'"' | b'!' | b'#' | b'%' | b'-')) {
        result.extend_from_slice(&rest[..at]);
        rest = &rest[at..];
        let length = match rest[0] {
            b';' => rest.len(),
            b'!' | b'-' if let Some(length) = take_debug_info(&mut result, rest) => length,
            sigil @ (b'!' | b'#' | b'%') if erases(sigil) && digits(&rest[1..]) > 0 => {
                result.extend_from_slice(&[sigil, b'0']);
                1 + digits(&rest[1..])
            }
            first => {
                let length = if first == b'"' { name_length(rest).max(1) } else { 1 };
                result.extend_from_slice(&rest[..length]);
                length
            }
        };
        rest = &rest[length..];
    }
    result.extend_from_slice(rest);
    result.truncate(result.trim_ascii_end().len());
    result
}

/// If `rest` goes on with a piece of debug info, takes its start off the end of `before`, and gives the length of what remains.
fn take_debug_info(before: &mut Vec<u8>, rest: &[u8]) -> Option<usize> {
    const PIECES: [(&[u8], &[u8]); 5] = [
        (b" ", b"!dbg !"),
        (b" ", b"!DIAssignID !"),
        (b" ", b"!srcloc !"),
        (b" debug", b"-location !"),
        (b" debug", b"-instr-number "),
    ];
    // Most hyphens are those of machine IR's flags.
    before.last().filter(|last| matches!(last, b' ' | b'g'))?;
    let (start, end) = PIECES.into_iter().find(|(start, end)| rest.starts_with(end) && before.ends_with(start))?;
    before.truncate(before.len() - start.len());
    before.pop_if(|last| *last == b',');
    Some(end.len() + digits(&rest[end.len()..]))
}

/// How many digits a text starts with.
pub fn digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_the_module_comments_and_debug_info_are_no_change() {
        let one = b"a:  ; preds = %b, %c\n  call void @f() #3, !dbg !9, !tbaa !4\n    #dbg_value(i8 0, !1)\n";
        assert!(is_same_code(one, b"a:  ; preds = %c, %b\r\n  call void @f() #12, !tbaa !71\r\n"));
        assert!(!is_same_code(one, b"a:\n  call void @f(), !tbaa !4\n"));
        assert!(!is_same_code(one, b"a:\n  call void @f() #3, !tbaa !4\n  ret void\n"));
        assert!(!is_same_code(b"  call void asm \"mov r0, #1\"()", b"  call void asm \"mov r0, #2\"()"));
        assert!(is_same_code(b"16B\t  %1 = COPY $eax, debug-location !3; a.c:1:2", b"  %1 = COPY $eax"));
    }

    #[test]
    fn only_instructions_count() {
        let count = |text: &[u8]| code_lines(text).filter(|line| is_instruction(line)).count();
        assert_eq!(count(b"define void @f() {\na:\n  switch i8 0, label %a [\n    i8 1, label %a\n  ]\n}\n"), 1);
        assert_eq!(count(b"  fi#0: size=8\n0B\tbb.0:\n\t  liveins: $rdi\n16B\t  %0:gr32 = COPY $esi\n  RET 0\n"), 2);
    }
}
