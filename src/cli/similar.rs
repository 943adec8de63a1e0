//! `irx-tui similar`.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::sync::OnceLock;

use anyhow::bail;
use rayon::prelude::*;
use serde::Serialize;

use super::choices::{self, ChoicesArgs};
use super::files::{Input, Output, Usage, say};
use super::matching::MatchingArgs;
use super::origins::{self, WIDEST_TITLE};
use super::progress::with_progress;
use crate::analysis::Sources;
use crate::ir::Inst;
use crate::origins::{Totals, origin_of};
use crate::outline::{Finding, Options, Policy, Survey};
use crate::similar::{self, Group, Sequence, Whereabouts};
use crate::syntax::{Detail, Document, Numbering, Printer};
use crate::toolchain::source_texts;
use crate::wording::counted;
use crate::workspace::names::{readable, readable_line};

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
    /// What to list
    #[arg(long, value_enum, default_value_t)]
    by: By,
    #[command(flatten)]
    matching: MatchingArgs,
    #[command(flatten)]
    choices: ChoicesArgs,
}

#[derive(Clone, Copy, PartialEq, Default, clap::ValueEnum)]
enum Format {
    /// For reading: the groups as the explorer lists them, the best first
    #[default]
    Text,
    /// Every group, with the functions, blocks and lines of its members
    Json,
    /// What `llvm-sim` prints; like that tool, this also matches guaranteed tail calls
    LlvmSim,
}

#[derive(Clone, Copy, PartialEq, Default, clap::ValueEnum)]
enum By {
    /// The groups of similar code
    #[default]
    Group,
    /// The repeated bytes, totalled by the place in the source that they come from, by file and by crate
    Source,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match (args.by, args.format) {
        (By::Group, Format::Text) => list_ranked(args),
        (By::Group, _) => list_all(args),
        (By::Source, Format::LlvmSim) => bail!(Usage("--by source is printed as text or json".into())),
        (By::Source, _) if args.policy != Policy::Size => {
            bail!(Usage("--by source counts bytes, which only --policy size does".into()))
        }
        (By::Source, _) => list_origins(args),
    }
}

/// Every repeat, whether or not it could be outlined.
fn list_all(args: Args) -> anyhow::Result<()> {
    let source = args.input.open(&[args.output.of("the list of groups")])?;
    let document = source.document;
    let mut options = args.matching.options(args.policy);
    options.matching.guaranteed_tail_calls = args.format == Format::LlvmSim;
    let sequence = ManuallyDrop::new(Sequence::new(document, &*options.tokens(document)));
    source.require_parsed()?;
    let groups = ManuallyDrop::new(similar::groups(&sequence));
    args.output.write(|out| match args.format {
        Format::LlvmSim => write_llvm_sim(&sequence, &groups, out),
        _ => write_json(document, &sequence, &groups, out),
    })?;
    let candidates = groups.iter().map(|group| group.starts.len()).sum();
    say(format_args!("{}: {} in {}", source.name, counted(candidates, "candidate"), counted(groups.len(), "group")));
    Ok(())
}

fn list_origins(args: Args) -> anyhow::Result<()> {
    let source = args.input.open(&[args.output.of("the list of origins")])?;
    let (matching, texts) = (args.matching.options(args.policy).matching, source_texts(Some(&args.input.file)));
    let totals = ManuallyDrop::new(with_progress(|progress| Totals::of(source.document, matching, &texts, progress))?);
    source.require_parsed()?;
    args.output.write(|out| match args.format {
        Format::Json => origins::write_json(&totals, out),
        _ => origins::write_text(&totals, out),
    })
}

fn list_ranked(args: Args) -> anyhow::Result<()> {
    let options = Options { choices: args.choices.read(&args.input.file)?, ..args.matching.options(args.policy) };
    let source = args.input.open_beside(choices::file_of(&options.choices), &[args.output.of("the list of groups")])?;
    let survey = ManuallyDrop::new(with_progress(|progress| Survey::new(source.document, &options, progress))?);
    source.require_parsed()?;
    let (mut shorter, texts) = (vec![0; survey.findings().len()], source_texts(Some(&args.input.file)));
    let heads = survey.heads();
    heads.iter().enumerate().filter(|(group, head)| group != *head).for_each(|(_, &head)| shorter[head] += 1);
    let listed: Vec<_> = (0..heads.len()).filter(|&group| heads[group] == group).collect();
    let printers = Vec::from_iter(survey.sequence().bodies().iter().map(|_| OnceLock::new()));
    let text = |&group: &usize| {
        let (finding, mut text) = (&survey.findings()[group], Vec::new());
        let first = finding.representative().candidate;
        let printer = printers[survey.sequence().owner(first.start)].get_or_init(|| {
            Printer::new(source.document, survey.window(first).function(), Numbering::AsInFile)
                .with_detail(Detail::Plain)
        });
        writeln!(text, "{}", origin_of(&survey, finding, &texts).title(WIDEST_TITLE))?;
        write_group(&survey, finding, shorter[group], printer, &mut text).map(|()| text)
    };
    args.output.write(|out| {
        // The reader of a pipe may want only the first few.
        for batch in listed.chunks(BATCH) {
            let texts: Vec<_> = batch.par_iter().map(text).collect();
            texts.into_iter().try_for_each(|text| out.write_all(&text?))?;
        }
        Ok(())
    })?;
    say(format_args!(
        "{}: {}, of which {} would be outlined",
        source.name,
        counted(listed.len(), "group"),
        survey.winners().len()
    ));
    Ok(())
}

/// How many groups are put into words at a time.
const BATCH: usize = 1024;
/// How many of a group's instructions, and of its members, the text shows.
const MOST_SHOWN: usize = 12;

fn write_group(
    survey: &Survey,
    finding: &Finding,
    shorter: usize,
    printer: &Printer,
    out: &mut dyn Write,
) -> io::Result<()> {
    let inside = if shorter > 0 { format!("; holds {}", counted(shorter, "shorter group")) } else { String::new() };
    writeln!(out, "  {}{inside}", survey.headline(finding))?;
    write_some(out, "  ", finding.candidates().map(|member| readable(&survey.whereabouts(member).to_string())))?;
    let window = survey.window(finding.representative().candidate);
    let line = |(offset, &inst): (usize, &Inst)| {
        let starts_block = offset > 0 && window.data(offset - 1).op.is_terminator();
        let label =
            starts_block.then(|| readable_line(&(printer.label(window.function().block_of(inst)) + ":")) + "\n");
        format!("{}  {}", label.unwrap_or_default(), readable_line(&printer.inst(inst))).replace('\n', "\n  | ")
    };
    write_some(out, "  | ", window.insts().iter().enumerate().map(line))?;
    writeln!(out)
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
    let mut sources = Sources::new(document);
    let entry = |(index, (group, head)): (usize, (&Group, usize))| Entry {
        instructions: group.len,
        tail_of: (head != index).then_some(head),
        members: group
            .members()
            .map(|member| Whereabouts::of(document, sequence.window(member), &mut sources))
            .collect(),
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
