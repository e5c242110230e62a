// RUN: pir-opt %s --split-input-file -p native-primitives | filecheck %s

// Reductions keep their axes, and take the last ones apart from the first.
// CHECK:      %[[ROWS:.*]] = pd_op.sum(%x, axis = [2], dtype = f32, keepdim = true)
// CHECK-NEXT: %[[ALL:.*]] = pd_op.sum(%[[ROWS]], axis = [0], dtype = f32, keepdim = true)
// CHECK-NEXT: pd_op.reshape(%[[ALL]], shape = [3])
%x = pd_op.data "x" : tensor<2x3x4xf32>
%y = pd_op.sum(%x, axis = [0, 2]) : (tensor<2x3x4xf32>) -> tensor<3xf32>
pd_op.fetch "y" = %y : tensor<3xf32>

// -----

// A middle axis is moved to the front.
// CHECK:      pd_op.transpose(%x, perm = [1, 0, 2])
// CHECK-NEXT: pd_op.max(%{{.*}}, axis = [0], keepdim = true)
%x = pd_op.data "x" : tensor<2x3x4xf32>
%y = pd_op.max(%x, axis = [1]) : (tensor<2x3x4xf32>) -> tensor<2x4xf32>
pd_op.fetch "y" = %y : tensor<2x4xf32>

// -----

// The gradient of a strided convolution's input is a product, folded.
// CHECK:     pd_op.matmul({{.*}}transpose_x = true)
// CHECK:     pd_op.fold
// CHECK-NOT: adjoint
!y = tensor<1x4x4x4xf32>
!w = tensor<4x3x2x2xf32>
%y = pd_op.data "y" : !y
%w = pd_op.data "w" : !w
%x = pd_op.conv2d_transpose(%y, %w, strides = [2, 2]) : (!y, !w) -> tensor<1x3x8x8xf32>
pd_op.fetch "x" = %x : tensor<1x3x8x8xf32>

// -----

// An op on a dynamic shape keeps its own numpy kernel.
// CHECK: pd_op.softmax
%x = pd_op.data "x" : tensor<?xf32>
%y = pd_op.softmax(%x) : (tensor<?xf32>) -> tensor<?xf32>
pd_op.fetch "y" = %y : tensor<?xf32>
