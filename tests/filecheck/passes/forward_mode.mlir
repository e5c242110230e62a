// RUN: pir-opt %s --split-input-file --verify-diagnostics -p 'forward-mode{wrt=x},canonicalize' | filecheck %s

// An op's tangent is its gradient rule transposed. Nothing of that backward is left.
// CHECK:      %[[DX:.*]] = pd_op.data "x@TANGENT" {defaults_to_ones}
// CHECK:      %y = pd_op.exp(%x)
// CHECK-NEXT: %y.tangent = pd_op.multiply(%[[DX]], %y)
// CHECK-NEXT: pd_op.fetch "y" = %y
// CHECK-NEXT: pd_op.fetch "y@TANGENT" = %y.tangent
!t = tensor<3xf32>
%x = pd_op.data "x" : !t
%y = pd_op.exp(%x) : (!t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// A loop carries a tangent for each value that moves, and saves nothing.
// CHECK:     %y, %y.tangent = pir.while(%c, %x, %{{.*}})
// CHECK-NOT: pir.tuple_push
// CHECK:     pir.yield %{{.*}}, %s, %s.tangent
!t = tensor<f32>
!b = tensor<i1>
%x = pd_op.data "x" : !t
%limit = pd_op.data "limit" : !t
%c = pd_op.greater_than(%x, %limit) : (!t, !t) -> !b
%y = pir.while(%c, %x) : (!b, !t) -> !t {
^bb0(%a: !t):
  %s = pd_op.sin(%a) : (!t) -> !t
  %again = pd_op.greater_than(%s, %limit) : (!t, !t) -> !b
  pir.yield %again, %s : !b, !t
}
pd_op.fetch "y" = %y : !t

// -----

// A layer's tangent comes from its backward, not from its forward.
// CHECK:      %[[DX:.*]] = pd_op.data "x@TANGENT"
// CHECK:      pir.pylayer
// CHECK:      pir.yield %dx
// CHECK-NEXT: }
// CHECK-NEXT: %y.tangent = pd_op.multiply(%[[DX]], %x)
!t = tensor<3xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) : (!t) -> !t {
^bb0(%inlet: !pir.inlet<!t>, %a: !t):
  pir.tuple_push %inlet[%a] : !t
  %s = pd_op.sign(%a) : (!t) -> !t
  pir.yield %s : !t
} backward {
^bb0(%outlet: !pir.outlet<!t>, %dy: !t):
  %saved = pir.tuple_pop %outlet : !t
  %dx = pd_op.multiply(%dy, %saved) : (!t, !t) -> !t
  pir.yield %dx : !t
}
pd_op.fetch "y" = %y : !t

// -----

!t = tensor<3xf32>
%x = pd_op.data "x" : !t
// expected-error @below {{its backward is not known to be linear}}
%y = pir.pylayer(%x) : (!t) -> !t {
^bb0(%inlet: !pir.inlet<>, %a: !t):
  pir.yield %a : !t
} backward {
^bb0(%outlet: !pir.outlet<>, %dy: !t):
  %dx = pd_op.clip(%dy, min = -1.0, max = 1.0) : (!t) -> !t
  pir.yield %dx : !t
}
pd_op.fetch "y" = %y : !t
