; Three exits: each gets a stub that returns its code, and the caller switches on that.
;
;   irx-tui examples/extract/exit-stubs.ll --function f --mark classify

define i32 @f(i8 %letter) {
entry:
  br label %classify

classify:
  switch i8 %letter, label %other [
    i8 32, label %space
    i8 9, label %space
    i8 10, label %newline
  ]

space:
  ret i32 1

newline:
  ret i32 2

other:
  ret i32 0
}
