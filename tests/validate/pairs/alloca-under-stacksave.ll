; The `stackrestore` now frees the local.
; EXPECT: unknown: this `alloca` is executed at other times than before
target triple = "x86_64-unknown-linux-gnu"
define void @clobber() noinline {
  %b = alloca [64 x i32]
  call void @llvm.memset.p0.i64(ptr %b, i8 0, i64 256, i1 true)
  ret void
}
define i32 @main() {
e:
  %a = alloca [16 x i64], align 16
  br label %n
n:
  %sp = call ptr @llvm.stacksave.p0()
  %q = getelementptr i8, ptr %a, i64 4
  store volatile i32 7, ptr %q
  call void @llvm.stackrestore.p0(ptr %sp)
  call void @clobber()
  %r = load volatile i32, ptr %q
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
define void @clobber() noinline {
  %b = alloca [64 x i32]
  call void @llvm.memset.p0.i64(ptr %b, i8 0, i64 256, i1 true)
  ret void
}
define i32 @main() {
e:
  br label %n
n:
  %sp = call ptr @llvm.stacksave.p0()
  %a = alloca [16 x i64], align 16
  %q = getelementptr i8, ptr %a, i64 4
  store volatile i32 7, ptr %q
  call void @llvm.stackrestore.p0(ptr %sp)
  call void @clobber()
  %r = load volatile i32, ptr %q
  ret i32 %r
}
