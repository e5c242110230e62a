// RUN: pir-opt %s --split-input-file -p 'prune{fetch=y}' | filecheck %s

// A loop needs its next condition.
// CHECK: %again = pd_op.logical_not(%c)
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : tensor<i1>
%y = pir.while(%c, %x) : (tensor<i1>, !t) -> !t {
^bb0(%h: !t):
  %again = pd_op.logical_not(%c) : (tensor<i1>) -> tensor<i1>
  pir.yield %again, %h : tensor<i1>, !t
}

// -----

// The gradient of a result that goes is zeros, and a mark follows its result.
// CHECK:      %y = pir.pylayer(%x) {{.*}} non_differentiable [0]
// CHECK:      %[[ZEROS:.*]] = pd_op.full(shape = [2], value = 0)
// CHECK-NEXT: pd_op.add(%[[ZEROS]], %h)
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%unused, %y = pir.pylayer(%x) : (!t) -> (!t, !t) non_differentiable [1] {
^bb0(%i: !pir.inlet<>, %a: !t):
  pir.yield %a, %a : !t, !t
} backward {
^bb0(%o: !pir.outlet<>, %g: !t, %h: !t):
  %sum = pd_op.add(%g, %h) : (!t, !t) -> !t
  pir.yield %sum : !t
}

// -----

// Where it would be None, the result stays.
// CHECK: %unused, %y = pir.pylayer(%x)
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%unused, %y = pir.pylayer(%x) : (!t) -> (!t, !t) keeps_none {
^bb0(%i: !pir.inlet<>, %a: !t):
  pir.yield %a, %a : !t, !t
} backward {
^bb0(%o: !pir.outlet<>, %g: !t, %h: !t):
  %sum = pd_op.add(%g, %h) : (!t, !t) -> !t
  pir.yield %sum : !t
}

// -----

// An input that the forward ignores stays if it gets a gradient, even a constant one.
// CHECK: %y = pir.pylayer(%x, %w)
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%w = pd_op.data "w" : !t
%y = pir.pylayer(%x, %w) : (!t, !t) -> !t {
^bb0(%i: !pir.inlet<>, %a: !t, %b: !t):
  pir.yield %a : !t
} backward {
^bb0(%o: !pir.outlet<>, %g: !t):
  %decay = pd_op.constant dense<0.5> : !t
  pir.yield %g, %decay : !t, !t
}

// -----

// An opaque backward may give any input a gradient.
// CHECK: %y = pir.pylayer(%x, %unknown)
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%unknown = pd_op.data "unknown" : !t
%y = pir.pylayer(%x, %unknown) : (!t, !t) -> !t {
^bb0(%a: !t, %b: !t):
  pir.yield %a : !t
} backward opaque

// -----

// The random state advances while anything draws from it. Other updates and unknown ops go with
// what they act on.
// CHECK-NOT: {{pd_op.opaque|update "w"}}
// CHECK:     pir.update "@random_state"
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%w = pir.parameter "w" : !t
%step = pd_op.subtract(%w, %x) : (!t, !t) -> !t
pd_op.opaque "pd_op.check"(%x, %step) : (!t, !t) -> ()
pir.update "w" = %step : !t
%key = pir.parameter "@random_state" {transient} : tensor<i64>
%none = pir.none
%y, %mask = pd_op.dropout(%x, %none, %key, p = 0.5, is_test = false) : (!t, none, tensor<i64>) -> (!t, tensor<2xui8>)
%advanced = pd_op.random_advance(%key) : (tensor<i64>) -> tensor<i64>
pir.update "@random_state" = %advanced : tensor<i64>

// -----

// A dead result's gradient is zeros. An input stays if the backward makes something else of those.
// CHECK-NOT: pd_op.data "scaled"
// CHECK:     pd_op.data "shifted"
// CHECK:     pir.pylayer(%x, %shifted)
!t = tensor<2xf32>
%scaled = pd_op.data "scaled" : !t
%shifted = pd_op.data "shifted" : !t
%x = pd_op.data "x" : !t
%y, %dead = pir.pylayer(%x, %scaled, %shifted) : (!t, !t, !t) -> (!t, !t) {
^bb0(%i: !pir.inlet<>, %a: !t, %b: !t, %c: !t):
  %sum = pd_op.add(%b, %c) : (!t, !t) -> !t
  pir.yield %a, %sum : !t, !t
} backward {
^bb0(%o: !pir.outlet<>, %g: !t, %h: !t):
  %db = pd_op.scale(%h, scale = 2.0) : (!t) -> !t
  %dc = pd_op.scale(%h, bias = 1.0) : (!t) -> !t
  pir.yield %g, %db, %dc : !t, !t, !t
}
pd_op.fetch "y" = %y : !t
