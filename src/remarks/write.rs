//! Writing a remark, laid out as LLVM does.

use std::io::{self, Write};

use super::remark::{DebugLoc, Remark};

impl Remark {
    /// Writes it as one YAML document. A file is any number of these.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "--- !{}", self.kind)?;
        write_field(out, "", "Pass", &scalar(&self.pass))?;
        write_field(out, "", "Name", &scalar(&self.name))?;
        write_location(out, "", self.location.as_ref())?;
        write_field(out, "", "Function", &scalar(&self.function))?;
        if let Some(hotness) = self.hotness {
            write_field(out, "", "Hotness", &hotness.to_string())?;
        }
        if !self.args.is_empty() {
            writeln!(out, "Args:")?;
        }
        for arg in &self.args {
            write_field(out, "  - ", &scalar(&arg.key), &scalar(&arg.value))?;
            write_location(out, "    ", arg.location.as_ref())?;
        }
        writeln!(out, "...")
    }
}

fn write_field(out: &mut dyn Write, margin: &str, key: &str, value: &str) -> io::Result<()> {
    writeln!(out, "{margin}{:16} {value}", format!("{key}:"))
}

fn write_location(out: &mut dyn Write, margin: &str, location: Option<&DebugLoc>) -> io::Result<()> {
    let Some(DebugLoc { file, line, column }) = location else { return Ok(()) };
    write_field(out, margin, "DebugLoc", &format!("{{ File: {}, Line: {line}, Column: {column} }}", scalar(file)))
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
