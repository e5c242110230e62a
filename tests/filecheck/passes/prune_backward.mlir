// RUN: pir-opt %s -p prune-backward | filecheck %s
// RUN: pir-opt %s -p 'prune-backward{test=true}' | filecheck %s --check-prefix=TEST
// RUN: pir-opt %s -p prune-backward,inline-pylayer | filecheck %s --check-prefix=INLINE
// No op has a role here, as in a program from Paddle.
!t = tensor<2xf32>
!k = tensor<i64>
%x = pd_op.data "x" : !t
%dy = pd_op.data "y_grad" : !t
%w = pir.parameter "w" : !t
%key = pir.parameter "@random_state" {transient} : !k
%s, %i, %o = pir.stack_create : !pir.stack<!t>

// CHECK-NOT:  {{y_grad|stack}}
// TEST-NOT:   random
// INLINE-NOT: pir.pylayer
// CHECK:      pir.pylayer(%x, %w)
// CHECK-NEXT: ^bb0(%a: tensor<2xf32>, %b: tensor<2xf32>):
// CHECK-NOT:  tuple_push
// CHECK:      } backward stripped
// INLINE: %h = pd_op.multiply(%x, %w)
%h = pir.pylayer(%x, %w, %i) : (!t, !t, !pir.inlet<!t>) -> !t {
^bb0(%own: !pir.inlet<!t>, %a: !t, %b: !t, %outer: !pir.inlet<!t>):
  %m = pd_op.multiply(%a, %b) : (!t, !t) -> !t
  pir.tuple_push %own[%m] : !t
  pir.tuple_push %outer[%m] : !t
  pir.yield %m : !t
} backward {
^bb0(%outlet: !pir.outlet<!t>, %g: !t):
  pir.yield %g, %g : !t, !t
}
%none = pir.none
// CHECK: pd_op.dropout(%h, %none, %key
// TEST: pd_op.dropout({{.*}}is_test = true
%y, %mask = pd_op.dropout(%h, %none, %key, p = 0.5, is_test = false) : (!t, none, !k) -> (!t, tensor<2xui8>)
%advanced = pd_op.random_advance(%key) : (!k) -> !k
pir.update "@random_state" = %advanced : !k
pd_op.fetch "y" = %y : !t

// CHECK-NOT: {{update "w"|grad|tuple_pop}}
%saved = pir.tuple_pop %o : !t
%dw = pd_op.tanh_grad(%saved, %dy) : (!t, !t) -> !t
%stepped = pd_op.subtract(%w, %dw) : (!t, !t) -> !t
pir.update "w" = %stepped : !t
pd_op.fetch "w_grad" = %dw : !t
