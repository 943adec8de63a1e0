//! `irx.toml`, and the options that exclude code.

mod common;

use std::fs;
use std::path::PathBuf;

use common::{REPEATS, compiled, has_in_order, irx};
use tempfile::TempDir;

const PACKET: &str = include_str!("../examples/packet.ll");

/// The best group of `packet.ll`, as version 1 of the format has it. Its hash must never change.
const VERSION_1: &str = "version = 1

[[group]]
choice = \"exclude\"
instructions = 12
content = \"bd2c54db97c92598\"
";

/// A repository with a module in a folder of its own.
struct Project {
    root: TempDir,
    module: PathBuf,
}

struct Outcome {
    succeeded: bool,
    module: String,
    said: String,
}

impl Project {
    fn with(module: &str, choices: impl AsRef<[u8]>) -> Self {
        let root = tempfile::tempdir().unwrap();
        [".git", "build"].iter().for_each(|folder| fs::create_dir(root.path().join(folder)).unwrap());
        fs::write(root.path().join("irx.toml"), choices).unwrap();
        fs::write(root.path().join("build/m.ll"), module).unwrap();
        Self { module: root.path().join("build/m.ll"), root }
    }

    fn outline(&self, arguments: &[&str]) -> Outcome {
        let done = irx(&[&["outline", self.module.to_str().unwrap()], arguments].concat(), "");
        let [module, said] = [done.stdout, done.stderr].map(|text| String::from_utf8(text).unwrap());
        Outcome { succeeded: done.status.success(), module, said }
    }
}

#[test]
fn an_excluded_group_does_not_come_back_shorter() {
    let project = Project::with(PACKET, VERSION_1);
    let outcome = project.outline(&[]);
    has_in_order(&outcome.said, &["note: following ", "irx.toml: 1 excluded group", "nothing was outlined"]);
    assert_eq!(outcome.module, PACKET);
    assert!(project.outline(&["--no-choices"]).module.contains("@outlined_ir_func_"));
}

#[test]
fn the_file_is_read_as_people_save_it() {
    let saved = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    assert_eq!(Project::with(PACKET, saved).outline(&[]).module, PACKET);
}

#[test]
fn a_choice_outlasts_new_names_but_not_another_constant() {
    let renamed = PACKET.replace("@put_size", "@put_length").replace("%shr", "%part");
    assert_eq!(Project::with(&renamed, VERSION_1).outline(&[]).module, renamed);
    let other = PACKET.replace(", 24,", ", 23,");
    assert!(other != PACKET && Project::with(&other, VERSION_1).outline(&[]).module.contains("@outlined_ir_func_"));
}

#[test]
fn a_mistake_stops_the_command_with_its_place() {
    for (choices, place, message) in [
        ("[exclude]\n", "irx.toml:1:1", "must start with `version = 1`"),
        ("version = 2\nnew = true\n", "irx.toml:1:11", "reads only version 1"),
        ("version = 1\n[exclude]\nfunction = [\"f\"]\n", "irx.toml:3:1", "unknown field `function`"),
        ("version = 1\nbuild = \"make\"\n", "irx.toml:2:1", "unknown field `build`"),
        (&VERSION_1.replace("content = \"", "content = \"x"), "irx.toml:6:11", "16 hexadecimal digits"),
        (&VERSION_1.replace("\"exclude\"", "\"skip\""), "irx.toml:4:10", "expected `force` or `exclude`"),
    ] {
        let outcome = Project::with(PACKET, choices).outline(&[]);
        assert!(!outcome.succeeded && outcome.module.is_empty());
        has_in_order(&outcome.said, &[place, message]);
    }
}

#[test]
fn no_result_replaces_the_file() {
    let project = Project::with(PACKET, VERSION_1);
    let file = project.root.path().join("irx.toml");
    assert!(!project.outline(&["--report", file.to_str().unwrap()]).succeeded);
    assert_eq!(fs::read_to_string(file).unwrap(), VERSION_1);
}

#[test]
fn a_function_a_file_or_a_section_gives_up_no_code_under_either_policy() {
    let module = PACKET.replace(") local_unnamed_addr #0 !dbg", ") local_unnamed_addr #0 section \".ram.text\" !dbg");
    for policy in ["--policy=size", "--policy=llvm"] {
        for list in ["functions = [\"put_t*\"]", "files = [\"packet.c\"]", "sections = [\".ram*\"]"] {
            assert_eq!(
                Project::with(&module, format!("version = 1\n[exclude]\n{list}")).outline(&[policy]).module,
                module
            );
        }
        let project = Project::with(&module, "version = 1\nexclude.files = [\"acket.c\"]");
        assert!(project.outline(&[policy]).module.contains("@outlined_ir_func_"));
        assert_eq!(project.outline(&[policy, "--exclude-function", "put_size"]).module, module);
    }
}

#[test]
fn an_exclusion_covers_inlined_copies_and_all_instances() {
    let folder = tempfile::tempdir().unwrap();
    let Some(module) = compiled(folder.path(), "repeats.cpp", REPEATS, &["-O2", "-g"]) else { return };
    let project = Project::with(&fs::read_to_string(module).unwrap(), "version = 1");
    let functions = |more: &[&str]| {
        project.outline(&[&["--linkonce-odr"], more].concat()).module.matches("define internal").count()
    };
    assert_eq!(functions(&[]), 3);
    assert_eq!(functions(&["--exclude-function", "header"]), 2);
    assert_eq!(functions(&["--exclude-function", "header", "--exclude-function", "wire::send"]), 1);
}

#[test]
fn code_of_an_unknown_file_stays_if_any_file_is_excluded() {
    let demo = include_str!("../examples/demo.ll");
    let named = |name: &str| {
        let rest = String::from_iter(demo.split_inclusive('\n').filter(|line| !line.starts_with("source_filename")));
        format!("source_filename = \"{name}\"\n{rest}")
    };
    let choices = "version = 1\nexclude.files = [\"startup.c\"]";
    for name in ["ld-temp.o", "llvm-link", "app.1f3c-cgu.0"] {
        let outcome = Project::with(&named(name), choices).outline(&["--no-cost"]);
        assert_eq!(outcome.module, named(name));
        has_in_order(&outcome.said, &["may be from an excluded file", "-gline-tables-only"]);
    }
    assert!(Project::with(&named("main.c"), choices).outline(&["--no-cost"]).module.contains("@outlined_ir_func_"));
}

#[test]
fn a_choice_that_no_longer_applies_is_reported() {
    let warning = "this module lacks 1 group that you have forced or excluded";
    assert!(Project::with(&PACKET.replace(", 24,", ", 23,"), VERSION_1).outline(&[]).said.contains(warning));
    for choices in [VERSION_1, &VERSION_1.replace("\"exclude\"", "\"force\"")] {
        assert!(!Project::with(PACKET, choices).outline(&[]).said.contains("warning"));
    }
}

#[test]
fn a_line_break_in_a_name_is_kept_in_a_file_with_crlf() {
    use irx_tui::internals::outline::{Exclusion, ExclusionKind};
    let project = Project::with(PACKET, "version = 1\r\n");
    let file = irx_tui::internals::toolchain::ChoicesFile { path: project.root.path().join("irx.toml") };
    let exclusion = Exclusion { kind: ExclusionKind::Section, pattern: "a\n\"b\"".into() };
    file.toggle_exclusion(&exclusion).unwrap();
    assert_eq!(file.read().unwrap().exclusions, [exclusion]);
}

#[test]
fn a_choice_that_is_turned_round_keeps_its_comments() {
    use irx_tui::internals::outline::{Choice, GroupChoice};
    let commented = |choice| VERSION_1.replace("choice = \"exclude\"", &format!("# why\nchoice = \"{choice}\" # so"));
    let project = Project::with(PACKET, commented("exclude"));
    let file = irx_tui::internals::toolchain::ChoicesFile { path: project.root.path().join("irx.toml") };
    let forced = GroupChoice { choice: Choice::Force, ..file.read().unwrap().groups.remove(0) };
    file.toggle_group(&forced, "").unwrap();
    assert_eq!(fs::read_to_string(&file.path).unwrap(), commented("force"));
}
