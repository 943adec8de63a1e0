//! Naming one region to our command line and to LLVM's tools.

use crate::extract::{Passing, Selection};
use crate::ir::{Block, Function, Inst, Name};
use crate::syntax::{Document, Global};
use crate::transform::command::{Command, Program, raw_name};

/// One region, with its blocks in the order that LLVM's tools need.
pub(super) struct OneRegion<'a> {
    document: &'a Document,
    function: &'a Function,
    selection: Selection,
    passing: Passing,
}

impl<'a> OneRegion<'a> {
    pub fn new(document: &'a Document, global: Global, selection: &Selection, passing: Passing) -> Option<Self> {
        let function = document.function(global).ok()?;
        Some(Self { document, function, selection: selection.clone().for_llvm(function), passing })
    }

    pub fn blocks(&self) -> Option<&[Block]> {
        match &self.selection {
            Selection::Blocks(blocks) => Some(blocks),
            Selection::Range { .. } => None,
        }
    }

    pub fn extract(&self) -> Command {
        let line = |inst: Inst| self.document.line_of(self.function[inst].origin.span().unwrap_or_default().start);
        let mut arguments = match self.selection {
            Selection::Blocks(ref blocks) => self.block_arguments("blocks", blocks),
            Selection::Range { first, last } => vec![format!("--lines={}-{}", line(first), line(last))],
        };
        arguments.extend(self.if_aggregate("--aggregate"));
        Command { purpose: "Extract the region", program: Program::Batch("extract"), arguments }
    }

    pub fn explore(&self) -> Option<Command> {
        let arguments = self.block_arguments("mark", self.blocks()?);
        Some(Command { purpose: "Open it in the explorer", program: Program::Explorer, arguments })
    }

    pub fn llvm_extract(&self) -> Option<Command> {
        let block = |&block: &Block| match self.function[block].name {
            Name::Number(number) => Some(format!("%{number}")),
            name => raw_name(self.document, name),
        };
        let blocks: Vec<_> = self.blocks()?.iter().map(block).collect::<Option<_>>()?;
        let region = format!("--bb={}:{}", raw_name(self.document, self.function.header.name)?, blocks.join(";"));
        let arguments = [region].into_iter().chain(self.if_aggregate("--aggregate-extracted-args")).collect();
        Some(Command { purpose: "Have LLVM extract it", program: Program::LlvmExtract, arguments })
    }

    /// LLVM's `-extract-blocks-file` reads this line too, if the blocks have plain names.
    pub fn blocks_file(&self) -> Option<String> {
        Some(format!("{} {}\n", self.word(self.function.header.name), self.list(self.blocks()?, ";")))
    }

    fn if_aggregate(&self, flag: &str) -> Option<String> {
        (self.passing == Passing::Aggregate).then(|| flag.into())
    }

    fn block_arguments(&self, option: &str, blocks: &[Block]) -> Vec<String> {
        vec![
            format!("--function={}", self.word(self.function.header.name)),
            format!("--{option}={}", self.list(blocks, ",")),
        ]
    }

    fn list(&self, blocks: &[Block], separator: &str) -> String {
        blocks.iter().map(|&block| self.word(self.function[block].name)).collect::<Vec<_>>().join(separator)
    }

    /// A name as our command line reads it back, within any of its lists.
    fn word(&self, name: Name) -> String {
        let pool = &self.document.pool;
        let Name::Text(symbol) = name else { return pool.spelling(name).into() };
        let mut text = String::new();
        for character in pool[symbol].chars() {
            if character.is_whitespace() || matches!(character, ',' | ';') {
                text.extend(character.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("\\{byte:02X}")));
            } else {
                text.push(character);
            }
        }
        if pool.name_from_user(&text) == name { text } else { format!("\"{text}\"") }
    }
}

/// Gives each of `blocks` a name that LLVM's tools can be told, unless it has one, and returns the names.
pub(super) fn name_blocks(document: &mut Document, global: Global, blocks: &[Block]) -> Vec<String> {
    let (pool, mut function) = (document.pool.clone(), document.take_function(global));
    for &block in blocks {
        let name = function[block].name;
        if !matches!(name, Name::Text(_)) || pool.stem(name).contains([' ', ';', ':', ',', '\\']) {
            let plain: String = pool.spelling(name).chars().filter(char::is_ascii_alphanumeric).collect();
            function.rename(block, pool.name(&format!("bb{plain}")));
        }
    }
    let names = blocks.iter().map(|&block| pool.stem(function[block].name).to_owned()).collect();
    document.set_function(global, function);
    names
}
