//! Function merging and loop rolling inside a build.

use crate::Project;

/// Two functions that are alike, with a gap in the middle and an exit from each step.
const ALIKE: &str = r#"int printf(const char *, ...);
    #define APART __attribute__((noinline))
    #define ALL(name, extra) APART int name(int n) { \
      int a = printf("%d %d\n", n, n * 3), b = printf("%x %x\n", a, n), c = printf("%o %d %d\n", a, b, n); \
      int d = printf("%d\n", a * b + c), e = printf("%u %u\n", d, c), f = printf("%u %x\n", e, a); extra; \
      return printf("%d %d %d %d %d %d\n", a, b, c, d, e, f); }
    ALL(near, printf("near")) ALL(far, a = printf("%x", n))
    int main(int count, char **words) { return near(count) + far(count) > 99; }"#;

fn merged_pairs(project: &Project) -> serde_json::Value {
    serde_json::from_str::<serde_json::Value>(&project.read("r.json")).unwrap()["binaries"][0]["merged"].take()
}

#[test]
fn similar_functions_become_one_and_the_originals_go() {
    let Some(project) = Project::new() else { return };
    project.write("alike.c", ALIKE);
    let done = project.run("$CC -flto alike.c -o plain; irx link --report r.json -- $CC -flto alike.c -o ours");
    assert_eq!(merged_pairs(&project), 1, "{}", done.said);
    assert_eq!(project.run("./ours").printed, project.run("./plain").printed);
    let symbols = project.run("llvm-nm-22 ours").printed;
    assert!(symbols.contains("merged_ir_func_") && !symbols.contains(" near\n"), "{symbols}");
}

#[test]
fn an_excluded_function_is_not_merged() {
    let Some(project) = Project::new() else { return };
    project.write("alike.c", ALIKE);
    project.run("irx link --exclude-function far -- $CC -flto alike.c -o ours");
    assert!(!project.read("ours").contains("merged_ir_func_"));
}

#[test]
fn a_function_in_ram_is_not_merged_with_one_in_flash() {
    let Some(project) = Project::new() else { return };
    project.write("alike.c", ALIKE);
    project.write("printf.c", "int printf(const char *format, ...) { return *format; }");
    project.run("$CC -c printf.c");
    let link = |ram: &str| {
        project.write(
            "board.ld",
            &format!("SECTIONS {{ .ram 0x20000000 : {{ *({ram}) }}\n .text 0x20100000 : {{ *(.text*) }} }}"),
        );
        project.run("irx link -- $CC -static -nostdlib -flto alike.c printf.o -Wl,-T,board.ld,-e,main -o app");
        project.read("app").contains("merged_ir_func_")
    };
    assert!(link(".nothing"));
    assert!(!link(".text.near"));
}

#[test]
fn unrolled_code_is_rolled() {
    let Some(project) = Project::new() else { return };
    let calls = String::from_iter((0..40).map(|n| format!("sum += printf(\"%d \", sum + {});", 1000 + 3 * n)));
    project.write("run.c", &format!("int printf(const char *, ...); int main(int sum, char **words) {{ {calls} }}"));
    let said = project.run("$CC -flto run.c -o plain; irx link -- $CC -flto run.c -o ours").said;
    assert!(said.contains("rolled 1 loop"), "{said}");
    assert_eq!(project.run("./ours").printed, project.run("./plain").printed);
}
