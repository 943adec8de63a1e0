//! The commands that do outside the explorer what a user has set up in it.

use std::ffi::OsStr;
use std::path::Path;

use super::Task;
use crate::extract::{Passing, Selection};
use crate::ir::{Block, Function, Inst, Name, unescape};
use crate::outline::{Costs, Options};
use crate::syntax::{Document, Global};
use crate::toolchain::{Llvm, Tool, is_standard_stream, quote};
use crate::transform::outliner_flags;

/// Commands for a POSIX shell that read the module from `file`, each with what it does.
pub fn commands(document: &Document, file: &Path, task: &Task, llvm: &Llvm) -> Vec<(&'static str, String)> {
    // No tool must take the file for an option.
    let is_like_option = file.as_os_str().as_encoded_bytes().starts_with(b"-") && !is_standard_stream(file);
    let file = if is_like_option { Path::new(".").join(file) } else { file.into() };
    let command = |start: &str, words: Vec<String>| format!("{start} {} {}", quote(&file), joined(words));
    let tool = |tool: Tool| llvm.find(tool).map_or(tool.to_string(), |found| found.to_string()) + " -S";
    // LLVM's tools take a name as it is, with no escapes.
    let raw = |name| String::from_utf8_lossy(&unescape(document.pool.spelling(name).as_bytes())).into_owned();
    match task {
        Task::Extract { function: global, selection, passing } => {
            let mut all = vec![(
                "Extract the region",
                command("irx-tui extract", extract_arguments(document, *global, selection, *passing)),
            )];
            if let (Selection::Blocks(blocks), Ok(function)) = (selection, document.function(*global)) {
                all.push((
                    "Open it in the explorer",
                    command("irx-tui", block_arguments(document, function, "mark", blocks)),
                ));
                let block = |&block: &Block| match function[block].name {
                    Name::Number(number) => format!("%{number}"),
                    name => raw(name),
                };
                let region = format!(
                    "--bb={}:{}",
                    raw(function.header.name),
                    blocks.iter().map(block).collect::<Vec<_>>().join(";")
                );
                let aggregate = (*passing == Passing::Aggregate).then(|| "--aggregate-extracted-args".to_owned());
                all.push((
                    "Have LLVM extract it",
                    command(&tool(Tool::LlvmExtract), [region].into_iter().chain(aggregate).collect()),
                ));
            }
            all
        }
        Task::Outline { hosts, lines: [first, last], options } => {
            let with_options = |words: &[String]| [words, &outline_arguments(options)].concat();
            let functions = hosts.iter().map(|&host| format!("--func={}", raw(document.name(host)))).collect();
            vec![
                ("Explain the group", command("irx-tui why", with_options(&[format!("{first}-{last}")]))),
                (
                    "Print its phases",
                    command("irx-tui outline", with_options(&["--trace".into(), format!("--group={first}-{last}")])),
                ),
                ("Outline the module", command("irx-tui outline", with_options(&[]))),
                (
                    "Have LLVM outline it",
                    command(
                        &(tool(Tool::Opt) + " -passes=iroutliner"),
                        outliner_flags(options).map(String::from).collect(),
                    ),
                ),
                ("Cut the group's functions out", command(&tool(Tool::LlvmExtract), functions)),
            ]
        }
    }
}

/// A region as a line for `--blocks-file`. LLVM's `-extract-blocks-file` reads it too, if the blocks have plain names.
pub fn blocks_file(document: &Document, function: &Function, blocks: &[Block]) -> String {
    let blocks: Vec<_> = blocks.iter().map(|&block| word(document, function[block].name)).collect();
    format!("{} {}\n", word(document, function.header.name), blocks.join(";"))
}

pub(super) fn joined(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

pub(super) fn extract_arguments(
    document: &Document,
    global: Global,
    selection: &Selection,
    passing: Passing,
) -> Vec<String> {
    let Ok(function) = document.function(global) else { return Vec::new() };
    let mut words = match *selection {
        Selection::Blocks(ref blocks) => block_arguments(document, function, "blocks", blocks),
        Selection::Range { first, last } => {
            let line = |inst: Inst| document.line_of(function[inst].origin.span().unwrap_or_default().start);
            vec![format!("--lines={}-{}", line(first), line(last))]
        }
    };
    words.extend((passing == Passing::Aggregate).then(|| "--aggregate".into()));
    words
}

fn block_arguments(document: &Document, function: &Function, option: &str, blocks: &[Block]) -> Vec<String> {
    let blocks: Vec<_> = blocks.iter().map(|&block| word(document, function[block].name)).collect();
    vec![format!("--function={}", word(document, function.header.name)), format!("--{option}={}", blocks.join(","))]
}

pub(super) fn outline_arguments(options: &Options) -> Vec<String> {
    let flags = [
        (options.costs == Costs::Ignored, "--no-cost"),
        (options.linkonce_odr, "--linkonce-odr"),
        (!options.matching.branches, "--no-branches"),
        (!options.matching.indirect_calls, "--no-indirect-calls"),
        (!options.matching.intrinsics, "--no-intrinsics"),
        (!options.matching.different_callees, "--calls-by-name"),
    ];
    let flags = flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag.to_owned());
    [format!("--policy={}", options.policy)].into_iter().chain(flags).collect()
}

/// A name as our command line reads it back, within any of its lists.
fn word(document: &Document, name: Name) -> String {
    let Name::Text(symbol) = name else { return document.pool.spelling(name).into() };
    let mut text = String::new();
    for character in document.pool[symbol].chars() {
        if character.is_whitespace() || matches!(character, ',' | ';') {
            text.extend(character.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("\\{byte:02X}")));
        } else {
            text.push(character);
        }
    }
    if document.pool.name_from_user(&text) == name { text } else { format!("\"{text}\"") }
}
