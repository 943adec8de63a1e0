; A checked multiplication by a power of two needs no helper. By a parameter, it needs `__multi3` on WebAssembly.
; RUN: cp "$in" in.ll; outline in.ll
; RUN: llc-22 -filetype=obj in.ll; llc-22 -filetype=obj out.ll; diff <(llvm-nm-22 -uj in.o) <(llvm-nm-22 -uj out.o)

target triple = "wasm32-unknown-unknown"
define void @f4(ptr %p, ptr %q) #0 {
  %x = load i64, ptr %p
  %r = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %x, i64 4)
  store { i64, i1 } %r, ptr %q
  ret void
}
define void @f8(ptr %p, ptr %q) #0 {
  %x = load i64, ptr %p
  %r = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %x, i64 8)
  store { i64, i1 } %r, ptr %q
  ret void
}
declare { i64, i1 } @llvm.umul.with.overflow.i64(i64, i64)
attributes #0 = { nounwind "no-builtins" }
