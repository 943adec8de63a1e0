"""The time and memory of each command, as a whole process, beside the tool of LLVM that does the same."""
import statistics
from collections import defaultdict

from . import tables
from .processes import folder, run, usage

EQUIVALENT_OR_UNKNOWN, SAME_OR_DIFFERENT = (0, 3), (0, 1)


def race(irx, module):
    """For each command, our usage and that of LLVM's tool, if it has one."""
    result, outlined, scratch = folder() / "result.ll", folder() / "outlined.ll", folder() / "scratch"
    ours = lambda *words, **options: usage(irx, *words, runs=5, **options)
    llvm = lambda tool, *words, **options: usage(f"{tool}-22", *words, runs=1, **options)
    rewrite = lambda name: llvm("opt", "-S", "-disable-verify", f"-passes={name}", module, "-o", result)
    parse = lambda path: llvm("opt", "-passes=verify", "-disable-output", path)
    return {
        "outline": (ours("outline", "--no-choices", module, "-o", outlined), rewrite("iroutliner")),
        "check": (ours("check", module), parse(module)),
        "similar": (ours("similar", "--policy", "llvm", "--format", "json", module), llvm("llvm-sim", module, "-o", scratch)),
        "split": (ours("split", module, "-o", result), rewrite("hotcoldsplit")),
        "diff": (ours("diff", module, outlined, statuses=SAME_OR_DIFFERENT), llvm("llvm-diff", module, outlined, statuses=SAME_OR_DIFFERENT)),
        "validate": (ours("validate", module, outlined, statuses=EQUIVALENT_OR_UNKNOWN), None),
        "merge": (ours("merge", "--no-choices", module, "-o", result), None),
        "roll": (ours("roll", "--no-choices", module, "-o", result), None),
    }


def report(irx, modules):
    races = {module: race(irx, module) for module in modules}
    commands = list(races[modules[0]])
    tables.heading("Module", "MB", *(f"`{command}`" for command in commands), "Memory of `outline`")
    ratios = defaultdict(list)
    for module, results in races.items():
        for command, (ours, llvm) in results.items():
            ratios[command] += [llvm.seconds / ours.seconds] if llvm else []
        cells = [tables.milliseconds(ours.seconds) + (f" ({llvm.seconds / ours.seconds:.0f}×)" if llvm else "") for ours, llvm in results.values()]
        ours, llvm = results["outline"]
        ratios["memory"].append(llvm.megabytes / ours.megabytes)
        tables.row(module.stem, f"{module.stat().st_size / 1e6:.1f}", *cells, f"{ours.megabytes:.0f} MB ({ratios['memory'][-1]:.1f}×)")
    tables.row("**Geometric mean**", "", *(f"**{statistics.geometric_mean(it):.1f}×**" if it else "" for it in ratios.values()))


def report_log(irx, lua):
    """`passes` on all that clang prints around each pass for Lua's parser."""
    log, root = folder() / "passes.log", lua.root()
    if not log.exists():
        log.write_text(run(*lua.compiler(root), "-O2", root / "lparser.c", "-o", "/dev/null", "-mllvm", "-print-before-all", "-mllvm", "-print-after-all"))
    tables.heading(f"{log.stat().st_size / 1e6:.0f} MB of dumps", "Time", "Memory")
    for words in [], ["-f", "statement"], ["-f", "luaY_parser"]:
        used = usage(irx, "passes", log, *words, runs=5)
        tables.row(f"`{' '.join(['passes', *words])}`", tables.milliseconds(used.seconds), f"{used.megabytes:.0f} MB")
