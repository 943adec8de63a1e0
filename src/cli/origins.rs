//! The repeated bytes of a module by their origin in the source, as text and as JSON.

use std::io::{self, Write};

use serde::Serialize;

use crate::origins::{OriginKind, OriginTotal, Share, Totals};
use crate::wording::rough_size;

/// How many cells the title of an origin may take.
pub const WIDEST_TITLE: usize = 100;

pub fn write_text(totals: &Totals, out: &mut dyn Write) -> io::Result<()> {
    if totals.origins.is_empty() {
        return writeln!(out, "No code repeats enough to be worth sharing.");
    }
    let (repeated, saving) = (rough_size(totals.repeated()), rough_size(totals.saving()));
    writeln!(out, "About {repeated} of machine code repeat, and sharing them would save about {saving}.")?;
    if totals.files.is_empty() {
        writeln!(
            out,
            "Without debug info, only names tell the origins. -g or -gline-tables-only would add their lines."
        )?;
    }
    writeln!(out, "\nrepeated  origin")?;
    for OriginTotal { origin, repeated, saving, .. } in &totals.origins {
        writeln!(out, "{repeated:8}  {}\n{:12}{}", origin.title(WIDEST_TITLE), "", origin.advice(*saving))?;
    }
    for (heading, shares) in [("file", &totals.files), ("crate or namespace", &totals.crates)] {
        if !shares.is_empty() {
            writeln!(out, "\nrepeated  saving  {heading}")?;
        }
        shares.iter().try_for_each(|it| writeln!(out, "{:8}{:8}  {}", it.repeated, it.saving, it.name))?;
    }
    Ok(())
}

#[derive(Serialize)]
pub struct TotalsReport<'a> {
    repeated: i64,
    saving: i64,
    origins: Vec<OriginReport<'a>>,
    files: Vec<ShareReport<'a>>,
    crates: Vec<ShareReport<'a>>,
}

#[derive(Serialize)]
pub struct OriginReport<'a> {
    kind: OriginKind,
    name: &'a str,
    file: Option<String>,
    line: Option<u32>,
    count: usize,
    groups: usize,
    repeated: i64,
    saving: i64,
    advice: String,
}

#[derive(Serialize)]
struct ShareReport<'a> {
    name: &'a str,
    repeated: i64,
    saving: i64,
}

impl<'a> From<&'a OriginTotal> for OriginReport<'a> {
    fn from(&OriginTotal { ref origin, repeated, saving, ref groups }: &'a OriginTotal) -> Self {
        let (file, line) = origin.place.as_ref().map(|place| (place.file.display().to_string(), place.line)).unzip();
        let (count, advice) = (origin.count(), origin.advice(saving));
        Self {
            kind: origin.kind,
            name: &origin.name,
            file,
            line,
            count,
            groups: groups.len(),
            repeated,
            saving,
            advice,
        }
    }
}

impl<'a> From<&'a Share> for ShareReport<'a> {
    fn from(share: &'a Share) -> Self {
        Self { name: &share.name, repeated: share.repeated, saving: share.saving }
    }
}

pub fn write_json(totals: &Totals, out: &mut dyn Write) -> io::Result<()> {
    let report = TotalsReport {
        repeated: totals.repeated(),
        saving: totals.saving(),
        origins: totals.origins.iter().map(Into::into).collect(),
        files: totals.files.iter().map(Into::into).collect(),
        crates: totals.crates.iter().map(Into::into).collect(),
    };
    serde_json::to_writer_pretty(&mut *out, &report)?;
    writeln!(out)
}
