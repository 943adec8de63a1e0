; Each new function calls the next twice, so following them must stop.
; EXPECT: unknown: this call is recursive, or leads to too many others
define void @f() {
ret void
}

; AFTER
define void @f() {
call void @h0()
ret void
}
define internal void @h0() {
call void @h1()
call void @h1()
ret void
}
define internal void @h1() {
call void @h2()
call void @h2()
ret void
}
define internal void @h2() {
call void @h3()
call void @h3()
ret void
}
define internal void @h3() {
call void @h4()
call void @h4()
ret void
}
define internal void @h4() {
call void @h5()
call void @h5()
ret void
}
define internal void @h5() {
call void @h6()
call void @h6()
ret void
}
define internal void @h6() {
call void @h7()
call void @h7()
ret void
}
define internal void @h7() {
call void @h8()
call void @h8()
ret void
}
define internal void @h8() {
call void @h9()
call void @h9()
ret void
}
define internal void @h9() {
call void @h10()
call void @h10()
ret void
}
define internal void @h10() {
call void @h11()
call void @h11()
ret void
}
define internal void @h11() {
call void @h12()
call void @h12()
ret void
}
define internal void @h12() {
call void @h13()
call void @h13()
ret void
}
define internal void @h13() {
call void @h14()
call void @h14()
ret void
}
define internal void @h14() {
call void @h15()
call void @h15()
ret void
}
define internal void @h15() {
call void @h16()
call void @h16()
ret void
}
define internal void @h16() {
call void @h17()
call void @h17()
ret void
}
define internal void @h17() {
call void @h18()
call void @h18()
ret void
}
define internal void @h18() {
call void @h19()
call void @h19()
ret void
}
define internal void @h19() {
call void @h20()
call void @h20()
ret void
}
define internal void @h20() {
call void @h21()
call void @h21()
ret void
}
define internal void @h21() {
call void @h22()
call void @h22()
ret void
}
define internal void @h22() {
ret void
}
