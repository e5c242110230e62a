// RUN: pir-opt %s --split-input-file -p 'autodiff{wrt=x of=y}' | filecheck %s

// Tuples come back last in, first out.
// CHECK: pd_op.divide(%y, %x)
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) : (!t) -> !t {
^bb0(%i: !pir.inlet<!t>, %a: !t):
  %e = pd_op.exp(%a) : (!t) -> !t
  pir.tuple_push %i[%a] : !t
  pir.tuple_push %i[%e] : !t
  pir.yield %e : !t
} backward {
^bb0(%o: !pir.outlet<!t>, %g: !t):
  %last = pir.tuple_pop %o : !t
  %first = pir.tuple_pop %o : !t
  %d = pd_op.divide(%last, %first) : (!t, !t) -> !t
  pir.yield %d : !t
}
pd_op.fetch "y" = %y : !t

// -----

// Pushes under a branch are repeated on a stack that leaves the layer. A slot that may hold
// either of two values stands for neither, and passes no gradient at the next order.
// CHECK:      pir.stack_create from
// CHECK-NEXT: %[[EITHER:.*]] = pir.tuple_pop {{.*}}stop_gradient
// CHECK-NEXT: pd_op.multiply(%{{.*}}, %[[EITHER]])
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : tensor<i1>
%y = pir.pylayer(%x, %c) : (!t, tensor<i1>) -> !t {
^bb0(%i: !pir.inlet<!t>, %a: !t, %b: tensor<i1>):
  %e = pd_op.exp(%a) : (!t) -> !t
  pir.if(%b) : (tensor<i1>) -> () {
    pir.tuple_push %i[%a] : !t
    pir.yield
  } else {
    pir.tuple_push %i[%e] : !t
    pir.yield
  }
  pir.yield %e : !t
} backward {
^bb0(%o: !pir.outlet<!t>, %g: !t):
  %either = pir.tuple_pop %o : !t
  %d = pd_op.multiply(%g, %either) : (!t, !t) -> !t
  %none = pir.none
  pir.yield %d, %none : !t, none
}
pd_op.fetch "y" = %y : !t

// -----

// A list's items keep their data if what takes the list reads it.
// CHECK:     pd_op.data "c"
// CHECK-NOT: pd_op.expand
// CHECK:     pd_op.fetch "x@GRAD"
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : tensor<i1>
%s = pd_op.sin(%x) : (!t) -> !t
%y = pir.pylayer(%s) : (!t) -> !t {
^bb0(%i: !pir.inlet<!t>, %a: !t):
  pir.tuple_push %i[%a] : !t
  pir.yield %a : !t
} backward {
^bb0(%o: !pir.outlet<!t>, %g: !t):
  %saved = pir.tuple_pop %o : !t
  %list = pir.combine(%g, %saved) : (!t, !t) -> !pir.list<!t, !t>
  %d = pd_op.add_n(%list) : (!pir.list<!t, !t>) -> !t
  pir.yield %d : !t
}
pd_op.fetch "y" = %y : !t

// -----

// A branch that only pops is mirrored too, or gradients would meet the wrong tuples.
// CHECK:      pd_op.data "y@GRAD"
// CHECK:      pir.if(%c) {role = "backward"} : (tensor<i1>) -> () {
// CHECK:        pir.tuple_push
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : tensor<i1>
%s, %i, %o = pir.stack_create : !pir.stack<!t>
%e = pd_op.exp(%x) : (!t) -> !t
pir.tuple_push %i[%x] : !t
pir.tuple_push %i[%e] : !t
pir.if(%c) : (tensor<i1>) -> () {
  %dropped = pir.tuple_pop %o : !t
  pir.yield
} else {
  pir.yield
}
%y = pir.tuple_pop %o : !t
pd_op.fetch "y" = %y : !t

// -----

// No gradient passes where the backward gives None, so the ops around it need no rule.
// CHECK: pd_op.opaque "custom_op.blur"
// CHECK: pd_op.fetch "x@GRAD"
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%blurred = pd_op.opaque "custom_op.blur"(%x) : (!t) -> !t
%p = pir.pylayer(%blurred) : (!t) -> !t {
^bb0(%inlet: !pir.inlet<>, %a: !t):
  pir.yield %a : !t
} backward {
^bb0(%outlet: !pir.outlet<>, %g: !t):
  %none = pir.none
  pir.yield %none : none
}
%y = pd_op.opaque "custom_op.sharpen"(%p) : (!t) -> !t
pd_op.fetch "y" = %y : !t
