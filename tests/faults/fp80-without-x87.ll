; Without the x87 unit, an `x86_fp80` can be copied but not passed.
; RUN: outline "$in"
; RUN: llc-22 "$in" -o in.s; llc-22 out.ll

target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr %p, ptr %q) #0 {
  %x = load volatile x86_fp80, ptr %p
  store volatile i8 1, ptr %q
  store volatile x86_fp80 %x, ptr %q
  store volatile i64 0, ptr %p
  ret void
}
define void @g(ptr %p, ptr %q) #0 {
  %x = load volatile x86_fp80, ptr %p
  store volatile i32 1, ptr %q
  store volatile x86_fp80 %x, ptr %q
  store volatile i64 0, ptr %p
  ret void
}
attributes #0 = { nounwind "target-features"="-x87" }
