// RUN: pir-opt %s -p 'autodiff{wrt=x,b},canonicalize,cse' | filecheck %s

// The gradients of sum((x + b) * x - exp(x)), as one would write them.
// CHECK:      %[[DY:.*]] = pd_op.data "y@GRAD"
// CHECK-NOT:  {{_as|pd_op.full|pd_op.assign}}
// CHECK:      %[[DSUM:[0-9]+]] = pd_op.multiply(%[[DY]], %x)
// CHECK-NOT:  {{_as|pd_op.full|pd_op.assign}}
// CHECK:      %b.grad = pd_op.sum(%[[DSUM]], axis = [0]) {role = "backward"}
!t = tensor<2x3xf32>
%x = pd_op.data "x" : !t
%b = pd_op.data "b" : tensor<3xf32>
%0 = pd_op.add(%x, %b) : (!t, tensor<3xf32>) -> !t
%1 = pd_op.multiply(%0, %x) : (!t, !t) -> !t
%2 = pd_op.exp(%x) : (!t) -> !t
%3 = pd_op.subtract(%1, %2) : (!t, !t) -> !t
%y = pd_op.sum(%3) : (!t) -> tensor<f32>
pd_op.fetch "y" = %y : tensor<f32>
