//! `irx-tui cfg`.

use super::files::{Input, Output};
use crate::graph::{self, Boxes, Charset, Drawing, Frequency, Options, View};
use crate::progress::Progress;
use crate::split::{self, Splitting};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The function to draw
    #[arg(short, long, value_name = "F")]
    function: String,
    /// What to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// What to draw
    #[arg(long, value_enum, default_value_t)]
    view: View,
    /// Show the instructions inside the boxes
    #[arg(long)]
    detailed: bool,
    /// Draw each outermost loop as one box, or else the innermost loops around these blocks
    #[arg(long, value_name = "A,B", value_delimiter = ',', num_args = 0..=1, require_equals = true)]
    fold: Option<Vec<String>>,
    /// Say in each box how often its block runs, and whether hot/cold splitting finds it cold
    #[arg(long)]
    frequencies: bool,
    /// Draw with ASCII characters only
    #[arg(long)]
    ascii: bool,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// A picture made of characters
    #[default]
    Text,
    /// Input for Graphviz
    Dot,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let source = args.input.open(&[args.output.of("the graph")])?;
    let document = source.document;
    let global = source.definition(&args.function)?;
    let function = document.function(global).map_err(|faults| source.fail(faults))?;
    let loop_around = |name: &String| {
        let header = graph::foldable(function, document.block_named(function, name)?);
        header.ok_or_else(|| anyhow::anyhow!("{name:?} is in no loop, so there is nothing to fold"))
    };
    let options = Options {
        view: args.view,
        boxes: if args.detailed { Boxes::Detailed } else { Boxes::Captioned },
        folded: match args.fold.as_deref() {
            None => Vec::new(),
            Some([]) => graph::outermost_loops(function),
            Some(names) => names.iter().map(loop_around).collect::<anyhow::Result<_>>()?,
        },
        charset: if args.ascii { Charset::Ascii } else { Charset::Unicode },
        frequency: if args.frequencies { Frequency::Shown } else { Frequency::Hidden },
        cold: match args.frequencies {
            true => Splitting::new(document, &split::Options::default(), &Progress::default())?[global].cold_code(),
            false => Vec::new(),
        },
        ..Options::default()
    };
    match args.format {
        Format::Dot => args.output.write(|out| out.write_all(graph::dot(document, function, &options).as_bytes())),
        Format::Text => args.output.write(|out| Drawing::new(document, function, &options).write(out)),
    }
}
