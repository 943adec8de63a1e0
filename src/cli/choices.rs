//! The options that say what the user has forced or excluded.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::files::say;
use crate::outline::{Choices, Exclusion, ExclusionKind};
use crate::toolchain::{ChoicesFile, Content, FileUse};

#[derive(Clone, clap::Args, PartialEq, Default, serde::Serialize, serde::Deserialize)]
#[command(next_help_heading = "Choices")]
pub struct ChoicesArgs {
    /// Read what is forced or excluded from this file [default: the nearest irx.toml]
    #[arg(long, value_name = "TOML")]
    choices: Option<PathBuf>,
    /// Read no irx.toml
    #[arg(long, conflicts_with = "choices")]
    no_choices: bool,
    /// Take no code from this function; * and ? are wildcards. May be repeated
    #[arg(long, value_name = "NAME")]
    exclude_function: Vec<String>,
    /// Take no code from the source file whose path ends so. May be repeated
    #[arg(long, value_name = "PATH")]
    exclude_file: Vec<String>,
    /// Take no code from the functions in this section. May be repeated
    #[arg(long, value_name = "NAME")]
    exclude_section: Vec<String>,
}

impl ChoicesArgs {
    /// The file of the choices for `module`, which need not exist.
    pub fn file(&self, module: &Path) -> ChoicesFile {
        self.choices.clone().map_or_else(|| ChoicesFile::near(module), |path| ChoicesFile { path })
    }

    /// The same arguments, for a process that runs in another folder and is to read `file`, if any.
    pub fn pinned_to(&self, file: Option<&Path>) -> std::io::Result<Self> {
        Ok(Self { choices: file.map(std::path::absolute).transpose()?, no_choices: file.is_none(), ..self.clone() })
    }

    /// The choices for `module`. It says which were read from a file.
    pub fn read(&self, module: &Path) -> anyhow::Result<Choices> {
        let mut choices = Choices::default();
        if !self.no_choices {
            let file = self.file(module);
            choices = file.read()?;
            ensure!(choices.file.is_some() || self.choices.is_none(), "there is no file {}", file.name());
            if choices.count() > 0 {
                say(format_args!("note: following {}: {}", file.name(), choices.summary()));
            }
        }
        for (kind, patterns) in [
            (ExclusionKind::Function, &self.exclude_function),
            (ExclusionKind::File, &self.exclude_file),
            (ExclusionKind::Section, &self.exclude_section),
        ] {
            choices.exclusions.extend(patterns.iter().map(|pattern| Exclusion { kind, pattern: pattern.clone() }));
        }
        Ok(choices)
    }
}

/// The file of the choices, which no result may replace.
pub fn file_of(choices: &Choices) -> Option<FileUse<'_>> {
    choices.file.as_deref().map(|path| Content::Other("the choices").at(path))
}
