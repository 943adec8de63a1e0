// On Windows, the object of a `catchpad` must be an `alloca` of its own function, or the exception is never stored in it.
// RUN: clang-22 --target=x86_64-windows-msvc -O1 -fno-discard-value-names -S -emit-llvm "$in" -o in.ll
// RUN: "$irx" extract in.ll -f f -b if.then,catch.dispatch,catch -o out.ll || exit 0
// RUN: for m in in out; do llc-22 $m.ll; grep -E '\s[1-9][0-9]*\s+# CatchObjOffset' $m.s; done

void may(int);
extern "C" int f(int n) { int r = 0; if (n) { try { may(n); } catch (int e) { r = e; } } return r + 1; }
