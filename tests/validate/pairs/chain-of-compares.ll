; Each compare is folded once, or this takes 2^40 steps.
; EXPECT: equivalent
define i1 @f() {
%c0 = icmp eq i32 0, 0
%c1 = icmp eq i1 %c0, %c0
%c2 = icmp eq i1 %c1, %c1
%c3 = icmp eq i1 %c2, %c2
%c4 = icmp eq i1 %c3, %c3
%c5 = icmp eq i1 %c4, %c4
%c6 = icmp eq i1 %c5, %c5
%c7 = icmp eq i1 %c6, %c6
%c8 = icmp eq i1 %c7, %c7
%c9 = icmp eq i1 %c8, %c8
%c10 = icmp eq i1 %c9, %c9
%c11 = icmp eq i1 %c10, %c10
%c12 = icmp eq i1 %c11, %c11
%c13 = icmp eq i1 %c12, %c12
%c14 = icmp eq i1 %c13, %c13
%c15 = icmp eq i1 %c14, %c14
%c16 = icmp eq i1 %c15, %c15
%c17 = icmp eq i1 %c16, %c16
%c18 = icmp eq i1 %c17, %c17
%c19 = icmp eq i1 %c18, %c18
%c20 = icmp eq i1 %c19, %c19
%c21 = icmp eq i1 %c20, %c20
%c22 = icmp eq i1 %c21, %c21
%c23 = icmp eq i1 %c22, %c22
%c24 = icmp eq i1 %c23, %c23
%c25 = icmp eq i1 %c24, %c24
%c26 = icmp eq i1 %c25, %c25
%c27 = icmp eq i1 %c26, %c26
%c28 = icmp eq i1 %c27, %c27
%c29 = icmp eq i1 %c28, %c28
%c30 = icmp eq i1 %c29, %c29
%c31 = icmp eq i1 %c30, %c30
%c32 = icmp eq i1 %c31, %c31
%c33 = icmp eq i1 %c32, %c32
%c34 = icmp eq i1 %c33, %c33
%c35 = icmp eq i1 %c34, %c34
%c36 = icmp eq i1 %c35, %c35
%c37 = icmp eq i1 %c36, %c36
%c38 = icmp eq i1 %c37, %c37
%c39 = icmp eq i1 %c38, %c38
%c40 = icmp eq i1 %c39, %c39
ret i1 %c40
}

; AFTER
define i1 @f() {
ret i1 true
}
