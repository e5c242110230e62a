// A layer that rounds, and lets the gradient through as if it had not: a straight-through
// estimator. Its second result is None. The forward saves x, and the backward blocks the
// gradient wherever |x| > 2.
!t = tensor<4xf32>
%x = pd_op.data "x" : !t
%y, %nothing = pir.pylayer(%x) : (!t) -> (!t, none) {
^bb0(%inlet: !pir.inlet<!t>, %a: !t):
  pir.tuple_push %inlet[%a] : !t
  %rounded = pd_op.round(%a) : (!t) -> !t
  %none = pir.none
  pir.yield %rounded, %none : !t, none
} backward {
^bb0(%outlet: !pir.outlet<!t>, %dy: !t):
  %saved = pir.tuple_pop %outlet : !t
  %size = pd_op.abs(%saved) : (!t) -> !t
  %limit = pd_op.full(shape = [], value = 2.0) : () -> tensor<f32>
  %inside = pd_op.less_equal(%size, %limit) : (!t, tensor<f32>) -> tensor<4xi1>
  %mask = pd_op.cast(%inside, dtype = f32) : (tensor<4xi1>) -> !t
  %dx = pd_op.multiply(%dy, %mask) : (!t, !t) -> !t
  pir.yield %dx : !t
}
pd_op.fetch "y" = %y : !t
pd_op.fetch "nothing" = %nothing : none
