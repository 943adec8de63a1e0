; Nothing may come between a `musttail` call and its `ret`, whatever it calls.
; RUN: outline "$in"
; RUN: opt-14 -verify -disable-output out.ll

declare i8* @malloc(i64)
define i32* @f(i64 %n) {
  %p = musttail call i8* @malloc(i64 %n)
  %q = bitcast i8* %p to i32*
  ret i32* %q
}
define i8* @leaf(i64 %n) {
  ret i8* null
}
define i32* @g(i64 %n) {
  %p = musttail call i8* @leaf(i64 %n)
  %q = bitcast i8* %p to i32*
  ret i32* %q
}
define i32* @h(i64 %n) {
  %p = musttail call i8* @leaf(i64 %n)
  %q = bitcast i8* %p to i32*
  ret i32* %q
}
