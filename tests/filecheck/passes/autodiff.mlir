// RUN: pir-opt %s --split-input-file --verify-diagnostics -p 'autodiff{wrt=x}' | filecheck %s

// The backward region is cloned. A saved input becomes the operand, a saved output the result,
// and anything else a new result that passes no gradient. An unused output's gradient is zeros.
// CHECK:      %y, %other, %saved = pir.pylayer(%x) {{.*}} non_differentiable [2]
// CHECK:      %[[DY:.*]] = pd_op.data "y@GRAD" {role = "backward", defaults_to_ones}
// CHECK-NEXT: %[[ZERO:.*]] = pd_op.full(shape = [2], value = 0)
// CHECK-NEXT: = pd_op.multiply(%[[DY]], %x) {role = "backward"}
// CHECK-NEXT: = pd_op.multiply(%{{.*}}, %y)
// CHECK-NEXT: = pd_op.multiply(%{{.*}}, %saved)
// CHECK-NEXT: %[[DX:.*]] = pd_op.add(%{{.*}}, %[[ZERO]])
// CHECK-NEXT: pd_op.fetch "x@GRAD" = %[[DX]]
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y, %other = pir.pylayer(%x) : (!t) -> (!t, !t) {
^bb0(%i: !pir.inlet<!t, !t, !t>, %a: !t):
  %inner = pd_op.exp(%a) : (!t) -> !t
  %out = pd_op.sign(%inner) : (!t) -> !t
  pir.tuple_push %i[%a, %out, %inner] : !t, !t, !t
  pir.yield %out, %a : !t, !t
} backward {
^bb0(%o: !pir.outlet<!t, !t, !t>, %g: !t, %h: !t):
  %s:3 = pir.tuple_pop %o : !t, !t, !t
  %0 = pd_op.multiply(%g, %s#0) : (!t, !t) -> !t
  %1 = pd_op.multiply(%0, %s#1) : (!t, !t) -> !t
  %2 = pd_op.multiply(%1, %s#2) : (!t, !t) -> !t
  %3 = pd_op.add(%2, %h) : (!t, !t) -> !t
  pir.yield %3 : !t
}
pd_op.fetch "y" = %y : !t

// -----

// With keeps_none the unused output's gradient is None, and the branch on it folds.
// CHECK:      %[[DY:.*]] = pd_op.data "first@GRAD"
// CHECK-NEXT: pd_op.fetch "x@GRAD" = %[[DY]]
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y:2 = pir.pylayer(%x) : (!t) -> (!t, !t) keeps_none {
^bb0(%i: !pir.inlet<>, %a: !t):
  pir.yield %a, %a : !t, !t
} backward {
^bb0(%o: !pir.outlet<>, %g: !t, %h: !t):
  %absent = pir.is_none %h : !t -> tensor<i1>
  %d = pir.if(%absent) : (tensor<i1>) -> !t {
    pir.yield %g : !t
  } else {
    %sum = pd_op.add(%g, %h) : (!t, !t) -> !t
    pir.yield %sum : !t
  }
  pir.yield %d : !t
}
pd_op.fetch "first" = %y#0 : !t

// -----

// CHECK: pd_op.add: uses the gradient of an unused result, which is None
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y:2 = pir.pylayer(%x) : (!t) -> (!t, !t) keeps_none {
^bb0(%i: !pir.inlet<>, %a: !t):
  pir.yield %a, %a : !t, !t
} backward {
^bb0(%o: !pir.outlet<>, %g: !t, %h: !t):
  %sum = pd_op.add(%g, %h) : (!t, !t) -> !t
  pir.yield %sum : !t
}
pd_op.fetch "first" = %y#0 : !t

// -----

// A loop saves only what this gradient reads: %w is constant, so %h is not saved.
// CHECK-LABEL: pd_op.data "go"
// CHECK-NOT:   pir.stack_create
// CHECK:       %y, %trips = pir.while
// CHECK:       pir.while(%{{.*}}, %trips, %y_GRAD)
!t = tensor<2xf32>
%go = pd_op.data "go" : tensor<i1>
%x = pd_op.data "x" : !t
%w = pd_op.data "w" : !t
%y = pir.while(%go, %x) : (tensor<i1>, !t) -> !t {
^bb0(%h: !t):
  %next = pd_op.multiply(%h, %w) : (!t, !t) -> !t
  pir.yield %go, %next : tensor<i1>, !t
}
pd_op.fetch "y" = %y : !t

// -----

// A stopped gradient is None, and a name that is taken gets a number.
// CHECK:      %[[NONE:.*]] = pir.none
// CHECK-NEXT: pd_op.fetch "x@GRAD2" = %[[NONE]]
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pd_op.exp(%x) {stop_gradient} : (!t) -> !t
pd_op.fetch "x@GRAD" = %y : !t

// -----

// CHECK: pir.pylayer: cannot be differentiated: its backward is opaque
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) : (!t) -> !t {
^bb0(%a: !t):
  %b = pd_op.share_data(%a) : (!t) -> !t
  pir.yield %b : !t
} backward opaque
pd_op.fetch "y" = %y : !t

// -----

// CHECK: pir.pylayer: cannot be differentiated: it has no backward
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) : (!t) -> !t {
^bb0(%a: !t):
  pir.yield %a : !t
}
pd_op.fetch "y" = %y : !t

// -----

// CHECK: custom_op.blur: cannot be differentiated: it has no gradient rule
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pd_op.opaque "custom_op.blur"(%x) : (!t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// In someone else's function, gradients become arguments and results.
// CHECK: func.func @f(%x: tensor<2xf32>, %n: i32, %y_GRAD: tensor<2xf32>) -> (tensor<2xf32>, i32, tensor<2xf32>)
// CHECK-NEXT: arith.addi
func.func @f(%x: tensor<2xf32>, %n: i32) -> (tensor<2xf32>, i32) {
  %m = arith.addi %n, %n : i32
  %y = pd_op.exp(%x) : (tensor<2xf32>) -> tensor<2xf32>
  func.return %y, %m : tensor<2xf32>, i32
}

// -----

// A parameter that is read twice collects both gradients.
// CHECK:     pir.parameter "x"
// CHECK-NOT: pir.parameter
// CHECK:     pd_op.multiply(%x, %x)
!t = tensor<2xf32>
%x = pir.parameter "x" : !t
%again = pir.parameter "x" : !t
%y = pd_op.multiply(%x, %again) : (!t, !t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// The default gradient of an output of dynamic size is stretched to that size.
// CHECK: %[[DY:.*]] = pd_op.data "dynamic@GRAD"
// CHECK-NEXT: pd_op.expand_as(%[[DY]], %x
%x = pd_op.data "x" : tensor<?xf32>
pd_op.fetch "dynamic" = %x : tensor<?xf32>

// -----

// An item's gradient goes to that item.
// CHECK:      %[[DY:.*]] = pd_op.data "item@GRAD"
// CHECK-NEXT: pd_op.fetch "x@GRAD" = %[[DY]]
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%w = pd_op.data "w" : !t
%list = pir.combine(%w, %x) : (!t, !t) -> !pir.list<!t, !t>
%y = pir.slice %list[1] : (!pir.list<!t, !t>) -> !t
pd_op.fetch "item" = %y : !t
