; A `longjmp` comes back after the slot was written again.
; EXPECT: unknown: this writes a stack slot again
target triple = "x86_64-unknown-linux-gnu"
@buf = global [64 x i64] zeroinitializer
@g = global i32 3
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32)
define i32 @main() {
e:
  %x = load i32, ptr @g
  %j = call i32 @_setjmp(ptr @buf) returns_twice
  %c = icmp eq i32 %j, 0
  br i1 %c, label %a, label %b
a:
  store i32 4, ptr @g
  %y = load i32, ptr @g
  call void @longjmp(ptr @buf, i32 %y)
  unreachable
b:
  ret i32 %x
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@buf = global [64 x i64] zeroinitializer
@g = global i32 3
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32)
define i32 @main() {
e:
  %s = alloca i32
  call void @h(ptr %s)
  %j = call i32 @_setjmp(ptr @buf) returns_twice
  %c = icmp eq i32 %j, 0
  br i1 %c, label %a, label %b
a:
  store i32 4, ptr @g
  call void @h(ptr %s)
  %y = load i32, ptr %s
  call void @longjmp(ptr @buf, i32 %y)
  unreachable
b:
  %x = load i32, ptr %s
  ret i32 %x
}
define internal void @h(ptr %s) {
  %v = load i32, ptr @g
  store i32 %v, ptr %s
  ret void
}
