// RUN: pir-opt %s -p fold-batch-norm | filecheck %s
// RUN: pir-opt %s -p inference | filecheck %s
// The factor is 6 / sqrt(3 + 1) = 3, and the shift (1 - 5) * 3 + 2.
// CHECK:      %[[W:.*]] = pd_op.constant dense<2.100000e+01>
// CHECK-NEXT: %[[C:.*]] = pd_op.conv2d(%x, %[[W]])
// CHECK-NEXT: %[[B:.*]] = pd_op.constant dense<-1.000000e+01>
// CHECK-NEXT: %y = pd_op.add(%[[C]], %[[B]]) {stop_gradient}
!i = tensor<1x1x2x2xf32>
!c = tensor<1xf32>
%x = pd_op.data "x" : !i
%w = pd_op.constant dense<7.0> : tensor<1x1x1x1xf32>
%b = pd_op.constant dense<1.0> : tensor<1x1x1x1xf32>
%mean = pd_op.constant dense<5.0> : !c
%variance = pd_op.constant dense<3.0> : !c
%scale = pd_op.constant dense<6.0> : !c
%bias = pd_op.constant dense<2.0> : !c
%conv = pd_op.conv2d(%x, %w) : (!i, tensor<1x1x1x1xf32>) -> !i
%sum = pd_op.add(%conv, %b) : (!i, tensor<1x1x1x1xf32>) -> !i
%y, %rest:5 = pd_op.batch_norm(%sum, %mean, %variance, %scale, %bias, is_test = true, epsilon = 1.0) {stop_gradient} : (!i, !c, !c, !c, !c) -> (!i, !c, !c, !c, !c, none)
pd_op.fetch "y" = %y : !i
