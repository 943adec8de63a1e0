; NVPTX cannot pass an empty struct.
; RUN: outline "$in"
; RUN: llc-22 "$in" -o in.s; llc-22 out.ll

target triple = "nvptx64-nvidia-cuda"
define void @f(ptr %p, ptr %q) #0 {
  %x = load volatile {}, ptr %p
  store volatile i8 1, ptr %q
  store volatile {} %x, ptr %q
  store volatile i64 0, ptr %p
  ret void
}
define void @g(ptr %p, ptr %q) #0 {
  %x = load volatile {}, ptr %p
  store volatile i32 1, ptr %q
  store volatile {} %x, ptr %q
  store volatile i64 0, ptr %p
  ret void
}
attributes #0 = { nounwind "target-cpu"="sm_80" }
