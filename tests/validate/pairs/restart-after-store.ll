; A store through a phi comes before the new `lifetime.start`, which wipes it.
; EXPECT: unknown: this may access %a
target triple = "x86_64-unknown-linux-gnu"
@g = global ptr null
@c = global i1 true
define void @w() noinline {
  %p = load volatile ptr, ptr @g
  store i32 7, ptr %p
  ret void
}
define i32 @main() {
e:
  %a = alloca i32
  %b = alloca i32
  %c = load volatile i1, ptr @c
  br i1 %c, label %t, label %j
t:
  br label %j
j:
  %p = phi ptr [%a,%t],[%b,%e]
  store volatile i32 7, ptr %p
  br label %k
k:
  %r = load i32, ptr %a
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@g = global ptr null
@c = global i1 true
define void @w() noinline {
  %p = load volatile ptr, ptr @g
  store i32 7, ptr %p
  ret void
}
define i32 @main() {
e:
  %a = alloca i32
  %b = alloca i32
  %c = load volatile i1, ptr @c
  br i1 %c, label %t, label %j
t:
  br label %j
j:
  %p = phi ptr [%a,%t],[%b,%e]
  store volatile i32 7, ptr %p
  br label %k
k:
  call void @llvm.lifetime.start.p0(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}
