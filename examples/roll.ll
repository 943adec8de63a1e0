; A checksum that someone has unrolled: `irx-tui roll examples/roll.ll`
target triple = "x86_64-unknown-linux-gnu"

define i32 @checksum(ptr %data, i32 %sum0) minsize nounwind {
entry:
  %at1 = getelementptr inbounds i8, ptr %data, i64 4
  %word1 = load i32, ptr %at1, align 4
  %scaled1 = mul i32 %sum0, 16777619
  %sum1 = xor i32 %scaled1, %word1
  %at2 = getelementptr inbounds i8, ptr %data, i64 8
  %word2 = load i32, ptr %at2, align 4
  %scaled2 = mul i32 %sum1, 16777619
  %sum2 = xor i32 %scaled2, %word2
  %at3 = getelementptr inbounds i8, ptr %data, i64 12
  %word3 = load i32, ptr %at3, align 4
  %scaled3 = mul i32 %sum2, 16777619
  %sum3 = xor i32 %scaled3, %word3
  %at4 = getelementptr inbounds i8, ptr %data, i64 16
  %word4 = load i32, ptr %at4, align 4
  %scaled4 = mul i32 %sum3, 16777619
  %sum4 = xor i32 %scaled4, %word4
  %at5 = getelementptr inbounds i8, ptr %data, i64 20
  %word5 = load i32, ptr %at5, align 4
  %scaled5 = mul i32 %sum4, 16777619
  %sum5 = xor i32 %scaled5, %word5
  %at6 = getelementptr inbounds i8, ptr %data, i64 24
  %word6 = load i32, ptr %at6, align 4
  %scaled6 = mul i32 %sum5, 16777619
  %sum6 = xor i32 %scaled6, %word6
  %at7 = getelementptr inbounds i8, ptr %data, i64 28
  %word7 = load i32, ptr %at7, align 4
  %scaled7 = mul i32 %sum6, 16777619
  %sum7 = xor i32 %scaled7, %word7
  %at8 = getelementptr inbounds i8, ptr %data, i64 32
  %word8 = load i32, ptr %at8, align 4
  %scaled8 = mul i32 %sum7, 16777619
  %sum8 = xor i32 %scaled8, %word8
  ret i32 %sum8
}
