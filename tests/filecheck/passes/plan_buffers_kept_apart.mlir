// RUN: pir-opt %s --split-input-file -p fuse-kernels,outline-native,plan-buffers | filecheck %s

// A tensor lives as long as its reshaped alias, which here enters a loop.
// CHECK: pd_kernel.fused{{.*}}offsets = array<i64: 0>
// CHECK: pd_kernel.fused{{.*}}offsets = array<i64: 256>
// CHECK: pir.while
!t = tensor<8x8xf32>
%x = pd_op.data "x" : !t
%go = pd_op.data "go" : tensor<i1>
%a = pd_op.matmul(%x, %x) : (!t, !t) -> !t
%flat = pd_op.reshape(%a, shape = [64]) : (!t) -> tensor<64xf32>
%b = pd_op.exp(%x) : (!t) -> !t
%y:2 = pir.while(%go, %flat, %b) : (tensor<i1>, tensor<64xf32>, !t) -> (tensor<64xf32>, !t) {
^bb0(%u: tensor<64xf32>, %v: !t):
  pir.yield %go, %u, %v : tensor<i1>, tensor<64xf32>, !t
}
pd_op.fetch "y" = %y#0 : tensor<64xf32>

// -----

// A later push would overwrite what was popped, so that is copied.
// CHECK: pir.tuple_pop {{.*}}offsets = array<i64: 0>
!t = tensor<8x8xf32>
%x = pd_op.data "x" : !t
%stack, %inlet, %outlet = pir.stack_create : !pir.stack<!t>
pir.tuple_push %inlet[%x] : !t
%popped = pir.tuple_pop %outlet : !t
%e = pd_op.matmul(%x, %x) : (!t, !t) -> !t
pir.tuple_push %inlet[%e] : !t
%y = pd_op.exp(%popped) : (!t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// What becomes two loop values is written over neither.
// CHECK:      pir.while
// CHECK-NEXT: ^bb0
// CHECK-NEXT: pd_kernel.fused{{.*}}offsets = array<i64: {{[0-9]+}}>
!t = tensor<8x8xf32>
%x = pd_op.data "x" : !t
%go = pd_op.data "go" : tensor<i1>
%y:2 = pir.while(%go, %x, %x) : (tensor<i1>, !t, !t) -> (!t, !t) {
^bb0(%u: !t, %v: !t):
  %next = pd_op.matmul(%u, %u) : (!t, !t) -> !t
  pir.yield %go, %next, %next : tensor<i1>, !t, !t
}
pd_op.fetch "y" = %y#0 : !t

// -----

// Two small tensors share the space of a large one, side by side.
// CHECK-LABEL: pd_op.data "thin"
// CHECK: offsets = array<i64: 0>
// CHECK: offsets = array<i64: 256>
// CHECK: offsets = array<i64: 0>
// CHECK: offsets = array<i64: 64>
!t = tensor<8x8xf32>
%x = pd_op.data "x" : !t
!s = tensor<8x2xf32>
%thin = pd_op.data "thin" : !s
%a = pd_op.matmul(%x, %x) : (!t, !t) -> !t
%b = pd_op.matmul(%a, %a) : (!t, !t) -> !t
%c = pd_op.matmul(%b, %thin) : (!t, !s) -> !s
%d = pd_op.matmul(%b, %c) : (!t, !s) -> !s
%y = pd_op.matmul(%c, %d, transpose_y = true) : (!s, !s) -> !t
pd_op.fetch "y" = %y : !t
