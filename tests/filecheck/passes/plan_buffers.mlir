// RUN: pir-opt %s -p fuse-kernels,outline-native,plan-buffers | filecheck %s
// RUN: pir-opt %s -p 'fuse-kernels,outline-native,plan-buffers{reuse=false}' | filecheck %s --check-prefix=APART
// RUN: pir-opt %s -t native-llvm | filecheck %s --check-prefix=LLVM

// The third product takes the place of the first, and the last goes straight to the result.
// CHECK: pd_kernel.native(%x) {arena_bytes = 512 : i64}
// CHECK: offsets = array<i64: 0>
// CHECK: offsets = array<i64: 256>
// CHECK: offsets = array<i64: 0>
// CHECK: offsets = array<i64: -1>

// APART: arena_bytes = 768

// The four kernels are the same, so they share their code. Names stay out of it.
// LLVM-NOT: secret
// LLVM:     define internal void @[[KERNEL:product.[0-9]+]](
// LLVM-NOT: define internal void @product
// LLVM:     define i32 @run0(
// LLVM:     call void @[[KERNEL]](
// LLVM:     call void @[[KERNEL]](
// LLVM-NOT: secret
!t = tensor<8x8xf32>
%x = pd_op.data "secret" : !t
%a = pd_op.matmul(%x, %x) : (!t, !t) -> !t
%b = pd_op.matmul(%a, %a) : (!t, !t) -> !t
%c = pd_op.matmul(%b, %b) : (!t, !t) -> !t
%d = pd_op.matmul(%c, %c) : (!t, !t) -> !t
pd_op.fetch "d" = %d : !t
