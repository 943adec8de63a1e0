//! Outlines a module with the library, and tells what became of the best groups.
//!
//!     cargo run --example library -- examples/demo.ll

use irx_tui::outline::{Options, Progress, Survey};
use irx_tui::syntax::Document;
use irx_tui::trace::Trace;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: library FILE")?;
    let document = Document::open(std::fs::read(path)?);

    let survey = Survey::new(&document, &Options::default(), &Progress::default())?;
    for finding in survey.findings().iter().take(5) {
        eprintln!("{}", survey.headline(finding));
        for &member in &finding.members {
            eprintln!("  {}: {}", survey.whereabouts(member.candidate), survey.explain(finding, member));
        }
    }

    let outlined = survey.outline(&mut Trace::off())?;
    Ok(outlined.write(&mut std::io::stdout().lock())?)
}
