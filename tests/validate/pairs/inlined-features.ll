; The inlined code needs an instruction that its new function may not use.
; EXPECT: different: @c was inlined, but this function lacks
target triple = "x86_64-unknown-linux-gnu"
define internal i32 @c(i32 %x) "target-features"="+sse4.2,+crc32" {
  %v = call i32 @llvm.x86.sse42.crc32.32.32(i32 %x, i32 %x)
  ret i32 %v
}
define i32 @main(i32 %x) {
  %r = call i32 @c(i32 %x)
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
define i32 @main(i32 %x) {
  %v = call i32 @llvm.x86.sse42.crc32.32.32(i32 %x, i32 %x)
  ret i32 %v
}
