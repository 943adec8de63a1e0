"""Whole programs as single modules of textual IR."""
import os
import shutil

from .processes import folder, run
from .targets import X86_64

OPTIONS = {"Oz": ["-Oz"], "O2-g": ["-O2", "-g"]}
# From 1 MB to 50 MB of text.
TIMED = [("libyaml", "Oz"), ("pcre2", "Oz"), ("imgui", "Oz"), ("zstd", "Oz"), ("clap", "Oz"), ("imgui", "O2-g"), ("sqlite", "O2-g")]


def module(program, level="Oz", target=X86_64):
    path = folder("modules", target.name) / f"{program.name}-{level}.ll"
    if path.exists():
        return path
    if program.is_rust:
        package = program.package("z")
        run("cargo", "rustc", "--release", "--", "--emit=llvm-ir", cwd=package, env=os.environ | {"CARGO_TARGET_DIR": "ir"})
        shutil.move(next(package.glob("ir/release/deps/program-*.ll")), path)
    else:
        run("llvm-link-22", "-S", *program.bitcode(target, OPTIONS[level]), "-o", path)
    return path
