// RUN: pir-opt %s --split-input-file -p inline-pylayer | filecheck %s

// The body takes the role of the layer.
// CHECK:     %y = pd_op.exp(%x) {role = "backward"}
// CHECK-NOT: pir.
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) {role = "backward"} : (!t) -> !t {
^bb0(%inlet: !pir.inlet<!t>, %a: !t):
  %e = pd_op.exp(%a) : (!t) -> !t
  pir.tuple_push %inlet[%e] : !t
  pir.yield %e : !t
} backward {
^bb0(%outlet: !pir.outlet<!t>, %g: !t):
  pir.yield %g : !t
}
pd_op.fetch "y" = %y : !t
