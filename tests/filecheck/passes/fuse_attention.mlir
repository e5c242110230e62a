// RUN: pir-opt %s --split-input-file -p fuse-attention | filecheck %s

// A scale and a mask go into the op, and keys that are not transposed get a view.
!x = tensor<2x16x4xf32>
!s = tensor<2x16x16xf32>
%q = pd_op.data "q" : !x
%k = pd_op.data "k" : tensor<2x4x16xf32>
%v = pd_op.data "v" : !x
%mask = pd_op.data "mask" : tensor<16x16xf32>
%s = pd_op.matmul(%q, %k) : (!x, tensor<2x4x16xf32>) -> !s
%scaled = pd_op.scale(%s, scale = 0.5) : (!s) -> !s
%masked = pd_op.add(%mask, %scaled) : (tensor<16x16xf32>, !s) -> !s
%p = pd_op.softmax(%masked) : (!s) -> !s
%y = pd_op.matmul(%p, %v) : (!s, !x) -> !x
pd_op.fetch "y" = %y : !x

// CHECK-NOT: pd_op.matmul
// CHECK:     %[[K:.*]] = pd_op.transpose(%k, perm = [0, 2, 1])
// CHECK:     %y, {{.*}} = pd_op.attention(%q, %[[K]], %v, {{.*}}, %mask, {{.*}} scale = 0.5
// CHECK-NEXT: pd_op.fetch "y"

// -----

// Weights that are an output must be stored whole.
!x = tensor<16x4xf32>
!s = tensor<16x16xf32>
%q = pd_op.data "q" : !x
%s = pd_op.matmul(%q, %q, transpose_y = true) : (!x, !x) -> !s
%p = pd_op.softmax(%s) : (!s) -> !s
%y = pd_op.matmul(%p, %q) : (!s, !x) -> !x
pd_op.fetch "mixed" = %y : !x
pd_op.fetch "weights" = %p : !s

// CHECK:     pd_op.softmax
// CHECK-NOT: pd_op.attention
// CHECK:     pd_op.fetch "weights"
