// RUN: pir-opt %s -p 'autodiff{wrt=xs},native-primitives,fuse-kernels,outline-native,plan-buffers' | filecheck %s

// Each trip writes one row of %out. Each trip of the reverse clears one row of its gradient, and
// adds one to that of %xs. All three are in place (-4), and no trip adds whole tensors.
// CHECK:      pir.while
// CHECK:        pd_kernel.fused{{.*}}array<i64: -4>{{.*}} -> tensor<100x8xf32>
// CHECK:          pd_op.scatter_rows{{.*}}"assign"
// CHECK:      pir.while
// CHECK-NOT:    pd_op.add{{.*}}tensor<100x8xf32>
// CHECK:        pd_kernel.fused{{.*}}array<i64: -4>{{.*}} -> tensor<100x8xf32>
// CHECK-NOT:    pd_op.add{{.*}}tensor<100x8xf32>
// CHECK:        pd_kernel.fused{{.*}}array<i64: -4>{{.*}} -> tensor<100x8xf32>
// CHECK:          pd_op.scatter_rows{{.*}}"add"
!t = tensor<100x8xf32>
!i = tensor<i64>
%xs = pd_op.data "xs" : !t
%n = pd_op.data "n" : !i
%zero = pd_op.full(shape = [], value = 0, dtype = i64) : () -> !i
%one = pd_op.full(shape = [], value = 1, dtype = i64) : () -> !i
%zeros = pd_op.full(shape = [100, 8], value = 0.0) : () -> !t
%go = pd_op.less_than(%zero, %n) : (!i, !i) -> tensor<i1>
%trips, %y = pir.while(%go, %zero, %zeros) : (tensor<i1>, !i, !t) -> (!i, !t) {
^bb0(%i: !i, %out: !t):
  %next = pd_op.add(%i, %one) : (!i, !i) -> !i
  %from = pir.combine(%i) : (!i) -> !pir.list<!i>
  %to = pir.combine(%next) : (!i) -> !pir.list<!i>
  %row = pd_op.slice(%xs, axes = [0], starts = %from, ends = %to, decrease_axis = [0]) : (!t, !pir.list<!i>, !pir.list<!i>) -> tensor<8xf32>
  %sine = pd_op.sin(%row) : (tensor<8xf32>) -> tensor<8xf32>
  %written = pd_op.set_value_with_tensor(%out, %sine, starts = %from, ends = %to, steps = [1], axes = [0], decrease_axes = [0]) : (!t, tensor<8xf32>, !pir.list<!i>, !pir.list<!i>) -> !t
  %more = pd_op.less_than(%next, %n) : (!i, !i) -> tensor<i1>
  pir.yield %more, %next, %written : tensor<i1>, !i, !t
}
pd_op.fetch "y" = %y : !t
