// RUN: pir-opt %s --split-input-file -p cse,canonicalize,dce | filecheck %s

// Stacks, pushes and pops are neither merged nor dropped. An unused stack goes.
// CHECK-LABEL: pd_op.data "stacks"
// CHECK-NEXT: pir.stack_create
// CHECK-NEXT: pir.stack_create
// CHECK-NEXT: pir.tuple_push %i[
// CHECK-NEXT: pir.tuple_push %i[
// CHECK-NEXT: pir.tuple_push %j[
// CHECK-NEXT: %before = pir.has_elements
// CHECK-NEXT: pir.tuple_pop
// CHECK-NEXT: pir.tuple_pop
// CHECK-NEXT: %after = pir.has_elements
!t = tensor<2xf32>
%x = pd_op.data "stacks" : !t
%s, %i, %o = pir.stack_create : !pir.stack<!t>
%u, %j, %p = pir.stack_create : !pir.stack<!t>
%unused:3 = pir.stack_create : !pir.stack<!t>
pir.tuple_push %i[%x] : !t
pir.tuple_push %i[%x] : !t
pir.tuple_push %j[%x] : !t
%before = pir.has_elements %s : tensor<i1>
%dropped = pir.tuple_pop %o : !t
%kept = pir.tuple_pop %o : !t
%after = pir.has_elements %s : tensor<i1>
pd_op.fetch "before" = %before : tensor<i1>
pd_op.fetch "after" = %after : tensor<i1>

// -----

// An unused layer goes though it saves. One that pushes on an outer stack stays.
// CHECK-LABEL: pd_op.data "layers"
// CHECK-NOT: %own
// CHECK: %outer = pir.pylayer
!t = tensor<2xf32>
%x = pd_op.data "layers" : !t
%s, %i, %o = pir.stack_create : !pir.stack<!t>
%own = pir.pylayer(%x) : (!t) -> !t {
^bb0(%inlet: !pir.inlet<!t>, %a: !t):
  pir.tuple_push %inlet[%a] : !t
  pir.yield %a : !t
} backward {
^bb0(%outlet: !pir.outlet<!t>, %g: !t):
  pir.yield %g : !t
}
%outer = pir.pylayer(%x, %i) : (!t, !pir.inlet<!t>) -> !t {
^bb0(%a: !t, %inlet: !pir.inlet<!t>):
  pir.tuple_push %inlet[%a] : !t
  pir.yield %a : !t
}

// -----

// A backward keeps its own constant, a constant operand becomes an attribute, and an unknown op stays.
// CHECK-LABEL: pd_op.data "isolation"
// CHECK: } backward {
// CHECK:   %k = pd_op.full
// CHECK: pd_op.scale(%y, scale = 2.0)
// CHECK: pd_op.opaque "pd_op.print"
!t = tensor<1xf32>
%x = pd_op.data "isolation" : !t
%two = pd_op.full(shape = [1], value = 2.0) : () -> !t
%y = pir.pylayer(%x) : (!t) -> !t {
^bb0(%inlet: !pir.inlet<>, %a: !t):
  pir.yield %a : !t
} backward {
^bb0(%outlet: !pir.outlet<>, %g: !t):
  %k = pd_op.full(shape = [1], value = 2.0) : () -> !t
  pir.yield %k : !t
}
%z = pd_op.scale(%y, scale = %two) : (!t, !t) -> !t
%printed = pd_op.opaque "pd_op.print"(%z) : (!t) -> !t

// -----

// Equal layers with a backward stay apart, also inside equal branches: a backward that is not
// linear would give another result for the sum of their gradients. Those without one merge.
// CHECK-LABEL: pd_op.data "twice"
// CHECK: %first = pir.pylayer
// CHECK: %second = pir.pylayer
// CHECK: %third = pir.if
// CHECK: %fourth = pir.if
// CHECK: pd_op.add(%plain, %plain)
!t = tensor<2xf32>
%x = pd_op.data "twice" : !t
%c = pd_op.data "c" : tensor<i1>
%first = pir.pylayer(%x) : (!t) -> !t {
^bb0(%inlet: !pir.inlet<>, %a: !t):
  pir.yield %a : !t
} backward {
^bb0(%outlet: !pir.outlet<>, %g: !t):
  %sign = pd_op.sign(%g) : (!t) -> !t
  pir.yield %sign : !t
}
%second = pir.pylayer(%x) : (!t) -> !t {
^bb0(%inlet: !pir.inlet<>, %a: !t):
  pir.yield %a : !t
} backward {
^bb0(%outlet: !pir.outlet<>, %g: !t):
  %sign = pd_op.sign(%g) : (!t) -> !t
  pir.yield %sign : !t
}
%third = pir.if(%c) : (tensor<i1>) -> !t {
  %y = pir.pylayer(%x) : (!t) -> !t {
  ^bb0(%inlet: !pir.inlet<>, %a: !t):
    pir.yield %a : !t
  } backward {
  ^bb0(%outlet: !pir.outlet<>, %g: !t):
    %sign = pd_op.sign(%g) : (!t) -> !t
    pir.yield %sign : !t
  }
  pir.yield %y : !t
} else {
  pir.yield %x : !t
}
%fourth = pir.if(%c) : (tensor<i1>) -> !t {
  %y = pir.pylayer(%x) : (!t) -> !t {
  ^bb0(%inlet: !pir.inlet<>, %a: !t):
    pir.yield %a : !t
  } backward {
  ^bb0(%outlet: !pir.outlet<>, %g: !t):
    %sign = pd_op.sign(%g) : (!t) -> !t
    pir.yield %sign : !t
  }
  pir.yield %y : !t
} else {
  pir.yield %x : !t
}
%plain = pir.pylayer(%x) : (!t) -> !t {
^bb0(%a: !t):
  pir.yield %a : !t
}
%again = pir.pylayer(%x) : (!t) -> !t {
^bb0(%a: !t):
  pir.yield %a : !t
}
%both = pd_op.add(%plain, %again) : (!t, !t) -> !t
pd_op.opaque "pd_op.print"(%first, %second, %third, %fourth, %both) : (!t, !t, !t, !t, !t) -> ()
