; Each address is resolved once, or this takes 2^40 steps.
; EXPECT: equivalent
define i32 @f(ptr %g0) {
%s = alloca i32
store i32 0, ptr %s
%g1 = getelementptr {i32}, ptr %g0, i32 0, i32 0
%g2 = getelementptr {i32}, ptr %g1, i32 0, i32 0
%g3 = getelementptr {i32}, ptr %g2, i32 0, i32 0
%g4 = getelementptr {i32}, ptr %g3, i32 0, i32 0
%g5 = getelementptr {i32}, ptr %g4, i32 0, i32 0
%g6 = getelementptr {i32}, ptr %g5, i32 0, i32 0
%g7 = getelementptr {i32}, ptr %g6, i32 0, i32 0
%g8 = getelementptr {i32}, ptr %g7, i32 0, i32 0
%g9 = getelementptr {i32}, ptr %g8, i32 0, i32 0
%g10 = getelementptr {i32}, ptr %g9, i32 0, i32 0
%g11 = getelementptr {i32}, ptr %g10, i32 0, i32 0
%g12 = getelementptr {i32}, ptr %g11, i32 0, i32 0
%g13 = getelementptr {i32}, ptr %g12, i32 0, i32 0
%g14 = getelementptr {i32}, ptr %g13, i32 0, i32 0
%g15 = getelementptr {i32}, ptr %g14, i32 0, i32 0
%g16 = getelementptr {i32}, ptr %g15, i32 0, i32 0
%g17 = getelementptr {i32}, ptr %g16, i32 0, i32 0
%g18 = getelementptr {i32}, ptr %g17, i32 0, i32 0
%g19 = getelementptr {i32}, ptr %g18, i32 0, i32 0
%g20 = getelementptr {i32}, ptr %g19, i32 0, i32 0
%g21 = getelementptr {i32}, ptr %g20, i32 0, i32 0
%g22 = getelementptr {i32}, ptr %g21, i32 0, i32 0
%g23 = getelementptr {i32}, ptr %g22, i32 0, i32 0
%g24 = getelementptr {i32}, ptr %g23, i32 0, i32 0
%g25 = getelementptr {i32}, ptr %g24, i32 0, i32 0
%g26 = getelementptr {i32}, ptr %g25, i32 0, i32 0
%g27 = getelementptr {i32}, ptr %g26, i32 0, i32 0
%g28 = getelementptr {i32}, ptr %g27, i32 0, i32 0
%g29 = getelementptr {i32}, ptr %g28, i32 0, i32 0
%g30 = getelementptr {i32}, ptr %g29, i32 0, i32 0
%g31 = getelementptr {i32}, ptr %g30, i32 0, i32 0
%g32 = getelementptr {i32}, ptr %g31, i32 0, i32 0
%g33 = getelementptr {i32}, ptr %g32, i32 0, i32 0
%g34 = getelementptr {i32}, ptr %g33, i32 0, i32 0
%g35 = getelementptr {i32}, ptr %g34, i32 0, i32 0
%g36 = getelementptr {i32}, ptr %g35, i32 0, i32 0
%g37 = getelementptr {i32}, ptr %g36, i32 0, i32 0
%g38 = getelementptr {i32}, ptr %g37, i32 0, i32 0
%g39 = getelementptr {i32}, ptr %g38, i32 0, i32 0
%g40 = getelementptr {i32}, ptr %g39, i32 0, i32 0
%v = load i32, ptr %g40
ret i32 %v
}

; AFTER
define i32 @f(ptr %g0) {
%g1 = getelementptr {i32}, ptr %g0, i32 0, i32 0
%g2 = getelementptr {i32}, ptr %g1, i32 0, i32 0
%g3 = getelementptr {i32}, ptr %g2, i32 0, i32 0
%g4 = getelementptr {i32}, ptr %g3, i32 0, i32 0
%g5 = getelementptr {i32}, ptr %g4, i32 0, i32 0
%g6 = getelementptr {i32}, ptr %g5, i32 0, i32 0
%g7 = getelementptr {i32}, ptr %g6, i32 0, i32 0
%g8 = getelementptr {i32}, ptr %g7, i32 0, i32 0
%g9 = getelementptr {i32}, ptr %g8, i32 0, i32 0
%g10 = getelementptr {i32}, ptr %g9, i32 0, i32 0
%g11 = getelementptr {i32}, ptr %g10, i32 0, i32 0
%g12 = getelementptr {i32}, ptr %g11, i32 0, i32 0
%g13 = getelementptr {i32}, ptr %g12, i32 0, i32 0
%g14 = getelementptr {i32}, ptr %g13, i32 0, i32 0
%g15 = getelementptr {i32}, ptr %g14, i32 0, i32 0
%g16 = getelementptr {i32}, ptr %g15, i32 0, i32 0
%g17 = getelementptr {i32}, ptr %g16, i32 0, i32 0
%g18 = getelementptr {i32}, ptr %g17, i32 0, i32 0
%g19 = getelementptr {i32}, ptr %g18, i32 0, i32 0
%g20 = getelementptr {i32}, ptr %g19, i32 0, i32 0
%g21 = getelementptr {i32}, ptr %g20, i32 0, i32 0
%g22 = getelementptr {i32}, ptr %g21, i32 0, i32 0
%g23 = getelementptr {i32}, ptr %g22, i32 0, i32 0
%g24 = getelementptr {i32}, ptr %g23, i32 0, i32 0
%g25 = getelementptr {i32}, ptr %g24, i32 0, i32 0
%g26 = getelementptr {i32}, ptr %g25, i32 0, i32 0
%g27 = getelementptr {i32}, ptr %g26, i32 0, i32 0
%g28 = getelementptr {i32}, ptr %g27, i32 0, i32 0
%g29 = getelementptr {i32}, ptr %g28, i32 0, i32 0
%g30 = getelementptr {i32}, ptr %g29, i32 0, i32 0
%g31 = getelementptr {i32}, ptr %g30, i32 0, i32 0
%g32 = getelementptr {i32}, ptr %g31, i32 0, i32 0
%g33 = getelementptr {i32}, ptr %g32, i32 0, i32 0
%g34 = getelementptr {i32}, ptr %g33, i32 0, i32 0
%g35 = getelementptr {i32}, ptr %g34, i32 0, i32 0
%g36 = getelementptr {i32}, ptr %g35, i32 0, i32 0
%g37 = getelementptr {i32}, ptr %g36, i32 0, i32 0
%g38 = getelementptr {i32}, ptr %g37, i32 0, i32 0
%g39 = getelementptr {i32}, ptr %g38, i32 0, i32 0
%g40 = getelementptr {i32}, ptr %g39, i32 0, i32 0
%v = load i32, ptr %g40
ret i32 %v
}
