#!/usr/bin/env python3
"""Prints intrinsics.txt from the headers of several releases of LLVM, the newest first.

    assets/intrinsics.py /usr/include/llvm-22 /usr/include/llvm-14 ... > assets/intrinsics.txt

The newest release gives the names, and each release adds its form of them, since LLVM upgrades old forms as it reads.
Needs llvm-tblgen-22. src/facts/signatures.rs describes the format.
"""
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# No prefix stands for the intrinsics of all targets.
TARGETS = {"", "aarch64", "arm", "riscv", "wasm", "x86"}
OVERLOADS = {"Any": "any", "iAny": "anyint", "fAny": "anyfloat", "vAny": "anyvector", "pAny": "anyptr", "iPTRAny": "anyptr"}
RELATIONS = {"LLVMMatchType": "=", "LLVMVectorElementType": "element", "LLVMScalarOrSameVectorWidth": "lanes",
             "LLVMVectorSameWidth": "lanes"}
PLAIN = {"MetadataVT": "metadata", "token": "token", "isVoid": "...", "iPTR": "ptr"}
# LLVM still upgrades these forms, which are older than the headers that can be had.
OLDEST = {
    "ctlz": (("anyint",), ("=0",)),
    "cttz": (("anyint",), ("=0",)),
    "dbg.value": ((), ("metadata", "i64", "metadata", "metadata")),
    "objectsize": (("anyint",), ("anyptr", "i1")),
}


def records(headers):
    with tempfile.TemporaryDirectory() as copy:
        for file in Path(headers).glob("llvm/**/*.td"):
            target = Path(copy, file.relative_to(headers))
            target.parent.mkdir(parents=True, exist_ok=True)
            # Old releases join strings with an operator that TableGen has since lost.
            target.write_text(file.read_text().replace("##", "#"))
        command = ["llvm-tblgen-22", "--dump-json", "--no-warn-on-unused-template-args", "-I", copy]
        return json.loads(subprocess.check_output([*command, f"{copy}/llvm/IR/Intrinsics.td"]))


def release(headers):
    return re.search(r"LLVM_VERSION_MAJOR (\d+)", Path(headers, "llvm/Config/llvm-config.h").read_text())[1]


def pattern(ty, overloaded):
    """`overloaded` holds the position of each overloaded type in the signature."""
    value_type, kind = ty["VT"]["def"], (ty["!superclasses"] or [""])[-1]
    if value_type in OVERLOADS:
        return "anyfloat" if "float" in ty["!name"] else OVERLOADS[value_type]
    if re.fullmatch(r"((nx)?v\d+)?(i|f|bf|ppcf)\d+", value_type):
        return value_type
    relation = RELATIONS.get(kind)
    if not relation:
        return PLAIN.get(value_type, "any")
    position = overloaded[ty.get("OverloadIndex", ty.get("Number"))]
    if relation != "lanes":
        return f"{relation}{position}"
    # Newer releases keep the element only as its code, which is 1 for `i1`.
    is_mask = ty["ElTy"]["def"] == "i1" if "ElTy" in ty else ty["Sig"][2:] == [1]
    return f"{'mask' if is_mask else 'lanes'}{position}"


def form(intrinsic, known):
    """The patterns of the results and of the parameters, and the indices of the parameters that are `immarg`."""
    results, params = ([known[ty["def"]] for ty in intrinsic[part]] for part in ("RetTypes", "ParamTypes"))
    results = [ty for ty in results if ty["VT"]["def"] != "isVoid"]
    overloaded = [position for position, ty in enumerate(results + params)
                  if ty["VT"]["def"] in OVERLOADS or "LLVMVectorOfAnyPointersToElt" in ty["!superclasses"]]
    properties = [known[it["def"]] for it in intrinsic["IntrProperties"]]
    # An index that counts the result as 0 came with the class ArgIndex.
    first = int("ArgIndex" in known["!instanceof"])
    immediates = {it["ArgNo"] - first for it in properties if "ImmArg" in it["!superclasses"]}
    return tuple(tuple(pattern(ty, overloaded) for ty in types) for types in (results, params)), immediates


def main(folders):
    table = {}
    for headers in folders:
        known = records(headers)
        for intrinsic in (known[name] for name in known["!instanceof"]["Intrinsic"]):
            name = intrinsic["LLVMName"].removeprefix("llvm.") or intrinsic["!name"].removeprefix("int_").replace("_", ".")
            if name in table or headers == folders[0] and intrinsic["TargetPrefix"] in TARGETS:
                patterns, immediates = form(intrinsic, known)
                required = table.setdefault(name, {}).setdefault(patterns, immediates)
                if "ImmArg" in known["!instanceof"]:
                    required &= immediates
    for name, patterns in OLDEST.items():
        table[name].setdefault(patterns, set())

    print(f"# Made by intrinsics.py from LLVM {', '.join(map(release, folders))}.")
    for name, forms in sorted(table.items()):
        marked = lambda params, immediates: (it + "!" * (index in immediates) for index, it in enumerate(params))
        print(name, *(f"{','.join(results)}({','.join(marked(params, immediates))})"
                      for (results, params), immediates in forms.items()))


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
