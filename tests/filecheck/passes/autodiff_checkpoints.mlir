// RUN: pir-opt %s --split-input-file -p 'autodiff{wrt=x checkpoints=4}' | filecheck %s
// RUN: pir-opt %s --split-input-file -p 'autodiff{wrt=x checkpoints=4}' 2>&1 | filecheck %s --check-prefix WARNS

// The forward keeps five states of %a, and none of %sum, which the backward does not read.
// The reverse runs on from a checkpoint in a loop of its own.
// CHECK-NOT:  pir.stack_create
// CHECK:      pir.while{{.*}}checkpoints = 4
// CHECK-SAME:   tensor<5x3xi64>, tensor<5x2xf32>) {
// CHECK:        pd_op.set_value_with_tensor
// CHECK:      pir.while{{.*}}role = "backward"
// CHECK:        pir.while
// CHECK:          pd_op.sin
// CHECK:        pd_op.cos
// CHECK:      pd_op.fetch "x@GRAD"
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%go = pd_op.data "go" : tensor<i1>
%last, %y = pir.while(%go, %x, %x) : (tensor<i1>, !t, !t) -> (!t, !t) {
^bb0(%a: !t, %sum: !t):
  %b = pd_op.sin(%a) : (!t) -> !t
  %more = pd_op.add(%sum, %b) : (!t, !t) -> !t
  %less = pd_op.less_than(%b, %a) : (!t, !t) -> tensor<2xi1>
  %again = pd_op.all(%less) : (tensor<2xi1>) -> tensor<i1>
  pir.yield %again, %b, %more : tensor<i1>, !t, !t
}
pd_op.fetch "y" = %y : !t

// -----

// A push must not be repeated.
// CHECK: pir.tuple_pop
// WARNS: pir.while: its reverse has no checkpoints and saves every trip: its body has effects
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%go = pd_op.data "go" : tensor<i1>
%stack, %inlet, %outlet = pir.stack_create : !pir.stack<tensor<i1>>
%y = pir.while(%go, %x) : (tensor<i1>, !t) -> !t {
^bb0(%a: !t):
  %b = pd_op.sin(%a) : (!t) -> !t
  pir.tuple_push %inlet[%go] : tensor<i1>
  pir.yield %go, %b : tensor<i1>, !t
}
pd_op.fetch "y" = %y : !t
