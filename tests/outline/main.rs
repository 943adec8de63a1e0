//! The outliner, as a library and from the command line.

mod abi;
mod addresses;
mod cases;
mod command;
#[path = "../common/mod.rs"]
mod common;
mod debugging;
mod fates;
mod hotness;
mod legality;
mod names;
mod native;
mod phis;
mod random;
mod size;
mod stack;
mod targets;

use irx_tui::outline::{Costs, Options, Policy, Progress, Survey};
use irx_tui::syntax::Document;
use irx_tui::trace::Trace;

const POLICIES: [Policy; 2] = [Policy::Size, Policy::Llvm];

fn survey_with(text: &str, options: &Options) -> Survey {
    Survey::new(&Document::open(text.into()), options, &Progress::default()).unwrap()
}

/// The survey without the cost model.
fn survey(text: &str, policy: Policy) -> Survey {
    survey_with(text, &Options { policy, costs: Costs::Ignored, ..Options::default() })
}

/// The module with all outlined that can be. The checker has agreed.
#[track_caller]
fn outlined(text: &str, policy: Policy) -> String {
    let result = survey(text, policy).outline(&mut Trace::off()).unwrap_or_else(|wrong| panic!("{wrong}\n{text}"));
    numbered(&result)
}

/// The text of a result, with its shared functions numbered from 0 whatever the policy has called them.
fn numbered(result: &Document) -> String {
    let names = result.definitions().filter(|&global| result.is_added(global)).map(|global| result.name(global));
    let rename = |text: String, (number, name)| {
        text.replace(&format!("@{}(", result.pool.stem(name)), &format!("@outlined_ir_func_{number}("))
    };
    names.enumerate().fold(String::from_utf8(result.to_bytes()).unwrap(), rename)
}

/// The definition of `@name`.
#[track_caller]
fn function<'a>(module: &'a str, name: &str) -> &'a str {
    let is_named = |text: &&str| text.lines().next().is_some_and(|line| line.contains(&format!("@{name}(")));
    let rest = module.split("define ").skip(1).find(is_named).unwrap_or_else(|| panic!("no @{name} in\n{module}"));
    &rest[..rest.find("\n}").unwrap()]
}

/// All shared functions.
fn shared(module: &str) -> String {
    let count = module.lines().filter(|line| line.starts_with("define") && line.contains("@outlined_ir_func_")).count();
    (0..count).map(|number| function(module, &format!("outlined_ir_func_{number}"))).collect()
}

/// The shared functions of the module with all outlined that can be. There must be one.
#[track_caller]
fn shared_code(text: &str, policy: Policy) -> String {
    let code = shared(&outlined(text, policy));
    assert!(!code.is_empty(), "the {policy} policy outlined nothing of\n{text}");
    code
}

/// Where LLVM is installed: it verifies each result, and runs it as it runs the input, also after optimizing it.
#[track_caller]
fn assert_same_behaviour(input: &str, results: &[String]) {
    let (Some(opt), Some(lli)) = (common::llvm("opt-22"), common::llvm("lli-22")) else { return };
    let is_runnable = !input.contains("target triple") || cfg!(all(target_arch = "x86_64", target_os = "linux"));
    let run = |text: &str| {
        let done = is_runnable.then(|| lli.run(&[], text))?;
        // Two programs that crash, or that `lli` cannot start, would agree too.
        assert!(done.status.code().is_some() && done.stderr.is_empty(), "{done:?}\n{text}");
        Some((done.status.code(), done.stdout))
    };
    let expected = run(input);
    for result in results {
        for passes in ["-passes=verify", "-O2"] {
            assert_eq!(run(&opt.output(&["-S", passes], result)), expected, "after {passes}:\n{result}");
        }
    }
}
