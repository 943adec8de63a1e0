; A `ret` must leave the caller, so it stays behind and becomes an exit.
;
;   irx-tui examples/extract/split-returns.ll --function f --mark check,early

define i32 @f(i32 %n, ptr %total) {
entry:
  br label %check

check:
  %negative = icmp slt i32 %n, 0
  br i1 %negative, label %early, label %late

early:
  %flipped = sub i32 0, %n
  ret i32 %flipped

late:
  store i32 %n, ptr %total
  ret i32 0
}
