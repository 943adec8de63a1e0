//! `irx-tui check`.

use super::files::{Input, say};
use crate::analysis::verify_module;
use crate::wording::counted;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let source = args.input.open(&[])?;
    source.require_none(&verify_module(source.document))?;
    say(format_args!("{}: {}, no errors", source.name, counted(source.document.definitions().count(), "function")));
    Ok(())
}
