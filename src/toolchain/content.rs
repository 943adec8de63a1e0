//! Telling IR from what people open by mistake, by the start of a file.

use memchr::memmem;

/// How much of a file's start is looked at.
const SAMPLE: usize = 16 << 10;

/// Something that is not LLVM IR.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Foreign {
    #[error("is empty")]
    Empty,
    #[error("is a binary file, not LLVM IR")]
    Binary,
    #[error("is an object file or a program, not LLVM IR; compile with `-S -emit-llvm`")]
    Object,
    #[error("is an archive or a compressed file, not LLVM IR; unpack it first")]
    Archive,
    #[error("is a log of IR dumps, not one module; walk it with `irx-tui LOG` or `irx-tui passes LOG`")]
    DumpLog,
    #[error("has a terminal's colour codes; save it again with colours off, or strip them with `ansi2txt`")]
    Coloured,
    #[error("is machine IR (MIR), not LLVM IR; open the module that `llc` was given")]
    Mir,
    #[error("holds optimization remarks, not LLVM IR; name their module first, as in `irx-tui a.ll a.opt.yaml`")]
    Remarks,
    #[error("is C or C++ source, not LLVM IR; compile it with `clang -S -emit-llvm`")]
    C,
    #[error("is Rust source, not LLVM IR; compile it with `rustc --emit=llvm-ir`")]
    Rust,
    #[error("is assembly, not LLVM IR; add `-emit-llvm` to `-S`")]
    Assembly,
    #[error("is MLIR, not LLVM IR; convert it with `mlir-translate --mlir-to-llvmir`")]
    Mlir,
}

const MAGIC_NUMBERS: [(Foreign, &[&[u8]]); 2] = [
    (Foreign::Object, &[b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90", b"\x64\x86", b"\0asm"]),
    (Foreign::Archive, &[b"!<arch>", b"PK\x03\x04", b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh"]),
];

/// How a line starts that tells the language. The first such line decides; `None` is LLVM IR.
#[rustfmt::skip]
const OPENINGS: [(Option<Foreign>, &[&str]); 8] = [
    (None, &["; ModuleID", "source_filename", "target ", "define", "declare", "attributes #", "module asm", "@", "%",
             "!", "$"]),
    (Some(Foreign::Coloured), &["\x1b["]),
    (Some(Foreign::Mir), &["--- |", "name: ", "# Machine code for", "bb.0"]),
    (Some(Foreign::Remarks), &["--- !"]),
    (Some(Foreign::C), &["#include", "#define", "#if", "#pragma", "typedef ", "namespace ", "template", "extern ",
                         "static ", "struct ", "class ", "int ", "void ", "char ", "unsigned ", "long ", "double "]),
    (Some(Foreign::Rust), &["fn ", "pub ", "use ", "mod ", "impl", "#[", "#!["]),
    (Some(Foreign::Assembly), &[".text", ".file", ".section", ".globl", ".att_syntax", ".intel_syntax"]),
    (Some(Foreign::Mlir), &["module {", "module attributes", "func.func", "llvm.func"]),
];

/// Whether `bytes` are bitcode, bare or in Apple's wrapper.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(b"\xde\xc0\x17\x0b")
}

/// What `bytes` are, if they are plainly not IR. In doubt they are IR, and the parser says what is wrong.
pub(super) fn foreign(bytes: &[u8]) -> Option<Foreign> {
    let bytes = content_of(bytes);
    if bytes.is_empty() {
        return Some(Foreign::Empty);
    }
    if let Some((kind, _)) = MAGIC_NUMBERS.iter().find(|(_, all)| all.iter().any(|magic| bytes.starts_with(magic))) {
        return Some(*kind);
    }
    let sample = sample(bytes);
    // One banner is a function pasted from a dump. Only a file that starts with one is searched to its end.
    if banners(sample).next().is_some() && banners(bytes).nth(1).is_some() && !defines_each_once(bytes) {
        return Some(Foreign::DumpLog);
    }
    let text = String::from_utf8_lossy(sample);
    let is_text = |line: &&str| line.starts_with([';', '@', '!']) || !line.contains('\0');
    let lines = without_block_comments(&text).flat_map(str::lines).map(str::trim_start);
    lines.filter_map(|line| if is_text(&line) { language(line) } else { Some(Some(Foreign::Binary)) }).next()?
}

/// `text` with a `;` before each banner of a dump that lacks one, as some releases and passes print them.
pub(super) fn with_banners_as_comments(text: Vec<u8>) -> Vec<u8> {
    if banners(sample(&text)).next().is_none() {
        return text;
    }
    let mut commented = Vec::with_capacity(text.len() + 2);
    let mut copied = 0;
    for at in banners(&text) {
        let before = text[..at].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        if content_of(before).is_empty() {
            commented.extend([&text[copied..at], b"; "].concat());
            copied = at;
        }
    }
    commented.extend(&text[copied..]);
    commented
}

/// `bytes` without a byte-order mark or white space at their start.
fn content_of(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start()
}

fn sample(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(SAMPLE)]
}

fn language(line: &str) -> Option<Option<Foreign>> {
    OPENINGS.iter().find(|(_, starts)| starts.iter().any(|start| line.starts_with(start))).map(|found| found.0)
}

fn without_block_comments(text: &str) -> impl Iterator<Item = &str> {
    let mut parts = text.split("/*");
    parts.next().into_iter().chain(parts.filter_map(|part| Some(part.split_once("*/")?.1)))
}

fn banners(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memmem::find_iter(bytes, b"*** IR Dump ")
}

/// Whether the dumps are of different functions, as `-print-after=PASS` gives: together they are a module.
fn defines_each_once(bytes: &[u8]) -> bool {
    let name = |at: usize| bytes[at..].split(|&byte| byte == b'@').nth(1)?.split(|&byte| byte == b'(').next();
    let mut seen = rustc_hash::FxHashSet::default();
    memmem::find_iter(bytes, b"\ndefine ").all(|at| seen.insert(name(at))) && seen.len() >= banners(bytes).count()
}
