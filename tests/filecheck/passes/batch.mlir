// RUN: pir-opt %s --split-input-file --verify-diagnostics -p 'batch{over=x size=8}' | filecheck %s

// Axes move up by one. What the samples share is computed once, and repeated only for an output.
// CHECK:      %x = pd_op.data "x" : tensor<8x3xf32>
// CHECK:      %e = pd_op.exp(%w) : (tensor<3x2xf32>)
// CHECK-NEXT: %h = pd_op.matmul(%x, %e) : {{.*}} -> tensor<8x2xf32>
// CHECK-NEXT: %y = pd_op.sum(%h, axis = [1]) : {{.*}} -> tensor<8xf32>
// CHECK:      pd_op.expand(%e, shape = [8, 3, 2])
%x = pd_op.data "x" : tensor<3xf32>
%w = pd_op.data "w" : tensor<3x2xf32>
%e = pd_op.exp(%w) : (tensor<3x2xf32>) -> tensor<3x2xf32>
%h = pd_op.matmul(%x, %e) : (tensor<3xf32>, tensor<3x2xf32>) -> tensor<2xf32>
%y = pd_op.sum(%h) : (tensor<2xf32>) -> tensor<f32>
pd_op.fetch "y" = %y : tensor<f32>
pd_op.fetch "e" = %e : tensor<3x2xf32>

// -----

// A layer keeps its backward, which sums the gradient of a shared operand.
// CHECK:      pir.pylayer(%x, %w) : (tensor<8x3xf32>, tensor<3xf32>) -> tensor<8x3xf32>
// CHECK:      backward
// CHECK:      %c = pd_op.clip(%dy{{.*}} -> tensor<8x3xf32>
// CHECK-NEXT: %[[SUM:.*]] = pd_op.sum(%c, axis = [0]
// CHECK-NEXT: pir.yield %dy, %[[SUM]]
!t = tensor<3xf32>
%x = pd_op.data "x" : !t
%w = pd_op.data "w" : !t
%y = pir.pylayer(%x, %w) : (!t, !t) -> !t {
^bb0(%inlet: !pir.inlet<>, %a: !t, %b: !t):
  %s = pd_op.add(%a, %b) : (!t, !t) -> !t
  pir.yield %s : !t
} backward {
^bb0(%outlet: !pir.outlet<>, %dy: !t):
  %c = pd_op.clip(%dy, min = -1.0, max = 1.0) : (!t) -> !t
  pir.yield %dy, %c : !t, !t
}
pd_op.fetch "y" = %y : !t

// -----

// A loop runs while any sample goes on. One that has finished keeps its values.
// CHECK:      pd_op.any(%c)
// CHECK-NEXT: pir.while
// CHECK:      %half = pd_op.scale(%a{{.*}} -> tensor<8xf32>
// CHECK:      pd_op.where(%again, %half, %a)
// CHECK-NEXT: pd_op.any(%again)
// CHECK:      %y = pd_op.where(%c, %{{.*}}, %x)
!t = tensor<f32>
!b = tensor<i1>
%x = pd_op.data "x" : !t
%limit = pd_op.data "limit" : !t
%c = pd_op.greater_than(%x, %limit) : (!t, !t) -> !b
%y = pir.while(%c, %x) : (!b, !t) -> !t {
^bb0(%a: !t):
  %half = pd_op.scale(%a, scale = 0.5) : (!t) -> !t
  %again = pd_op.greater_than(%half, %limit) : (!t, !t) -> !b
  pir.yield %again, %half : !b, !t
}
pd_op.fetch "y" = %y : !t

// -----

// A side of a branch runs if any sample takes it. The others borrow that sample's operands.
// CHECK:      pir.if
// CHECK:      %[[LENT:.*]] = pd_op.index_select(%x,
// CHECK-NEXT: pd_op.log(%[[LENT]])
// CHECK:      pir.if
// CHECK:      %y = pd_op.where(%c,
!t = tensor<f32>
%x = pd_op.data "x" : !t
%limit = pd_op.data "limit" : !t
%c = pd_op.greater_than(%x, %limit) : (!t, !t) -> tensor<i1>
%y = pir.if(%c) : (tensor<i1>) -> !t {
  %l = pd_op.log(%x) : (!t) -> !t
  pir.yield %l : !t
} else {
  pir.yield %limit : !t
}
pd_op.fetch "y" = %y : !t

// -----

// A value whose shape depends on the sample lives in a loop over the samples.
// CHECK:      %y = pir.while
// CHECK:      %found = pd_op.nonzero(%{{.*}}) : (tensor<3xf32>) -> tensor<?x1xi64>
// CHECK-NEXT: pd_op.sum(%found)
// CHECK:      pd_op.fetch "y" = %y : tensor<8xi64>
%x = pd_op.data "x" : tensor<3xf32>
%found = pd_op.nonzero(%x) : (tensor<3xf32>) -> tensor<?x1xi64>
%y = pd_op.sum(%found) : (tensor<?x1xi64>) -> tensor<i64>
pd_op.fetch "y" = %y : tensor<i64>

// -----

// CHECK: func.func @main(%x: tensor<8x3xf32>) -> tensor<8x3xf32>
func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = pd_op.softmax(%x, axis = 0) : (tensor<3xf32>) -> tensor<3xf32>
  func.return %y : tensor<3xf32>
}

// -----

%x = pd_op.data "x" : tensor<3xf32>
%w = pir.parameter "w" : tensor<3xf32>
// expected-error @below {{each sample would give 'w' another value}}
pir.update "w" = %x : tensor<3xf32>
