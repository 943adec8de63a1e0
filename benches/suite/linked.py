"""Programs built with and without `irx-tui link` or `irx-tui cargo`: their bytes, the instructions that they run, and the time to build."""
import os
import shutil
import statistics
import sys
from typing import NamedTuple

from . import tables
from .processes import folder, run, seconds
from .targets import X86_64


class Result(NamedTuple):
    plain_bytes: int
    saved: float
    more_instructions: float
    times_as_long: float


def loaded_bytes(binary):
    """Code, unwind tables and data: what is loaded or flashed."""
    text, data, *_ = run("llvm-size-22", binary).splitlines()[1].split()
    return int(text) + int(data)


def compare(target, plain, ours, times_as_long):
    before, after = target.execute(plain), target.execute(ours)
    if not before.output or before.output != after.output:
        sys.exit(f"{ours} does not print what {plain} prints")
    size = loaded_bytes(plain)
    return Result(size, 1 - loaded_bytes(ours) / size, after.instructions / before.instructions - 1, times_as_long)


def with_clang(irx, options, program, target, level):
    work = folder("linked", f"{program.name}-{target.name}-O{level}")
    link = ["clang-22", f"-O{level}", "-flto", "-Wl,-mllvm,-enable-merge-functions", *target.compile,
            *program.bitcode(target, [f"-O{level}"]), *target.link()]

    def size(command):
        run(*command, "-o", work / "plain")
        return loaded_bytes(work / "plain")

    # Where a target has a machine outliner, it runs at -Oz. The exception is x86-64, where it may help or harm.
    if target is X86_64 and level == "z":
        link = min(link, [*link, "-Wl,-mllvm,-enable-machine-outliner"], key=size)
    plain = seconds(*link, "-o", work / "plain")
    ours = seconds(irx, "link", "--no-choices", *options, "--", *link, "-o", work / "ours")
    return compare(target, work / "plain", work / "ours", ours / plain)


def with_cargo(irx, options, program, level):
    package = program.package(level)
    environment = os.environ | {"RUSTFLAGS": "-Clink-arg=-Wl,--icf=all", "CARGO_TARGET_DIR": str(package / "target")}

    def clean_build(name, *cargo):
        shutil.rmtree(package / "target", ignore_errors=True)
        taken = seconds(*cargo, "build", "--release", cwd=package, env=environment)
        shutil.copy(package / "target/release/program", package / name)
        return taken

    plain, ours = clean_build("plain", "cargo"), clean_build("ours", irx, "cargo", "--no-choices", *options)
    return compare(X86_64, package / "plain", package / "ours", ours / plain)


def report(irx, options, programs, targets, level):
    """Prints a row for each program as it is measured, and then the medians."""
    libraries = [program for program in programs if not program.is_rust]
    builds = [(target.title, libraries, lambda it, target=target: with_clang(irx, options, it, target, level)) for target in targets]
    if X86_64 in targets:
        builds.append(("Rust on x86-64", [it for it in programs if it.is_rust], lambda it: with_cargo(irx, options, it, level)))
    results = {}
    tables.heading("Target and program", "Plain", "Saved", "Instructions", "Time to build")
    for title, chosen, measure in builds:
        for program in chosen:
            result = measure(program)
            results.setdefault(title, []).append(result)
            tables.row(f"{title}: {program.name}", f"{result.plain_bytes / 1000:.0f} kB", f"{result.saved:.1%}",
                       f"{result.more_instructions:+.1%}", f"{result.times_as_long:.1f}×")
    tables.heading(f"At `-O{level}`", "Saved: median", "Range", "Instructions: median", "Worst", "Time to build: median")
    for title, measured in results.items():
        _, saved, slower, longer = zip(*measured)
        tables.row(title, f"{statistics.median(saved):.1%}", f"{min(saved):.1%} to {max(saved):.1%}",
                   f"{statistics.median(slower):+.1%}", f"{max(slower):+.1%}", f"{statistics.median(longer):.1f}×")
