; Cold paths and what becomes of them: irx-tui why examples/split.ll --policy split @push
target triple = "x86_64-unknown-linux-gnu"

%stack = type { ptr, i64, i64 }

@full = private constant [27 x i8] c"stack is full at %ld items\00"
@empty = private constant [15 x i8] c"stack is empty\00"
@stderr = external global ptr

declare i32 @fprintf(ptr, ptr, ...)
declare i32 @fflush(ptr)
declare void @abort() cold noreturn nounwind
declare void @exit(i32) noreturn nounwind
declare void @warn(ptr) cold
declare void @rebalance(ptr)

; The error path is split.
define void @push(ptr %stack, i64 %item) {
entry:
  %size.at = getelementptr inbounds %stack, ptr %stack, i64 0, i32 1
  %size = load i64, ptr %size.at, align 8
  %room.at = getelementptr inbounds %stack, ptr %stack, i64 0, i32 2
  %room = load i64, ptr %room.at, align 8
  %is.full = icmp eq i64 %size, %room
  br i1 %is.full, label %complain, label %store

complain:
  %stream = load ptr, ptr @stderr, align 8
  %printed = call i32 (ptr, ptr, ...) @fprintf(ptr %stream, ptr @full, i64 %size)
  %failed = icmp slt i32 %printed, 0
  br i1 %failed, label %die, label %flush

flush:
  %flushed = call i32 @fflush(ptr %stream)
  br label %die

die:
  call void @abort()
  unreachable

store:
  %items = load ptr, ptr %stack, align 8
  %slot = getelementptr inbounds i64, ptr %items, i64 %size
  store i64 %item, ptr %slot, align 8
  %more = add i64 %size, 1
  store i64 %more, ptr %size.at, align 8
  ret void
}

; This one is too small to pay for its call.
define i64 @top(ptr %stack) {
entry:
  %size.at = getelementptr inbounds %stack, ptr %stack, i64 0, i32 1
  %size = load i64, ptr %size.at, align 8
  %is.empty = icmp eq i64 %size, 0
  br i1 %is.empty, label %nothing, label %fetch

nothing:
  call void @warn(ptr @empty)
  br label %done

fetch:
  %items = load ptr, ptr %stack, align 8
  %end = getelementptr inbounds i64, ptr %items, i64 %size
  %slot = getelementptr inbounds i64, ptr %end, i64 -1
  %item = load i64, ptr %slot, align 8
  br label %done

done:
  %result = phi i64 [ 0, %nothing ], [ %item, %fetch ]
  ret i64 %result
}

; This one is not cold at all, since `exit` may be a program's usual end.
define void @require(ptr %stack) {
entry:
  %is.null = icmp eq ptr %stack, null
  br i1 %is.null, label %quit, label %done

quit:
  %stream = load ptr, ptr @stderr, align 8
  %flushed = call i32 @fflush(ptr %stream)
  call void @exit(i32 1)
  unreachable

done:
  ret void
}

; After a likely `if` without an `else`, LLVM takes the join for cold, and with it the whole function.
define void @tidy(ptr %stack, i1 %is.dirty) {
entry:
  br i1 %is.dirty, label %work, label %done, !prof !0

work:
  call void @rebalance(ptr %stack)
  br label %done

done:
  ret void
}

!0 = !{!"branch_weights", i32 2000, i32 1}
