//! The options that make `llc` generate code as rustc does.

use memchr::memmem;

use super::arguments::Compilation;
use crate::linking::frames::ASK_FOR_FRAMES;
use crate::toolchain::Invocation;

/// What rustc asks of LLVM for every target.
const USUAL: [&str; 6] = [
    "-filetype=obj",
    "-function-sections",
    "-data-sections",
    "-trap-unreachable",
    "-no-trap-after-noreturn",
    "-generate-arange-section",
];

/// `module` is the text that is to be compiled.
pub fn command(llc: &Invocation, compilation: &Compilation, module: &[u8]) -> Invocation {
    let level = compilation.codegen("opt-level").last().filter(|level| matches!(*level, "1" | "3")).unwrap_or("2");
    let usual_model = if memmem::find(module, b"!\"PIC Level\"").is_some() { "pic" } else { "static" };
    let model = compilation.codegen("relocation-model").last().filter(|it| *it != "pie").unwrap_or(usual_model);
    // Module-level assembly and the object's header go by these. A function may only add features to the target's.
    let target = [("-mcpu", "target-cpu"), ("-mattr", "target-features")];
    let target =
        target.into_iter().filter_map(|(option, key)| Some(format!("{option}={}", shortest_value(module, key)?)));
    llc.clone()
        .with(USUAL.into_iter().chain([ASK_FOR_FRAMES]))
        .with([format!("-O{level}"), format!("-relocation-model={model}")].into_iter().chain(target))
        .with(compilation.codegen("llvm-args").flat_map(str::split_whitespace))
}

/// The shortest value of a string attribute among the groups for definitions, where a missing one counts as empty.
fn shortest_value(module: &[u8], key: &str) -> Option<String> {
    let groups =
        memmem::find_iter(module, b"\nattributes #").filter_map(|at| module[at + 1..].split(|&it| it == b'\n').next());
    let groups = groups.map(String::from_utf8_lossy).filter(|group| group.contains("\"target-cpu\""));
    let value = |group: &str| Some(group.split_once(&format!("\"{key}\"=\""))?.1.split_once('"')?.0.to_owned());
    groups.map(|group| value(&group).unwrap_or_default()).min_by_key(String::len).filter(|value| !value.is_empty())
}
