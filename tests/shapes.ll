; Control flow of the kinds that a picture must make plain.

define void @nest(i1 %c) {
entry:
  br label %outer
outer:
  br i1 %c, label %inner, label %done
inner:
  br i1 %c, label %inner.body, label %outer.next
inner.body:
  br i1 %c, label %swap, label %inner.next
swap:
  br label %inner.next
inner.next:
  br label %inner
outer.next:
  br label %outer
done:
  ret void
}

define i32 @lexer(i8 %byte, i1 %c) {
entry:
  br label %next
next:
  switch i8 %byte, label %done [
    i8 9, label %next
    i8 32, label %next
    i8 48, label %digit
    i8 49, label %digit
    i8 50, label %digit
    i8 34, label %string
    i8 47, label %slash
    i8 0, label %bad
  ]
digit:
  br label %done
string:
  br i1 %c, label %string, label %done
slash:
  br i1 %c, label %comment, label %done
comment:
  br label %done
bad:
  unreachable
done:
  ret i32 0
}

declare void @work()
declare i32 @personality(...)

define void @guarded(i1 %c) personality ptr @personality {
entry:
  invoke void @work() to label %open unwind label %undo.one
open:
  invoke void @work() to label %test unwind label %undo.two
test:
  br i1 %c, label %write, label %close
write:
  invoke void @work() to label %close unwind label %undo.two
close:
  ret void
undo.two:
  %two = landingpad i32 cleanup
  br label %rethrow
undo.one:
  %one = landingpad i32 cleanup
  br label %rethrow
rethrow:
  resume i32 0
}

; A cycle with two entries, and a block that nothing reaches.
define void @tangle(i1 %c) {
entry:
  br i1 %c, label %ping, label %pong
ping:
  br i1 %c, label %pong, label %a.name.so.long.that.only.its.suffix.tells.it.apart.17
pong:
  br label %ping
orphan:
  br label %a.name.so.long.that.only.its.suffix.tells.it.apart.17
a.name.so.long.that.only.its.suffix.tells.it.apart.17:
  ret void
}
