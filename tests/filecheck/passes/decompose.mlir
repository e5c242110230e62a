// RUN: pir-opt %s --split-input-file -p 'decompose{keep=softmax}' | filecheck %s
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
// A gradient op becomes its rule, and computes only the results that are not None.
// CHECK:      %dx = pd_op.multiply(%x, %x)
// CHECK-NEXT: pd_op.softmax(%dx)
%dx, %dy = pd_op.multiply_grad(%x, %x, %x) : (!t, !t, !t) -> (!t, none)
%y = pd_op.softmax(%dx) : (!t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// The parts of an op that stops the gradient stop it too.
// CHECK:      %[[S:.*]] = pd_op.multiply(%x, %x)
// CHECK-NEXT: %y = pd_op.share_data(%[[S]])
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pd_op.square(%x) {stop_gradient} : (!t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// A declared type that is sharper than the parts' stays.
// CHECK: %y = pd_op.assign({{.*}}) : (tensor<?xf32>) -> tensor<2xf32>
%x = pd_op.data "x" : tensor<?xf32>
%y = pd_op.square(%x) : (tensor<?xf32>) -> tensor<2xf32>
pd_op.fetch "y" = %y : tensor<2xf32>

// -----

// Parts are decomposed in turn: mean_all is a mean, which is a sum.
// CHECK:     pd_op.sum(%x
// CHECK-NOT: pd_op.mean
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pd_op.mean_all(%x) : (!t) -> tensor<f32>
pd_op.fetch "y" = %y : tensor<f32>
