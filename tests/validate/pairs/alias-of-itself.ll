; A function becomes an alias of itself.
; EXPECT: unknown: it has become an alias
target triple = "x86_64-unknown-linux-gnu"
define void @k() {
  ret void
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@k = alias void (), ptr @k
