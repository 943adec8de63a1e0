//! What a link leaves behind, and what it says.

use crate::Project;
use crate::common::has_in_order;

const SOURCES: &str = "main.c library.c state.c";

#[test]
fn a_build_without_lto_or_lld_is_told_what_to_add() {
    let Some(project) = Project::new() else { return };
    let said = project.run(&format!("irx link -- $CC {SOURCES} -o app; ./app")).said;
    has_in_order(&said, &["app: stays at ", " bytes", "add -flto"]);
    let said = project.run(&format!("irx link -- $CC -fuse-ld=bfd {SOURCES} -o app; ./app")).said;
    has_in_order(&said, &["app: stays at ", "-fuse-ld=lld"]);
}

#[test]
fn a_failed_link_names_the_users_files_and_leaves_no_binary() {
    let Some(project) = Project::new() else { return };
    project.write("app", "an earlier binary");
    let done = project.attempt(
        "$CC -flto -c main.c library.c; cp library.o twin.o; irx link -- $CC -flto main.o library.o twin.o -o app",
    );
    has_in_order(&done.said, &["duplicate symbol", "library.o", "twin.o"]);
    assert!(done.status == Some(1) && !project.has("app"));
}

#[test]
fn a_binary_that_would_not_shrink_is_the_plain_one() {
    let Some(project) = Project::new() else { return };
    // The padding of a new function takes more than sharing saves.
    let link = format!("$CC -flto {SOURCES} -Wl,-mllvm,-align-all-functions=10");
    let said = project.run(&format!("{link} -o plain; irx link -- {link} -o ours; cmp plain ours")).said;
    has_in_order(&said, &["ours: stays at", "no smaller"]);
}

#[test]
fn the_map_and_the_dependency_file_are_those_of_the_users_link() {
    let Some(project) = Project::new() else { return };
    project.run(&format!(
        "$CC -flto -c {SOURCES}; mkdir 'my lib'; llvm-ar-22 rcs 'my lib/mix.a' library.o state.o
         irx link -- $CC -flto main.o 'my lib/mix.a' -Wl,-Map=app.map,--dependency-file=app.d -o app"
    ));
    has_in_order(&project.read("app.map"), &[" app.lto.o:(.text.outlined_ir_func_"]);
    has_in_order(&project.read("app.d"), &["app: ", " main.o ", " my\\ lib/mix.a "]);
    assert!(!(project.read("app.map") + &project.read("app.d")).contains("irx-tui-"));
}

#[test]
fn the_same_link_gives_the_same_binary() {
    let Some(project) = Project::new() else { return };
    let link = "irx link -- $CC -flto -g main.o library.o state.o -o app";
    project.run(&format!("$CC -flto -g -c {SOURCES}; {link}; mv app first; {link}; cmp app first"));
    assert!(project.is_outlined("app"));
}

#[test]
fn a_report_has_totals_and_origins_and_a_budget_fails_the_build() {
    let Some(project) = Project::new() else { return };
    let link = |budget: u64| {
        project.attempt(&format!("irx link --report r.json --budget {budget} -- $CC -flto -g {SOURCES} -o app"))
    };
    let report = || serde_json::from_str::<serde_json::Value>(&project.read("r.json")).unwrap()["binaries"][0].clone();
    assert_eq!(link(1 << 20).status, Some(0));
    let [before, after, saved] = ["before", "after", "saved"].map(|field| report()[field].as_u64().unwrap());
    assert!(saved > 0 && before == after + saved && report()["regions"] == 8, "{}", report());
    assert_eq!(report()["origins"][0]["name"], "MIX");

    assert_eq!(link(after).status, Some(0));
    let over = link(after - 1);
    assert!(over.status == Some(1) && over.said.contains("1 byte over its budget"), "{}", over.said);
    assert!(!project.has("app") && report()["within_budget"] == false);
}

#[test]
fn choices_and_flags_exclude_code() {
    let Some(project) = Project::new() else { return };
    project.write("irx.toml", "version = 1\n[exclude]\nfunctions = [\"mix1\"]\n");
    let said = project.run(&format!("irx link --exclude-function mix2 -- $CC -flto {SOURCES} -o app")).said;
    assert!(said.contains("outlined 6 regions"), "{said}");
}

#[test]
fn a_build_says_which_flag_keeps_it_from_outlining() {
    let Some(project) = Project::new() else { return };
    let said = project.run(&format!("irx link -- $CC -O0 -flto {SOURCES} -o app")).said;
    assert!(said.contains("every function is `optnone`") && said.contains("stays at"), "{said}");
    let said = project.run(&format!("irx link --exclude-file other.c -- $CC -g0 -flto {SOURCES} -o app")).said;
    assert!(said.contains("compile with -gline-tables-only") && said.contains("stays at"), "{said}");
}
