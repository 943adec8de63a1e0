; Two blocks with an `indirectbr` change places, which changes no address.
; EXPECT: equivalent
target triple = "x86_64-unknown-linux-gnu"
@t = global ptr blockaddress(@main, %A)
@g = global i1 true
define i32 @main() {
e:
  %p = load volatile ptr, ptr @t
  %c = load volatile i1, ptr @g
  br i1 %c, label %X, label %Y
X:
  indirectbr ptr %p, [label %A, label %B]
Y:
  indirectbr ptr %p, [label %B, label %A]
A:
  ret i32 1
B:
  ret i32 2
}
@u = global ptr blockaddress(@main, %B)

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@t = global ptr blockaddress(@main, %A)
@g = global i1 true
define i32 @main() {
e:
  %p = load volatile ptr, ptr @t
  %c = load volatile i1, ptr @g
  br i1 %c, label %X, label %Y
Y:
  indirectbr ptr %p, [label %B, label %A]
X:
  indirectbr ptr %p, [label %A, label %B]
A:
  ret i32 1
B:
  ret i32 2
}
@u = global ptr blockaddress(@main, %B)
