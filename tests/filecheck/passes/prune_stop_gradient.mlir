// RUN: pir-opt %s -p 'prune{fetch=b,c}' | filecheck %s

// The list of stopped results follows them to their new indices.
// CHECK: %b, %c = pir.if(%flag) {stop_gradient = [0 : i64]}
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%flag = pd_op.data "flag" : tensor<i1>
%a, %b, %c = pir.if(%flag) {stop_gradient = [1]} : (tensor<i1>) -> (!t, !t, !t) {
  pir.yield %x, %x, %x : !t, !t, !t
} else {
  pir.yield %x, %x, %x : !t, !t, !t
}
