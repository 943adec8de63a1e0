//! What only the linked binary can show: where code lies, and how large frames are.

use crate::Project;

#[test]
fn a_function_in_ram_does_not_come_to_call_into_flash() {
    let Some(project) = Project::new() else { return };
    project.write(
        "board.ld",
        "MEMORY { FLASH : ORIGIN = 0x08000000, LENGTH = 64K\n RAM : ORIGIN = 0x20000000, LENGTH = 16K }
         SECTIONS { .ram : { *(.text.mix3) *(.data*) } >RAM AT>FLASH\n .text : { *(.text*) } >FLASH }",
    );
    let link =
        "$CC --target=thumbv7m-none-eabi -mno-outline -nostdlib -flto library.c state.c -Wl,-T,board.ld,-e,all -o app";
    let said = project.run(&format!("irx link -- {link}")).said;
    let code = |section: &str| project.run(&format!("llvm-objdump-22 -d -j {section} app")).printed;
    assert!(code(".text").contains("outlined_ir_func_"), "{said}");
    assert!(code(".ram").contains("<mix3>:") && !code(".ram").contains("outlined_ir_func_"), "{}", code(".ram"));
}

#[test]
fn a_function_whose_frame_would_swell_stays_whole() {
    let Some(project) = Project::new() else { return };
    // A leaf keeps its locals under the stack pointer. With a call in it, they would count as its frame.
    let leaf = "__attribute__((noinline)) unsigned leaf(unsigned n) { volatile unsigned local[28]; local[n & 15] = n;
        __asm__ volatile(\"\" :: \"i\"(0)); BODY __asm__ volatile(\"\" :: \"i\"(9)); return local[1]; }";
    let body = crate::LIBRARY.lines().skip(2).take(3).collect::<String>().replace('\\', "");
    let library = crate::LIBRARY
        .replace("mix1(n)", "mix1(leaf(n + 0))")
        .replace("unsigned all", &(leaf.replace("BODY", &body) + " unsigned all"));
    project.write("library.c", &library);
    project.run("irx link --report r.json -- $CC -flto main.c library.c state.c -o app");
    let report = &serde_json::from_str::<serde_json::Value>(&project.read("r.json")).unwrap()["binaries"][0];
    assert!(report["spared"] == 1 && report["regions"] == 8, "{report}");
    assert!(report["stack"]["after"].as_u64() <= report["stack"]["before"].as_u64().map(|it| it + 64), "{report}");
}
