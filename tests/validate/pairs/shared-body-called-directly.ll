; All of @g has moved to a function with another convention, which a caller of @g now calls as it called @g.
; EXPECT: different: this `invoke` gets @h where it got @g
declare i32 @personality(...)
define i32 @g(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
define i32 @f(i32 %x) personality ptr @personality {
  %r = invoke i32 @g(i32 %x) to label %fine unwind label %caught
fine:
  ret i32 %r
caught:
  %pad = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %pad
}

; AFTER
declare i32 @personality(...)
define i32 @g(i32 %x) {
  %y = tail call fastcc i32 @h(i32 %x)
  ret i32 %y
}
define i32 @f(i32 %x) personality ptr @personality {
  %r = invoke i32 @h(i32 %x) to label %fine unwind label %caught
fine:
  ret i32 %r
caught:
  %pad = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %pad
}
define internal fastcc i32 @h(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
