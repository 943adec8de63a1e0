//! Running passes that the user names, with their `opt`.

use std::ffi::OsString;
use std::str::FromStr;

use anyhow::{anyhow, bail};

use super::llvm::Llvm;
use super::process::{Cancel, Finished, Invocation, Tool, quote};
use super::remark_files::RemarkFiles;
use crate::remarks::Remark;
use crate::syntax::Document;

/// The arguments for `opt` that come of text such as `function(sroa),hotcoldsplit -hotcoldsplit-threshold=0`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Pipeline(Vec<String>);

/// What `opt` made of a module.
pub struct PipelineRun {
    /// The command that gives this result, with the module on standard input.
    pub command: String,
    pub result: Document,
    pub remarks: Vec<Remark>,
    /// What it printed, as passes such as `print<loops>` do.
    pub messages: String,
    /// The first line of what LLVM's verifier says of the result, if it rejects it.
    pub rejection: Option<String>,
}

impl FromStr for Pipeline {
    type Err = anyhow::Error;

    /// Words are split and quoted as in a shell, but nothing is expanded.
    fn from_str(text: &str) -> anyhow::Result<Self> {
        let mut words = shlex::split(text).ok_or_else(|| anyhow!("a quote is not closed in `{text}`"))?;
        if let Some(passes) = words.first_mut().filter(|first| !first.starts_with('-')) {
            passes.insert_str(0, "-passes=");
        }
        // Any other word would be a file for `opt` to read in place of the module, or to write.
        if let Some(word) = words.iter().find(|word| !word.starts_with('-')) {
            bail!("{} is no option; join passes with commas, and write an option as -name=value", quote(word));
        }
        Ok(Self(words))
    }
}

impl Pipeline {
    /// The names of its passes and of the pass managers around them, and any `-O2`.
    pub fn passes(&self) -> impl Iterator<Item = &str> {
        let lists =
            self.0.iter().filter_map(|word| word.strip_prefix("-passes=").or(word.starts_with("-O").then_some(word)));
        lists.flat_map(|list| list.split([',', '(', ')'])).filter(|pass| !pass.is_empty())
    }
}

impl Llvm {
    /// Runs `opt` on a module, and collects its remarks.
    pub fn run_pipeline(&self, pipeline: &Pipeline, module: &Document, cancel: &Cancel) -> anyhow::Result<PipelineRun> {
        let mut opt = self.find(Tool::Opt)?.with(["-S"]).with(&pipeline.0);
        let (input, remarks) = (module.to_bytes(), tempfile::NamedTempFile::new()?.into_temp_path());
        let run = |opt: &Invocation| {
            let remarks = OsString::from_iter(["-pass-remarks-output=".as_ref(), remarks.as_os_str()]);
            opt.clone().with([remarks, "-o=-".into()]).run(&input, cancel)
        };
        let mut finished = run(&opt)?;
        let is_rejected = !finished.status.success() && finished.messages.contains("LLVM ERROR: Broken ");
        let rejection = finished.messages.lines().next().filter(|_| is_rejected).map(String::from);
        if is_rejected {
            // A broken result is the one most worth seeing.
            opt = opt.with(["-disable-verify"]);
            finished = run(&opt)?;
        }
        if !finished.status.success() {
            bail!(failure(&opt, &finished));
        }
        if !finished.output.starts_with(b"; ModuleID") {
            bail!("`{opt}` wrote no module\n{}", finished.messages);
        }
        let remarks = RemarkFiles::at(&[remarks.to_path_buf()])?.read()?.remarks;
        let Finished { output, messages, .. } = finished;
        Ok(PipelineRun { command: opt.to_string(), result: Document::open(output), remarks, messages, rejection })
    }
}

/// What `opt` said as it failed, without the frames of its stack, which would bury the pass and the function at fault.
fn failure(opt: &Invocation, Finished { status, messages, .. }: &Finished) -> String {
    let is_frame = |line: &str| {
        let mut words = line.split_whitespace();
        let is_numbered = words.next().is_some_and(|first| first.trim_start_matches('#').parse::<u32>().is_ok());
        is_numbered && words.any(|word| word.starts_with("0x"))
    };
    let is_noise = |line: &str| is_frame(line) || line.contains("Program arguments:") || line.starts_with("Stack dump");
    let said: Vec<_> = messages.lines().filter(|line| !is_noise(line)).collect();
    let verb = if status.code().is_some() { "failed" } else { "crashed" };
    format!("`{opt}` {verb} ({status})\n{}", said.join("\n"))
}
