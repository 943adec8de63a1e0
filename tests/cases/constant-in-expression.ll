; The regions read different fields, so the offset becomes a parameter. The
; first one's offset, 8, is also part of a constant expression, and must stay there.
@fmt = private constant [9 x i8] c"%ld %ld\0A\00"
declare i32 @printf(ptr, ...)
@scales = global [2 x i64] [i64 3, i64 5]
@record = global [3 x i64] [i64 1, i64 20, i64 300]

define i64 @scaled_width(ptr %record) noinline {
  %scale = load i64, ptr getelementptr (i8, ptr @scales, i64 8)
  %s.0 = add i64 %scale, 6839
  %s.1 = xor i64 %s.0, 2425
  %s.2 = lshr i64 %s.1, 3
  %s.3 = sub i64 %s.1, %s.2
  %s.4 = mul i64 %s.3, 693
  %s.5 = shl i64 %s.4, 2
  %s.6 = or i64 %s.5, %scale
  %s.7 = and i64 %s.6, 1048575
  %s.8 = ashr i64 %s.7, 1
  %field = getelementptr i8, ptr %record, i64 8
  %value = load i64, ptr %field
  %t.0 = mul i64 %value, %s.8
  %t.1 = sub i64 %t.0, %scale
  %t.2 = xor i64 %t.1, %s.4
  %t.3 = mul i64 %t.2, 11
  %t.4 = or i64 %t.3, 64
  %t.5 = sub i64 %t.4, %t.0
  %t.6 = shl i64 %t.5, 5
  %t.7 = xor i64 %t.6, %t.3
  %t.8 = lshr i64 %t.7, 4
  %t = and i64 %t.8, 65535
  ret i64 %t
}

define i64 @scaled_height(ptr %record) noinline {
  %scale = load i64, ptr getelementptr (i8, ptr @scales, i64 8)
  %s.0 = add i64 %scale, 6839
  %s.1 = xor i64 %s.0, 2425
  %s.2 = lshr i64 %s.1, 3
  %s.3 = sub i64 %s.1, %s.2
  %s.4 = mul i64 %s.3, 693
  %s.5 = shl i64 %s.4, 2
  %s.6 = or i64 %s.5, %scale
  %s.7 = and i64 %s.6, 1048575
  %s.8 = ashr i64 %s.7, 1
  %field = getelementptr i8, ptr %record, i64 16
  %value = load i64, ptr %field
  %t.0 = mul i64 %value, %s.8
  %t.1 = sub i64 %t.0, %scale
  %t.2 = xor i64 %t.1, %s.4
  %t.3 = mul i64 %t.2, 11
  %t.4 = or i64 %t.3, 64
  %t.5 = sub i64 %t.4, %t.0
  %t.6 = shl i64 %t.5, 5
  %t.7 = xor i64 %t.6, %t.3
  %t.8 = lshr i64 %t.7, 4
  %t = and i64 %t.8, 65535
  ret i64 %t
}

define i32 @main() noinline optnone {
  %width = call i64 @scaled_width(ptr @record)
  %height = call i64 @scaled_height(ptr @record)
  %n = call i32 (ptr, ...) @printf(ptr @fmt, i64 %width, i64 %height)
  ret i32 0
}
