; A new function takes the place of one in the C library.
; EXPECT: unknown: it is new, and the linker or the loader sees it
target triple = "x86_64-unknown-linux-gnu"
declare i32 @puts(ptr)
@s = private constant [2 x i8] c"a\00"
define i32 @main(i32 %n) {
  %a = alloca [999 x i8]
  %w = zext i32 %n to i64
  call void @llvm.memset.p0.i64(ptr %a, i8 3, i64 %w, i1 false)
  %v = load volatile i8, ptr %a
  %r = zext i8 %v to i32
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
declare i32 @puts(ptr)
@s = private constant [2 x i8] c"a\00"
define i32 @main(i32 %n) {
  %a = alloca [999 x i8]
  %w = zext i32 %n to i64
  call void @llvm.memset.p0.i64(ptr %a, i8 3, i64 %w, i1 false)
  %v = load volatile i8, ptr %a
  %r = zext i8 %v to i32
  ret i32 %r
}
define ptr @memset(ptr %p, i32 %c, i64 %n) {
  store i8 9, ptr %p
  ret ptr %p
}
