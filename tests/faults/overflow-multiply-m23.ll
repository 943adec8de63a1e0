; A checked multiplication by a power of two needs no helper. By a parameter, it needs `__muldi3` on a Cortex-M23.
; RUN: cp "$in" in.ll; outline in.ll
; RUN: llc-22 -filetype=obj in.ll; llc-22 -filetype=obj out.ll; diff <(llvm-nm-22 -uj in.o) <(llvm-nm-22 -uj out.o)

target triple = "thumbv8m.base-none-eabi"
define void @f4(ptr %p, ptr %q) #0 {
  %x = load i32, ptr %p
  %r = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %x, i32 4)
  store { i32, i1 } %r, ptr %q
  ret void
}
define void @f8(ptr %p, ptr %q) #0 {
  %x = load i32, ptr %p
  %r = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %x, i32 8)
  store { i32, i1 } %r, ptr %q
  ret void
}
declare { i32, i1 } @llvm.umul.with.overflow.i32(i32, i32)
attributes #0 = { nounwind "no-builtins" "target-features"="+hwdiv" }
