//! All that a link may be given.

use crate::Project;

#[test]
fn sources_are_compiled_and_linked_in_one_command() {
    let Some(project) = Project::new() else { return };
    project.link_both("-flto main.c library.c state.c");
}

#[test]
fn archives_of_each_kind_hold_bitcode_of_each_kind_beside_native_objects() {
    for (lto, archiving, library) in [
        ("-flto", "rcs", "\"$PWD/libmix.a\""),
        ("-flto=thin", "rcs", "-L. -lmix"),
        ("-flto=thin", "rcsT", "-Wl,--whole-archive libmix.a -Wl,--no-whole-archive -Wl,--thinlto-cache-dir=cache"),
        ("-flto -ffat-lto-objects", "rcs", "libmix.a"),
    ] {
        let Some(project) = Project::new() else { return };
        project.run(&format!(
            "$CC {lto} -c main.c library.c; $CC -c state.c; llvm-ar-22 {archiving} libmix.a library.o state.o"
        ));
        project.link_both(&format!("{lto} main.o {library}"));
        assert_eq!(project.run("find . -name '*.bc'").printed, "");
    }
}

#[test]
fn response_files_and_shared_libraries_are_followed() {
    let Some(project) = Project::new() else { return };
    project.run("$CC -flto -fPIC -c main.c library.c; mv library.o 'a b.o'; $CC -shared -fPIC state.c -o libstate.so");
    project.write("outer", "main.o\r\n-Wl,@inner\r\n");
    project.write("inner", "\u{feff}\"a b.o\"\r\n-L. -lstate -rpath .\r\n");
    project.link_both("-flto @outer");
}

#[test]
fn a_shared_library_keeps_its_exports() {
    let Some(project) = Project::new() else { return };
    project.run(
        "irx link -- $CC -flto -shared -fPIC library.c state.c -o libmix.so; $CC main.c -L. -lmix -Wl,-rpath,. -o app",
    );
    assert!(project.is_outlined("libmix.so"));
    assert_eq!(project.run("./app").printed, project.run("$CC main.c library.c state.c -o plain; ./plain").printed);
}

#[test]
fn a_member_that_only_dead_code_needs_still_runs_its_constructor() {
    let Some(project) = Project::new() else { return };
    project.write("plugin.c", "int puts(const char *); void anchor(void) {}\n__attribute__((constructor)) void hello(void) { puts(\"hello\"); }");
    project.write("dead.c", "void anchor(void); void unused(void) { anchor(); }");
    project.run("$CC -c plugin.c; llvm-ar-22 rcs libplugin.a plugin.o");
    project.link_both("-flto main.c library.c state.c dead.c libplugin.a");
    assert!(project.run("./ours").printed.starts_with("hello"));
}

#[test]
fn webassembly_and_mach_o_are_outlined_too() {
    for target in ["wasm32 --no-wasm-opt -Wl,--no-entry,--export=all", "arm64-apple-macos12 -mno-outline -Wl,-e,_all"] {
        let Some(project) = Project::new() else { return };
        project.write("dead.c", "void anchor(void); extern int table; int unused(void) { anchor(); return table; }");
        project.write("anchor.c", "void anchor(void) {}");
        project.write("table.c", "int table = 1;");
        let done = project.run(&format!(
            "CC=\"$CC -nostdlib --target={target}\"; $CC -c state.c anchor.c table.c
             llvm-ar-22 rcs native.a state.o anchor.o table.o; irx link -- $CC -flto library.c dead.c native.a -o app"
        ));
        assert!(project.is_outlined("app"), "{target}: {}", done.said);
    }
}

#[test]
fn commands_that_do_not_link_pass_through() {
    let Some(project) = Project::new() else { return };
    let done = project.run(
        "irx link -- $CC -flto -c library.c; irx link -- $CC -flto -r library.o -o part.o; irx link -- $CC --version",
    );
    assert!(project.has("library.o") && !project.is_outlined("part.o") && done.printed.contains("clang version"));
    assert_eq!(done.said, "");
    let broken = project.attempt("echo 'int x = ;' | irx link -- $CC -xc -c -");
    assert!(broken.status == Some(1) && broken.said.contains("expected expression"), "{}", broken.said);
}
