//! Optimization remarks, in the YAML that LLVM's tools read.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::groups::Survey;
use crate::ir::{Md, Name, unescape};
use crate::outline::findings::{Fate, Finding};
use crate::outline::input::Costs;
use crate::similar::Candidate;

/// A file, a line and a column.
type Location = (String, i128, i128);

impl Survey {
    /// Writes a remark for each group that does not pay, and then one for each that is outlined.
    pub fn write_remarks(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut missed: Vec<_> =
            self.findings.iter().filter(|it| it.with_fate(Fate::Unprofitable).next().is_some()).collect();
        missed.sort_by_key(|it| {
            (Reverse((it.length() as usize * it.members.len(), it.length())), it.members[0].candidate)
        });
        missed.into_iter().try_for_each(|finding| self.write_remark(out, finding, Fate::Unprofitable))?;
        self.winners().iter().try_for_each(|finding| self.write_remark(out, finding, Fate::Outlined))
    }

    fn write_remark(&self, out: &mut dyn Write, finding: &Finding, fate: Fate) -> io::Result<()> {
        let regions: Vec<_> = finding.with_fate(fate).collect();
        let gain = finding.gain().filter(|_| self.options.costs == Costs::Counted).unwrap_or(0);
        let (tag, name, suffix, verb, change, key, amount) = match fate {
            Fate::Outlined => ("Passed", "Outlined", ".outlined", "outlined", "with decrease", "Benefit", gain),
            _ => (
                "Missed",
                "WouldNotDecreaseSize",
                "",
                "did not outline",
                "due to estimated increase",
                "InstructionIncrease",
                -gain,
            ),
        };
        let line = |out: &mut dyn Write, margin: &str, key: &str, value: &str| {
            writeln!(out, "{margin}{:16} {value}", format!("{key}:"))
        };
        let mapping =
            |(file, line, column): &Location| format!("{{ File: {}, Line: {line}, Column: {column} }}", scalar(file));

        writeln!(out, "--- !{tag}")?;
        line(out, "", "Pass", "iroutliner")?;
        line(out, "", "Name", name)?;
        self.location(regions[0]).iter().try_for_each(|location| line(out, "", "DebugLoc", &mapping(location)))?;
        let function = match self.window(regions[0]).function().header.name {
            Name::Number(number) => number.to_string(),
            name => raw(self.document.pool.stem(name)),
        };
        line(out, "", "Function", &scalar(&(function + suffix)))?;
        writeln!(out, "Args:")?;
        for (key, text) in [
            ("String", format!("{verb} ")),
            ("String", regions.len().to_string()),
            ("String", format!(" regions {change} of ")),
            (key, amount.to_string()),
            ("String", format!(" {}s at locations ", self.options.policy.unit())),
        ] {
            line(out, "  - ", key, &scalar(&text))?;
        }
        for (index, &region) in regions.iter().enumerate() {
            if index > 0 {
                line(out, "  - ", "String", "' '")?;
            }
            let location = self.location(region);
            let text = location.as_ref().map(|(file, line, column)| format!("{file}:{line}:{column}"));
            line(out, "  - ", "DebugLoc", &scalar(text.as_deref().unwrap_or("<UNKNOWN LOCATION>")))?;
            location.iter().try_for_each(|location| line(out, "    ", "DebugLoc", &mapping(location)))?;
        }
        writeln!(out, "...")
    }

    /// That of the first instruction, with the file as the compiler was given it.
    fn location(&self, region: Candidate) -> Option<Location> {
        let node = |md: Option<Md>| self.document.node(md?);
        let location = node(self.window(region).data(0).location)?;
        let file = node(node(location.md("scope"))?.md("file"))?;
        Some((raw(file.string("filename")?), location.int("line").unwrap_or(0), location.int("column").unwrap_or(0)))
    }
}

fn raw(escaped: &str) -> String {
    String::from_utf8_lossy(&unescape(escaped.as_bytes())).into_owned()
}

/// `text` as a YAML string: bare where no reader could take it for anything else.
fn scalar(text: &str) -> String {
    let is_word = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "_.-".contains(it))
        && !["true", "false", "null", "yes", "no", "on", "off"].iter().any(|it| it.eq_ignore_ascii_case(text));
    if is_word {
        text.into()
    } else if text.chars().all(|it| it == ' ' || it.is_ascii_graphic()) {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        let escape = |it: char| match it {
            '"' | '\\' => format!("\\{it}"),
            ' '..='~' => it.into(),
            _ => format!("\\U{:08X}", u32::from(it)),
        };
        format!("\"{}\"", text.chars().map(escape).collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use super::scalar;

    #[test]
    fn a_name_cannot_break_out_of_its_scalar() {
        let written = ["main.c", "12", "null", "it's: {x}", "a\n--- \"b"].map(scalar);
        assert_eq!(written, ["main.c", "'12'", "'null'", "'it''s: {x}'", r#""a\U0000000A--- \"b""#]);
    }
}
