; Without FMA instructions, `llvm.fma` is a call of libm, unless a factor is 1 or -1.
; RUN: cp "$in" in.ll; outline in.ll
; RUN: llc-22 -filetype=obj in.ll; llc-22 -filetype=obj out.ll; diff <(llvm-nm-22 -uj in.o) <(llvm-nm-22 -uj out.o)

target triple = "x86_64-unknown-none"
define void @f1.0(ptr %p, ptr %q) #0 {
  %x = load double, ptr %p
  %r = call double @llvm.fma.f64(double %x, double 1.0, double %x)
  store double %r, ptr %q
  ret void
}
define void @f-1.0(ptr %p, ptr %q) #0 {
  %x = load double, ptr %p
  %r = call double @llvm.fma.f64(double %x, double -1.0, double %x)
  store double %r, ptr %q
  ret void
}
declare double @llvm.fma.f64(double, double, double)
attributes #0 = { nounwind "no-builtins" }
