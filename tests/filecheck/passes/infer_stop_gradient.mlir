// RUN: pir-opt %s -p infer-stop-gradient | filecheck %s
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%frozen = pd_op.data "frozen" {stop_gradient} : !t

// Without a backward, the results stop the gradient only if all that is yielded does.
// CHECK: pir.pylayer(%x, %frozen) :
%mixed:2 = pir.pylayer(%x, %frozen) : (!t, !t) -> (!t, !t) {
^bb0(%a: !t, %b: !t):
  pir.yield %a, %b : !t, !t
}
// CHECK: pir.pylayer(%frozen, %x) {stop_gradient} :
%stopped = pir.pylayer(%frozen, %x) : (!t, !t) -> !t {
^bb0(%a: !t, %b: !t):
  pir.yield %a : !t
}

// With one, a step function passes a gradient, except through a marked result.
// CHECK: pir.pylayer(%x) {stop_gradient = [1 : i64]} :
%step:2 = pir.pylayer(%x) : (!t) -> (!t, !t) non_differentiable [1] {
^bb0(%i: !pir.inlet<>, %a: !t):
  %on = pd_op.cast(%a, dtype = i1) : (!t) -> tensor<2xi1>
  %s = pd_op.cast(%on, dtype = f32) : (tensor<2xi1>) -> !t
  pir.yield %s, %a : !t, !t
} backward {
^bb0(%o: !pir.outlet<>, %g: !t, %h: !t):
  pir.yield %g : !t
}

// A gradient starts at a parameter too.
// CHECK: %e = pd_op.exp(%w) :
%w = pir.parameter "w" : !t
%e = pd_op.exp(%w) : (!t) -> !t
