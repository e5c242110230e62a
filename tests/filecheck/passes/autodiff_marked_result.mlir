// RUN: pir-opt %s -p 'autodiff{wrt=x,mask}' | filecheck %s
// A marked result has a gradient when asked for one, but the layer's backward gets zeros.
// CHECK:      %[[ZEROS:.*]] = pd_op.full(shape = [2], value = 0)
// CHECK-NEXT: pd_op.subtract(%{{.*}}, %[[ZEROS]])
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y, %mask = pir.pylayer(%x) : (!t) -> (!t, !t) non_differentiable [1] {
^bb0(%i: !pir.inlet<>, %a: !t):
  pir.yield %a, %a : !t, !t
} backward {
^bb0(%o: !pir.outlet<>, %g: !t, %h: !t):
  %d = pd_op.subtract(%g, %h) : (!t, !t) -> !t
  pir.yield %d : !t
}
%z = pd_op.add(%y, %mask) : (!t, !t) -> !t
pd_op.fetch "z" = %z : !t
