// RUN: pir-opt %s -p native-primitives,fuse-kernels,outline-native,plan-buffers | filecheck %s

!t = tensor<8x8xf32>
%x = pd_op.data "x" : !t
%w = pd_op.data "w" : !t
%go = pd_op.data "go" : tensor<i1>
%stack, %inlet, %outlet = pir.stack_create : !pir.stack<!t>
pir.tuple_push %inlet[%x] : !t

// The weights are transposed once, ahead of the loop.
// CHECK:      pd_op.transpose
// CHECK:      pir.while
// CHECK-NOT:  transpose
%h, %total = pir.while(%go, %x, %x) : (tensor<i1>, !t, !t) -> (!t, !t) {
^bb0(%old: !t, %sum: !t):
  // No push follows, so what is popped stays where it lies.
  // CHECK:      pir.tuple_pop {{.*}}offsets = array<i64: -3>
  %saved = pir.tuple_pop %outlet : !t
  // A total is updated in place.
  // CHECK:      pd_kernel.fused{{.*}}offsets = array<i64: -2>
  %term = pd_op.matmul(%old, %saved) : (!t, !t) -> !t
  %more = pd_op.add(%sum, %term) : (!t, !t) -> !t
  // A product reads all of its operand for each element, so it needs space of its own.
  // CHECK:      pd_kernel.fused{{.*}}offsets = array<i64: {{[0-9]+}}>
  // CHECK-NOT:  transpose
  %new = pd_op.matmul(%old, %w, transpose_y = true) : (!t, !t) -> !t
  %again = pir.has_elements %outlet : tensor<i1>
  pir.yield %again, %new, %more : tensor<i1>, !t, !t
}
pd_op.fetch "h" = %h : !t
pd_op.fetch "total" = %total : !t
