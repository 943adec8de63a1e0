"""The programs of `programs/programs.toml`, and how they are compiled."""
import os
import shlex
import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path

from .processes import BENCHES, folder, run

DRIVERS = BENCHES / "programs/drivers"


@dataclass(frozen=True)
class Program:
    name: str
    crate: str = ""
    folder: str = ""
    sources: str = ""
    flags: str = ""
    dependencies: str = ""
    driver: str = ""

    @property
    def is_rust(self):
        return bool(self.dependencies)

    def root(self):
        """The library's folder. Cargo unpacks a package when it is asked about it."""
        run("cargo", "info", "--quiet", self.crate, "--registry", "crates-io", cwd=folder())
        unpacked = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"), "registry/src")
        return next(unpacked.glob(f"*/{self.crate.replace('@', '-')}*")) / self.folder

    def compiler(self, root):
        return ["clang-22", "-w", "-c", f"-I{root}", *(flag.format(folder=root) for flag in shlex.split(self.flags))]

    def bitcode(self, target, options):
        """One object for each source file and the driver, compiled for link-time optimisation. They are kept for the next run."""
        objects, root = folder("objects", f"{self.name}-{target.name}{''.join(options)}"), self.root()
        files = [path for pattern in self.sources.split() for path in sorted(root.glob(pattern))]
        files += [DRIVERS / self.driver] if self.driver else []
        results = [objects / f"{number}-{path.stem}.o" for number, path in enumerate(files)]
        for path, result in zip(files, results):
            if not result.exists() or result.stat().st_mtime < path.stat().st_mtime:
                run(*self.compiler(root), *target.compile, *options, "-flto", "-ffunction-sections", "-fdata-sections", path, "-o", result)
        return results

    def package(self, level):
        """A Cargo package with the smallest settings that rustc has at this `opt-level`."""
        package = folder("packages", f"{self.name}-{level}", "src").parent
        (package / "Cargo.toml").write_text(
            f'[workspace]\n[package]\nname = "program"\nedition = "2024"\n[dependencies]\n{self.dependencies}\n'
            f'[profile.release]\nopt-level = {level if level.isdigit() else repr(level)}\nlto = true\ncodegen-units = 1\n'
        )
        shutil.copy2(DRIVERS / self.driver, package / "src/main.rs")
        run("cargo", "fetch", cwd=package)
        return package


PROGRAMS = {name: Program(name, **keys) for name, keys in tomllib.loads((BENCHES / "programs/programs.toml").read_text()).items()}
