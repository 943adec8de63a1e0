"""How programs are built for each target, and how they are run with their instructions counted."""
import functools
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, NamedTuple

from .processes import BENCHES, folder, run

LLD = ["-fuse-ld=lld", "-Wl,--gc-sections,--icf=all"]


class Run(NamedTuple):
    output: str
    instructions: int


@dataclass(frozen=True)
class Target:
    name: str
    title: str
    compile: list
    link: Callable[[], list]
    execute: Callable[[Path], Run]


@functools.cache
def counting_plugin():
    run("clang-22", "-shared", "-fPIC", "-O2", BENCHES / "suite/count.c", "-o", folder() / "count.so")
    return folder() / "count.so"


def under_qemu(emulator, *options):
    def execute(binary):
        with tempfile.NamedTemporaryFile("r") as log:
            output = run(emulator, "-plugin", counting_plugin(), "-d", "plugin", "-D", log.name, *options, binary)
            return Run(output, int(log.read()))

    return execute


def under_wasmtime(binary):
    """Wasmtime burns one unit of fuel for each instruction but those that only structure the code."""
    import wasmtime

    settings, system, fuel = wasmtime.Config(), wasmtime.WasiConfig(), 1 << 60
    settings.consume_fuel = True
    store = wasmtime.Store(wasmtime.Engine(settings))
    linker = wasmtime.Linker(store.engine)
    with tempfile.NamedTemporaryFile("r") as output:
        system.stdout_file = output.name
        store.set_wasi(system)
        store.set_fuel(fuel)
        linker.define_wasi()
        linker.instantiate(store, wasmtime.Module.from_file(store.engine, binary)).exports(store)["_start"](store)
        return Run(output.read(), fuel - store.get_fuel())


def bare_metal(name, title, flags, *, triple, multilib, flash, ram, machine):
    """A board with picolibc, which prints through semihosting."""
    picolibc = Path("/usr/lib/picolibc", triple)
    libraries = picolibc / "lib" / multilib

    def link():
        # lld lacks ALIGN_WITH_INPUT, and never moves the location counter back.
        script = folder() / f"{name}.ld"
        for_gnu_ld = (picolibc / "lib/picolibc.ld").read_text()
        script.write_text(for_gnu_ld.replace("ALIGN_WITH_INPUT", "ALIGN(8)").replace(". = ADDR(.tbss);", ""))
        memory = f"__flash={flash} __flash_size=4M __ram={ram} __ram_size=16M __stack_size=1M".split()
        libgcc = max(Path("/usr/lib/gcc", triple).glob(f"*/{multilib}/libgcc.a"))
        return [*LLD, "-nostdlib", *(f"-Wl,--defsym={symbol}" for symbol in memory), f"-Wl,-T,{script}",
                libraries / "crt0-semihost.o", f"-L{libraries}", "-lc", "-lsemihost", libgcc]

    emulator = under_qemu(*machine.split(), "-display", "none", "-semihosting", "-kernel")
    return Target(name, title, [*flags.split(), "-isystem", picolibc / "include", "-D_DEFAULT_SOURCE"], link, emulator)


def cortex_m(name, title, architecture, multilib):
    return bare_metal(name, title, f"--target={architecture}-none-eabi -fshort-enums", triple="arm-none-eabi",
                      multilib=f"thumb/{multilib}/nofp", flash="0", ram="0x21000000", machine="qemu-system-arm -M mps2-an385")


X86_64 = Target("x86-64", "x86-64", [], lambda: [*LLD, "-lm"], under_qemu("qemu-x86_64"))
TARGETS = {target.name: target for target in [
    X86_64,
    Target("aarch64", "AArch64", ["--target=aarch64-linux-gnu"], lambda: [*LLD, "-lm"],
           under_qemu("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu")),
    cortex_m("cortex-m3", "Cortex-M3", "thumbv7m", "v7-m"),
    cortex_m("cortex-m0", "Cortex-M0", "thumbv6m", "v6-m"),
    bare_metal("riscv32", "RISC-V, `rv32imac`", "--target=riscv32-unknown-elf -march=rv32imac -mabi=ilp32", triple="riscv64-unknown-elf",
               multilib="rv32imac/ilp32", flash="0x80000000", ram="0x80400000", machine="qemu-system-riscv32 -M virt -bios none"),
    Target("wasm", "WebAssembly", ["--target=wasm32-wasi", "-D_WASI_EMULATED_PROCESS_CLOCKS"],
           lambda: ["--no-wasm-opt", "-Wl,-z,stack-size=1048576"], under_wasmtime),
]}
