// RUN: pir-opt %s --split-input-file -p 'prune-backward{test=true}' | filecheck %s

// An input that was never used stays. An optimizer's step goes, though no gradient op leads to it.
// CHECK:     pd_op.data "idle"
// CHECK-NOT: {{sgd|rate}}
// CHECK:     pd_op.fetch "y"
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%idle = pd_op.data "idle" : !t
%rate = pd_op.data "rate" : tensor<f32>
%none = pir.none
%stepped, %master = pd_op.sgd(%x, %rate, %x, %none) : (!t, tensor<f32>, !t, none) -> (!t, none)
pd_op.fetch "stepped" = %stepped : !t
pd_op.fetch "y" = %x : !t

// -----

// Without marks, an input that is named as an output's gradient starts the backward.
// CHECK-NOT: {{GRAD|multiply}}
// CHECK:     pd_op.fetch "seeded"
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%dy = pd_op.data "seeded@GRAD" : !t
%dx = pd_op.multiply(%x, %dy) : (!t, !t) -> !t
pd_op.fetch "dx" = %dx : !t
pd_op.fetch "seeded" = %x : !t

// -----

// With marks, a pop is no sign of the backward.
// CHECK: pd_op.fetch "popped"
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%s, %i, %o = pir.stack_create : !pir.stack<!t>
pir.tuple_push %i[%x] : !t
%popped = pir.tuple_pop %o : !t
pd_op.fetch "popped" = %popped : !t
pd_op.fetch "dx" = %x {role = "backward"} : !t

// -----

// In test mode a batch norm uses its running statistics, whatever it asked for.
// CHECK:     pd_op.batch_norm({{.*}}is_test = true
// CHECK-NOT: trainable_statistics
!i = tensor<3x2xf32>
!c = tensor<2xf32>
%x = pd_op.data "x" : !i
%c = pd_op.data "c" : !c
%y, %y.rest:5 = pd_op.batch_norm(%x, %c, %c, %c, %c, is_test = false, trainable_statistics = true) : (!i, !c, !c, !c, !c) -> (!i, !c, !c, !c, !c, none)
pd_op.fetch "y" = %y : !i
