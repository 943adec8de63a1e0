//! What cargo asks of rustc.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::linking::outcome::WhyPlain;

/// The compilation of a crate that is linked.
pub struct Compilation {
    /// With `@file`s expanded.
    arguments: Vec<String>,
    pub name: String,
    /// Where cargo expects the results.
    pub folder: PathBuf,
}

impl Compilation {
    /// None unless it makes a program, a test or a library for C. Build scripts and macros only serve the build.
    pub fn of_binary(arguments: &[OsString]) -> Option<Self> {
        let expand = |word: &str| match word.strip_prefix('@') {
            Some(file) => Some(std::fs::read_to_string(file).ok()?.lines().map(String::from).collect()),
            None => Some(vec![word.to_owned()]),
        };
        let arguments = arguments.iter().map(|word| expand(word.to_str()?)).collect::<Option<Vec<Vec<_>>>>()?.concat();
        let mut this = Self { arguments, name: String::new(), folder: PathBuf::new() };
        (this.name, this.folder) =
            (this.values("--crate-name").next()?.into(), this.values("--out-dir").last()?.into());
        let is_linked = this.values("--emit").any(|kinds| kinds.split(',').any(|kind| kind == "link"));
        let is_binary = this.values("--crate-type").any(|kind| matches!(kind, "bin" | "cdylib"))
            || this.arguments.iter().any(|word| word == "--test");
        (is_linked && is_binary && !this.name.starts_with("build_script_")).then_some(this)
    }

    /// The values of an option, in the next word or joined to its own.
    fn values(&self, option: &str) -> impl Iterator<Item = &str> {
        (0..self.arguments.len()).filter_map(move |index| match self.arguments[index].strip_prefix(option)? {
            "" => self.arguments.get(index + 1).map(String::as_str),
            value if option.starts_with("--") => value.strip_prefix('='),
            value => Some(value),
        })
    }

    /// The values of a codegen option. Without one it is empty.
    pub fn codegen(&self, name: &str) -> impl Iterator<Item = &str> {
        let settings =
            self.values("-C").chain(self.values("--codegen")).map(|it| it.split_once('=').unwrap_or((it, "")));
        settings.filter(move |(key, _)| key.replace('_', "-") == name).map(|(_, value)| value)
    }

    fn is_on(&self, name: &str) -> bool {
        self.codegen(name).last().is_some_and(|value| !["off", "no", "n", "false", "0"].contains(&value))
    }

    pub fn has_lto(&self) -> bool {
        self.is_on("lto")
    }

    /// Why its binary cannot be linked again.
    pub fn obstacle(&self) -> Option<WhyPlain> {
        let target = self.values("--target").last().unwrap_or(std::env::consts::OS);
        let is_other_format =
            ["apple", "macos", "windows", "uefi", "aix", "emscripten", "wasip2"].iter().any(|it| target.contains(it));
        let splits = self.is_on("split-debuginfo") && self.is_on("debuginfo");
        let option = ["rpath", "linker-plugin-lto"]
            .into_iter()
            .find(|name| self.is_on(name))
            .or(splits.then_some("split-debuginfo"));
        match option {
            _ if !self.is_on("opt-level") => Some(WhyPlain::Unoptimised),
            _ if is_other_format => {
                Some(WhyPlain::Unsupported("a Rust target that is neither ELF nor plain WebAssembly".into()))
            }
            option => option.map(|option| WhyPlain::Unsupported(format!("-C{option}"))),
        }
    }

    pub fn arguments_with_folder(&self, folder: &Path) -> Vec<OsString> {
        let before = [""].into_iter().chain(self.arguments.iter().map(String::as_str));
        let moved = |(before, word): (&str, &String)| if before == "--out-dir" { folder.into() } else { word.into() };
        before.zip(&self.arguments).map(moved).collect()
    }

    /// The file that tells cargo when to build the crate again.
    pub fn dependency_file(&self) -> PathBuf {
        self.folder.join(format!("{}{}.d", self.name, self.codegen("extra-filename").last().unwrap_or_default()))
    }
}
