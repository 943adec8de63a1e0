; "target-cpu" alone turns AVX-512 on, as in rustc's output. Then a mask of an odd length must not cross a call.
; RUN: outline "$in"
; RUN: llc-22 "$in" -o in.s; llc-22 out.ll

target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr %p, ptr %q) #0 {
  %x = load volatile <1 x i1>, ptr %p
  store volatile i8 1, ptr %q
  store volatile <1 x i1> %x, ptr %q
  store volatile i64 0, ptr %p
  ret void
}
define void @g(ptr %p, ptr %q) #0 {
  %x = load volatile <1 x i1>, ptr %p
  store volatile i32 1, ptr %q
  store volatile <1 x i1> %x, ptr %q
  store volatile i64 0, ptr %p
  ret void
}
attributes #0 = { nounwind "target-cpu"="skylake-avx512" }
