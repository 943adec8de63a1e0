//! Any bytes as `irx.toml` give choices or a plain message. The outliner follows the choices without a panic, and an edit
//! changes the one choice that it is about and keeps the comments.

#![no_main]

mod mutate;

use std::fs;

use irx_tui::internals::outline::{Choice, Choices, Exclusion, ExclusionKind, GroupChoice, GroupKey, MemberKey};
use irx_tui::internals::toolchain::ChoicesFile;
use irx_tui::outline::{Options, Policy, Progress, Survey};
use irx_tui::syntax::Document;
use irx_tui::trace::Trace;

const MODULE: &[u8] = include_bytes!("../../examples/packet.ll");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let file = ChoicesFile { path: folder.path().join("irx.toml") };
    fs::write(&file.path, bytes).unwrap();
    let choices = match file.read() {
        Ok(choices) => choices,
        Err(mistake) => return assert!(!format!("{mistake:#}").contains('\x1b')),
    };
    // The length picks among the cases, so that the whole input stays TOML.
    let seed = bytes.len();
    if seed % 4 == 0 {
        outline(choices.clone(), [Policy::Size, Policy::Llvm][seed / 4 % 2]);
    }
    let choices = toggle_exclusion(&file, choices, seed);
    toggle_group(&file, choices, seed);
});

fn outline(choices: Choices, policy: Policy) {
    let options = Options { choices, policy, ..Options::default() };
    let survey = Survey::new(&Document::open(MODULE.to_vec()), &options, &Progress::default()).unwrap();
    survey.outline(&mut Trace::off()).unwrap();
}

fn toggle_exclusion(file: &ChoicesFile, old: Choices, seed: usize) -> Choices {
    let kind = [ExclusionKind::Function, ExclusionKind::File, ExclusionKind::Section][seed % 3];
    let fresh = Exclusion { kind, pattern: "a \"new\"\n'one'\\".into() };
    let toggled = old.exclusions.get(seed % 5).unwrap_or(&fresh);
    let new = edit(file, old.exclusions.contains(toggled), || file.toggle_exclusion(toggled).unwrap());
    assert_ne!(new.exclusions.contains(toggled), old.exclusions.contains(toggled));
    assert!(new.exclusions.iter().filter(|it| *it != toggled).eq(old.exclusions.iter().filter(|it| *it != toggled)));
    assert_eq!(new.groups, old.groups);
    new
}

fn toggle_group(file: &ChoicesFile, mut expected: Choices, seed: usize) {
    let choice = [Choice::Force, Choice::Exclude][seed / 2 % 2];
    let member = Some(MemberKey { function: "a \"new\"\n'one'\\".into(), nth: 2 });
    let fresh = GroupChoice { group: GroupKey { instructions: 3, content: u64::MAX }, member, choice };
    let toggled = GroupChoice { choice, ..expected.groups.get(seed % 3).unwrap_or(&fresh).clone() };
    let is_removal = expected.get(toggled.group, toggled.member.as_ref()) == Some(choice);
    let new = edit(file, is_removal, || file.toggle_group(&toggled, "a\nb").unwrap());
    expected.toggle(toggled.group, toggled.member.clone(), choice);
    for GroupChoice { group, member, .. } in expected.groups.iter().chain(&new.groups) {
        assert_eq!(new.get(*group, member.as_ref()), expected.get(*group, member.as_ref()));
    }
    assert_eq!(new.exclusions, expected.exclusions);
}

/// What `change` gives, which must be what the file then holds. Only a removal may take comments with it.
fn edit(file: &ChoicesFile, is_removal: bool, change: impl FnOnce() -> Choices) -> Choices {
    let comment_marks = || fs::read_to_string(&file.path).unwrap().matches('#').count();
    let marks_before = comment_marks();
    let new = change();
    assert_eq!(file.read().unwrap(), new);
    assert!(is_removal || comment_marks() >= marks_before, "a comment is lost");
    new
}
