; BPF has five registers for arguments, and an `i128` takes two.
; RUN: "$irx" extract "$in" -f f -b body -o out.ll || exit 0
; RUN: llc-22 "$in" -o in.s; llc-22 out.ll

target triple = "bpfel"
define void @f(ptr %p, ptr %q, ptr %r) {
entry:
  %a = load i128, ptr %p
  %b = load i128, ptr %q
  %c = load i128, ptr %r
  br label %body
body:
  %x = xor i128 %a, %b
  %y = and i128 %x, %c
  store i128 %y, ptr %p
  br label %exit
exit:
  ret void
}
