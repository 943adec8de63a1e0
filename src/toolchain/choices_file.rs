//! `irx.toml`, which keeps a user's choices with their project. `docs/choices.md` has its format.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use toml::Spanned;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value, value};
use toml_writer::{ToTomlValue, TomlStringBuilder};

use super::paths::{display_name, is_standard_stream};
use super::save::{folder_of, regular_file, save};
use super::toml_file::{located, mistake_at, parse_toml};
use crate::outline::{Choice, Choices, Exclusion, ExclusionKind, GroupChoice, GroupKey, MemberKey};
use crate::syntax::Diagnostic;

const NAME: &str = "irx.toml";
const VERSION: i64 = 1;
const LARGEST: u64 = 16 << 20;
const NEW_FILE: &str = "# What irx-tui is to outline or leave alone in this project.\nversion = 1\n";

/// The place of the file, which need not exist yet.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct ChoicesFile {
    pub path: PathBuf,
}

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: i64,
    #[serde(default)]
    exclude: Excluded,
    #[serde(default)]
    group: Vec<Group>,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
struct Excluded {
    functions: Vec<String>,
    files: Vec<String>,
    sections: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    choice: Choice,
    instructions: u32,
    content: Spanned<String>,
    function: Option<String>,
    member: Option<Spanned<NonZero<usize>>>,
}

impl ChoicesFile {
    /// The nearest file in the module's folder or above it, up to the root of its repository. A new one belongs in that
    /// root, or else beside the module. Standard input counts as being in the current folder.
    pub fn near(module: &Path) -> Self {
        let folder = if regular_file(module).is_none() || is_standard_stream(module) {
            Path::new(".")
        } else {
            folder_of(module)
        };
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
        let home = folder.ancestors().find(|folder| folder.join(NAME).exists() || folder.join(".git").exists());
        let path = home.unwrap_or(&folder).join(NAME);
        let from_here = std::env::current_dir().ok().and_then(|here| Some(path.strip_prefix(here).ok()?.into()));
        Self { path: from_here.unwrap_or(path) }
    }

    /// Its name, safe to show.
    pub fn name(&self) -> String {
        display_name(&self.path)
    }

    /// The choices in it. A file that does not exist has none.
    pub fn read(&self) -> Result<Choices> {
        let Some(text) = self.text()? else { return Ok(Choices::default()) };
        Ok(Choices { file: Some(self.path.clone()), ..self.parse(&text)? })
    }

    /// Makes a choice, or takes it back if it was made before. A new entry gets `description` as its comment.
    pub fn toggle_group(&self, chosen: &GroupChoice, description: &str) -> Result<Choices> {
        self.edit(|document, old| {
            let is_same = |it: &GroupChoice| it.group == chosen.group && it.member == chosen.member;
            let entries = document.remove("group").and_then(|entries| entries.into_array_of_tables().ok());
            let mut entries = entries.unwrap_or_else(ArrayOfTables::new);
            match old.groups.iter().rposition(is_same) {
                None => entries.push(entry(chosen, description)),
                Some(last) if old.groups[last].choice != chosen.choice => {
                    // The comments above the key and after the value stay.
                    let choice = entries.get_mut(last)?.get_mut("choice")?.as_value_mut()?;
                    let decor = choice.decor().clone();
                    *choice = chosen.choice.to_string().into();
                    *choice.decor_mut() = decor;
                }
                Some(_) => {
                    let mut olds = old.groups.iter();
                    entries.retain(|_| !olds.next().is_some_and(is_same));
                }
            }
            document.insert("group", Item::ArrayOfTables(entries));
            Some(())
        })
    }

    /// Adds an exclusion, or removes it if it is there.
    pub fn toggle_exclusion(&self, exclusion: &Exclusion) -> Result<Choices> {
        self.edit(|document, old| {
            let table = document.entry("exclude").or_insert_with(toml_edit::table).as_table_like_mut()?;
            let patterns =
                table.entry(&format!("{}s", exclusion.kind)).or_insert(value(Array::new())).as_array_mut()?;
            match old.exclusions.contains(exclusion) {
                true => patterns.retain(|pattern| pattern.as_str() != Some(&exclusion.pattern)),
                false => patterns.push(on_one_line(&exclusion.pattern)),
            }
            Some(())
        })
    }

    /// Changes the file as it is now, with its comments. One that has a mistake is left alone.
    fn edit(&self, change: impl FnOnce(&mut DocumentMut, &Choices) -> Option<()>) -> Result<Choices> {
        let old = self.text()?.unwrap_or(NEW_FILE.into());
        let (choices, mut document) = (self.parse(&old)?, old.parse::<DocumentMut>()?);
        change(&mut document, &choices).with_context(|| format!("cannot edit {}", self.name()))?;
        let new = document.to_string();
        let new = if old.contains("\r\n") { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new };
        let choices = self.parse(&new)?;
        save(&self.path, |out| out.write_all(new.as_bytes()))?;
        Ok(Choices { file: Some(self.path.clone()), ..choices })
    }

    fn text(&self) -> Result<Option<String>> {
        let context = || format!("cannot read {}", self.name());
        let metadata = match self.path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            found => found.with_context(context)?,
        };
        ensure!(
            metadata.is_file() && metadata.len() <= LARGEST,
            "{}: it is no regular file of up to 16 MiB",
            context()
        );
        fs::read_to_string(&self.path).map(Some).with_context(context)
    }

    fn parse(&self, text: &str) -> Result<Choices> {
        parse(text).map_err(|mistake| anyhow!("{NAME} has a mistake\n{}", located(&mistake, text, &self.path)))
    }
}

fn parse(text: &str) -> Result<Choices, Diagnostic> {
    match parse_toml::<Versioned>(text)?.version {
        None => return Err(mistake_at(0..0, format!("the file must start with `version = {VERSION}`"))),
        Some(version) if *version.get_ref() != VERSION => {
            return Err(mistake_at(
                version.span(),
                format!("this irx-tui reads only version {VERSION}; is it too old?"),
            ));
        }
        Some(_) => {}
    }
    let File { exclude: Excluded { functions, files, sections }, group, .. } = parse_toml(text)?;
    let lists =
        [(ExclusionKind::Function, functions), (ExclusionKind::File, files), (ExclusionKind::Section, sections)];
    let exclusions =
        lists.into_iter().flat_map(|(kind, all)| all.into_iter().map(move |pattern| Exclusion { kind, pattern }));
    let groups = group.into_iter().map(group_choice).collect::<Result<_, _>>()?;
    Ok(Choices { groups, exclusions: exclusions.collect(), file: None })
}

fn group_choice(Group { choice, instructions, content, function, member }: Group) -> Result<GroupChoice, Diagnostic> {
    let hash = u64::from_str_radix(content.get_ref(), 16).ok().filter(|_| content.get_ref().len() == 16);
    let content = hash.ok_or_else(|| mistake_at(content.span(), "expected 16 hexadecimal digits".into()))?;
    let member = match (function, member) {
        (None, Some(member)) => return Err(mistake_at(member.span(), "a member needs its `function`".into())),
        (function, nth) => {
            function.map(|function| MemberKey { function, nth: nth.map_or(1, |nth| nth.get_ref().get()) })
        }
    };
    Ok(GroupChoice { group: GroupKey { instructions, content }, member, choice })
}

fn entry(GroupChoice { group, member, choice }: &GroupChoice, description: &str) -> Table {
    let mut table = Table::new();
    table.decor_mut().set_prefix(format!("\n# {}\n", description.replace(char::is_control, " ")));
    table["choice"] = value(choice.to_string());
    table["instructions"] = value(i64::from(group.instructions));
    table["content"] = value(format!("{:016x}", group.content));
    if let Some(MemberKey { function, nth }) = member {
        table["function"] = value(on_one_line(function));
        table["member"] = value(*nth as i64);
    }
    table
}

/// A string with its line breaks escaped, so that the file's line ends do not change it.
fn on_one_line(text: &str) -> Value {
    TomlStringBuilder::new(text).as_basic().to_toml_value().parse().expect("it was written as TOML")
}
