//! The linker's command line, and the options in it that matter to linking twice.

use std::path::{Path, PathBuf};

/// How deeply response files may name others.
const DEEPEST_RESPONSE_FILE: usize = 16;

/// Which of lld's linkers it is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Flavor {
    Elf,
    Wasm,
    MachO,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    Output,
    Map,
    LibraryFolder,
    Library,
    /// It writes a file about the inputs or their optimisation, which only the plain link can.
    AboutInputs,
    /// It writes a file that belongs with the binary, so only the link that is installed may have it.
    WithBinary,
    /// A cache would hide modules from us.
    Cache,
    Level,
    CodegenLevel,
    /// Objects that hold both bitcode and machine code count as bitcode.
    FatObjects,
    /// The user asks for the list of inputs too.
    Trace,
    /// What Mach-O takes for the binary's name.
    FinalOutput,
    /// The result is no executable or shared library.
    NoBinary,
    Unsupported,
    /// Any other word, inputs among them.
    Other,
}

/// How an option takes its value.
#[derive(Clone, Copy)]
enum Takes {
    Nothing,
    /// After `=`, or in the next word.
    Value,
    /// In the rest of its word, or in the next.
    Rest,
}

/// Long options go without their dashes, since lld takes one or two.
const OPTIONS: &[(&str, Takes, Role)] = {
    use {Role::*, Takes::*};
    &[
        ("o", Value, Output),
        ("output", Value, Output),
        ("Map", Value, Map),
        ("map", Value, Map),
        ("M", Nothing, Map),
        ("print-map", Nothing, Map),
        ("dependency-file", Value, AboutInputs),
        ("dependency_info", Value, AboutInputs),
        ("why-extract", Value, AboutInputs),
        ("print-archive-stats", Value, AboutInputs),
        ("opt-remarks-filename", Value, AboutInputs),
        ("plugin-opt=opt-remarks-filename", Value, AboutInputs),
        ("plugin-opt=stats-file", Value, AboutInputs),
        ("out-implib", Value, WithBinary),
        ("lto-obj-path", Value, WithBinary),
        ("plugin-opt=obj-path", Value, WithBinary),
        ("plugin-opt=dwo_dir", Value, WithBinary),
        ("object_path_lto", Value, WithBinary),
        ("thinlto-cache-dir", Value, Cache),
        ("plugin-opt=cache-dir", Value, Cache),
        ("cache_path_lto", Value, Cache),
        ("lto-O", Rest, Level),
        ("plugin-opt=O", Rest, Level),
        ("lto-CGO", Rest, CodegenLevel),
        ("fat-lto-objects", Nothing, FatObjects),
        ("t", Nothing, Trace),
        ("trace", Nothing, Trace),
        ("final_output", Value, FinalOutput),
        ("r", Nothing, NoBinary),
        ("relocatable", Nothing, NoBinary),
        ("version", Nothing, NoBinary),
        ("help", Nothing, NoBinary),
        ("lto-emit-asm", Nothing, NoBinary),
        ("lto-emit-llvm", Nothing, NoBinary),
        ("plugin-opt=emit-asm", Nothing, NoBinary),
        ("plugin-opt=emit-llvm", Nothing, NoBinary),
        ("thinlto-index-only", Nothing, NoBinary),
        ("plugin-opt=thinlto-index-only", Nothing, NoBinary),
        ("save-temps", Nothing, Unsupported),
        ("plugin-opt=save-temps", Nothing, Unsupported),
        ("reproduce", Value, Unsupported),
        // Their values may look like options or inputs.
        ("mllvm", Value, Other),
        ("lto_library", Value, Other),
        ("library-path", Value, LibraryFolder),
        ("library", Value, Library),
        ("L", Rest, LibraryFolder),
        ("l", Rest, Library),
    ]
};

/// One option with its value, or one input.
#[derive(Clone, Debug)]
pub struct Argument {
    pub role: Role,
    pub words: Vec<String>,
    /// Empty if it has none.
    pub value: String,
}

pub struct LinkCommand {
    pub program: PathBuf,
    /// None if it is not lld.
    pub flavor: Option<Flavor>,
    /// With response files expanded.
    pub arguments: Vec<Argument>,
    pub output: PathBuf,
}

impl Flavor {
    /// lld goes by the name that it is called by.
    pub fn of(program: &Path) -> Option<Self> {
        let name = program.file_name()?.to_str()?;
        let is_lld = || program.canonicalize().is_ok_and(|real| real.file_name().is_some_and(|name| name == "lld"));
        let named = [("ld.lld", Self::Elf), ("wasm-ld", Self::Wasm), ("ld64.lld", Self::MachO)];
        let found = named.into_iter().find(|(part, _)| name.contains(part)).map(|(_, flavor)| flavor);
        found.or_else(|| (name == "ld" && is_lld()).then_some(Self::Elf))
    }
}

impl LinkCommand {
    pub fn parse(job: &[String]) -> Self {
        let (program, mut words, mut arguments) =
            (PathBuf::from(&job[0]), expanded(&job[1..], 0).into_iter(), Vec::new());
        while let Some(word) = words.next() {
            arguments.push(Argument::parse(word, &mut words));
        }
        let output = arguments.iter().rfind(|it| it.role == Role::Output).map_or("a.out", |it| &it.value).into();
        Self { flavor: Flavor::of(&program), program, arguments, output }
    }

    pub fn all(&self, role: Role) -> impl DoubleEndedIterator<Item = &Argument> {
        self.arguments.iter().filter(move |argument| argument.role == role)
    }

    /// The last argument with this role, which is the one that counts.
    pub fn find(&self, role: Role) -> Option<&Argument> {
        self.all(role).next_back()
    }
}

impl Argument {
    fn parse(word: String, rest: &mut impl Iterator<Item = String>) -> Self {
        let option = word.strip_prefix("--").or(word.strip_prefix('-')).unwrap_or_default();
        // For each match: the value, unless it is in the next word.
        let matches = |&(name, takes, role): &(&str, Takes, Role)| {
            let value = match (takes, option.strip_prefix(name)?) {
                (Takes::Nothing, "") => Some(""),
                (_, "") => None,
                (Takes::Rest, value) if name.len() > 1 || !word.starts_with("--") => Some(value),
                (_, value) => Some(value.strip_prefix('=')?),
            };
            Some((role, value.map(String::from)))
        };
        match OPTIONS.iter().find_map(matches) {
            Some((role, Some(value))) => Self { role, words: vec![word], value },
            Some((role, None)) => {
                let value = rest.next();
                Self {
                    role,
                    words: [word].into_iter().chain(value.clone()).collect(),
                    value: value.unwrap_or_default(),
                }
            }
            None => Self { role: Role::Other, words: vec![word], value: String::new() },
        }
    }
}

/// `words` with the content of each `@file`, and of each `-filelist` of Mach-O. One that cannot be read stays, so that
/// the linker complains of it.
fn expanded(words: &[String], depth: usize) -> Vec<String> {
    let text = |path: &str| {
        let bytes = std::fs::read(path).ok().filter(|_| depth < DEEPEST_RESPONSE_FILE)?;
        Some(Vec::from_iter(encoding_rs::UTF_8.decode(&bytes).0.lines()).join("\n"))
    };
    let (mut all, mut words) = (Vec::new(), words.iter().peekable());
    while let Some(word) = words.next() {
        if let Some(inner) = word.strip_prefix('@').and_then(text).and_then(|text| shlex::split(&text)) {
            all.extend(expanded(&inner, depth + 1));
        } else if let Some(list) = words.peek().filter(|_| word == "-filelist").and_then(|path| text(path)) {
            all.extend(list.lines().map(String::from));
            words.next();
        } else {
            all.push(word.clone());
        }
    }
    all
}

/// A response file with these words.
pub fn response_file(words: &[String]) -> String {
    words.iter().map(|word| format!("\"{}\"\n", word.replace('\\', "\\\\").replace('"', "\\\""))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_known_in_each_spelling() {
        let line =
            "ld.lld -o app -Map=m --Map n -lc -l m -L/x --lto-O3 --lto-partitions=2 -mllvm -r --save-temps=opt a.o";
        let command = LinkCommand::parse(&shlex::split(line).unwrap());
        let found: Vec<_> = command.arguments.iter().map(|it| (it.role, it.value.as_str())).collect();
        use Role::*;
        let expected = [
            (Output, "app"),
            (Map, "m"),
            (Map, "n"),
            (Library, "c"),
            (Library, "m"),
            (LibraryFolder, "/x"),
            (Level, "3"),
            (Other, ""),
            (Other, "-r"),
            (Unsupported, "opt"),
            (Other, ""),
        ];
        assert_eq!(found, expected);
    }
}
