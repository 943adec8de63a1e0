//! However large the function or the module, the explorer opens it.

use std::fmt::Write;

use crate::driver::Driver;

#[test]
fn a_long_chain_of_blocks_is_navigable() {
    let mut module = "define void @chain() {\n".to_owned();
    (0..100_000).for_each(|index| writeln!(module, "b{index}:\n  br label %b{}", index + 1).unwrap());
    Driver::open(module + "b100000:\n  ret void\n}\n")
        .keys("G")
        .is_at("b100000:")
        .keys("k ")
        .shows("1 block · eligible")
        .keys("o")
        .shows("overview");
}

#[test]
fn a_wide_switch_a_long_line_and_many_functions_open() {
    let cases: String = (0..70_000).map(|case| format!("i32 {case}, label %c{}\n", case % 7_000)).collect();
    let targets: String = (0..7_000).map(|case| format!("c{case}:\n  ret void\n")).collect();
    let mut module =
        format!("define void @wide(i32 %n) {{\nentry:\n  switch i32 %n, label %c0 [\n{cases}]\n{targets}}}\n");
    writeln!(
        module,
        "define void @long() {{\n  call void asm \"{}\", \"\"()\n  ret void\n}}",
        "nop;".repeat(2_500_000)
    )
    .unwrap();
    (0..100_000).for_each(|index| writeln!(module, "define void @f{index}() {{\n  ret void\n}}").unwrap());
    let mut explorer = Driver::open(module);
    explorer.keys("<tab>G{").is_at("c6999:").keys(":function long<enter>").shows("nop;").keys("e").shows("too long");
    explorer.keys("ff99999<enter>").is_at("f99999");
}
