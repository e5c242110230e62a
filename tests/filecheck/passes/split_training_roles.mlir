// RUN: pir-opt %s -p 'autodiff{wrt=w of=y},split-training{part=forward}' | filecheck %s
// An optimizer's step goes with the backward, unless it is marked as part of the forward.
// CHECK-NOT: %late
// CHECK:     %early, {{.*}} = pd_op.sgd
// CHECK-NOT: %late
// CHECK:     pd_op.fetch "early"
!t = tensor<2xf32>
%w = pd_op.data "w" : !t
%rate = pd_op.data "rate" : tensor<f32>
%none = pir.none
%y = pd_op.exp(%w) : (!t) -> !t
%late, %0 = pd_op.sgd(%w, %rate, %y, %none) : (!t, tensor<f32>, !t, none) -> (!t, none)
%early, %1 = pd_op.sgd(%y, %rate, %w, %none) {role = "forward"} : (!t, tensor<f32>, !t, none) -> (!t, none)
pd_op.fetch "y" = %y : !t
pd_op.fetch "late" = %late : !t
pd_op.fetch "early" = %early : !t
