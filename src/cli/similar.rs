//! `irx-tui similar`.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::io::{self, Write};
use std::mem::ManuallyDrop;

use rayon::prelude::*;
use serde::Serialize;

use super::files::{Input, Output, say};
use crate::ir::Inst;
use crate::outline::{Options, Policy};
use crate::similar::{self, Candidate, Group, Matching, Sequence, Whereabouts};
use crate::syntax::{Detail, Document, Numbering, Printer};
use crate::wording::counted;
use crate::workspace::names::readable;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
    /// How to print the groups
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Whose rules to follow
    #[arg(long, value_enum, default_value_t)]
    policy: Policy,
    #[command(flatten)]
    matching: MatchingArgs,
}

#[derive(Clone, Copy, PartialEq, Default, clap::ValueEnum)]
enum Format {
    /// For reading: the groups that cover most first, without those that are only another's tail
    #[default]
    Text,
    /// Every group, with the functions, blocks and lines of its members
    Json,
    /// What `llvm-sim` prints; like that tool, this also matches guaranteed tail calls
    LlvmSim,
}

/// The options that decide what matches.
#[derive(clap::Args)]
#[command(next_help_heading = "Matching")]
pub struct MatchingArgs {
    /// Match no branches or phis, so that candidates stay inside one block
    #[arg(long)]
    no_branches: bool,
    /// Match no calls through pointers
    #[arg(long)]
    no_indirect_calls: bool,
    /// Match no calls of intrinsics
    #[arg(long)]
    no_intrinsics: bool,
    /// Match direct calls only if they call the same function
    #[arg(long)]
    calls_by_name: bool,
}

impl MatchingArgs {
    pub fn options(&self, policy: Policy) -> Options {
        let matching = Matching {
            branches: !self.no_branches,
            indirect_calls: !self.no_indirect_calls,
            intrinsics: !self.no_intrinsics,
            different_callees: !self.calls_by_name,
            ..Matching::default()
        };
        Options { policy, matching, ..Options::default() }
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let source = args.input.open(&[args.output.of("the list of groups")])?;
    let document = source.document;
    let mut options = args.matching.options(args.policy);
    options.matching.guaranteed_tail_calls = args.format == Format::LlvmSim;
    let sequence = ManuallyDrop::new(Sequence::new(document, &*options.tokens(document)));
    source.require_parsed()?;
    let groups = ManuallyDrop::new(similar::groups(&sequence));
    args.output.write(|out| match args.format {
        Format::Text => write_text(document, &sequence, &groups, out),
        Format::Json => write_json(document, &sequence, &groups, out),
        Format::LlvmSim => write_llvm_sim(&sequence, &groups, out),
    })?;
    let candidates = groups.iter().map(|group| group.starts.len()).sum();
    say(format_args!("{}: {} in {}", source.name, counted(candidates, "candidate"), counted(groups.len(), "group")));
    Ok(())
}

/// How many of a group's instructions, and of its members, the text shows.
const MOST_SHOWN: usize = 12;

fn write_text(document: &Document, sequence: &Sequence, groups: &[Group], out: &mut dyn Write) -> io::Result<()> {
    let mut family = vec![0; groups.len()];
    similar::heads(groups.iter().map(Group::members)).into_iter().for_each(|head| family[head] += 1);
    let mut heads: Vec<_> = groups.iter().zip(family).filter(|&(_, family)| family > 0).collect();
    heads.sort_by_key(|(group, _)| Reverse(group.len as usize * group.starts.len()));
    let printers = vec![OnceCell::new(); sequence.bodies().len()];
    for (group, family) in heads {
        let tails = if family > 1 { format!(", and {}", counted(family - 1, "shorter tail")) } else { String::new() };
        writeln!(out, "{} instructions in {} places{tails}", group.len, group.starts.len())?;
        let places =
            group.members().map(|member| readable(&Whereabouts::of(document, sequence.window(member)).to_string()));
        write_some(out, "  ", places)?;
        let window = sequence.window(Candidate { start: group.starts[0], len: group.len });
        let printer = printers[sequence.owner(group.starts[0])]
            .get_or_init(|| Printer::new(document, window.function(), Numbering::AsInFile).with_detail(Detail::Plain));
        let line = |(offset, &inst): (usize, &Inst)| {
            let starts_block = offset > 0 && window.data(offset - 1).op.is_terminator();
            let label = starts_block.then(|| format!("{}:\n", printer.label(window.function().block_of(inst))));
            format!("{}  {}", label.unwrap_or_default(), printer.inst(inst)).replace('\n', "\n  | ")
        };
        write_some(out, "  | ", window.insts().iter().enumerate().map(line))?;
        writeln!(out)?;
    }
    Ok(())
}

fn write_some(out: &mut dyn Write, margin: &str, lines: impl ExactSizeIterator<Item = String>) -> io::Result<()> {
    let left_out = lines.len().saturating_sub(MOST_SHOWN);
    lines.take(MOST_SHOWN).try_for_each(|line| writeln!(out, "{margin}{line}"))?;
    if left_out > 0 { writeln!(out, "{margin}and {left_out} more") } else { Ok(()) }
}

fn write_json(document: &Document, sequence: &Sequence, groups: &[Group], out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Entry {
        instructions: u32,
        tail_of: Option<usize>,
        members: Vec<Whereabouts>,
    }
    let entry = |(index, (group, head)): (usize, (&Group, usize))| Entry {
        instructions: group.len,
        tail_of: (head != index).then_some(head),
        members: group.members().map(|member| Whereabouts::of(document, sequence.window(member))).collect(),
    };
    let entries: Vec<_> =
        groups.iter().zip(similar::heads(groups.iter().map(Group::members))).enumerate().map(entry).collect();
    serde_json::to_writer_pretty(&mut *out, &entries)?;
    writeln!(out)
}

fn write_llvm_sim(sequence: &Sequence, groups: &[Group], out: &mut dyn Write) -> io::Result<()> {
    let append = |mut text: String, (index, group): (usize, &Group)| {
        let mut digits = itoa::Buffer::new();
        text.extend([if index > 0 { ",\n \"" } else { "\n \"" }, digits.format(index + 1), "\": ["]);
        for (index, member) in group.members().enumerate() {
            let start = sequence.ordinal(member.start);
            text.extend([if index > 0 { "," } else { "" }, "\n  {\n   \"start\": ", digits.format(start)]);
            text.extend([",\n   \"end\": ", digits.format(start + member.len - 1), "\n  }"]);
        }
        text + "\n ]"
    };
    let parts: Vec<_> = groups.par_iter().enumerate().fold(String::new, append).collect();
    out.write_all(b"{")?;
    parts.iter().try_for_each(|part| out.write_all(part.as_bytes()))?;
    out.write_all(if groups.is_empty() { b"}" } else { b"\n}" })
}
