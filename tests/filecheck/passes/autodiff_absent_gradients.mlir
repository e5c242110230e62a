// RUN: pir-opt %s --split-input-file -p 'autodiff{wrt=x}' | filecheck %s

// Only one branch uses %r, so the rule of sqrt runs only if that branch did.
// CHECK-LABEL: pd_op.data "one_side"
// CHECK:       %[[DR:.*]] = pir.if(%c) {role = "backward"}
// CHECK:       %[[DX:.*]] = pir.if(%c) {role = "backward"}
// CHECK:         pd_op.divide
// CHECK:       } else {
// CHECK-NEXT:    pd_op.full(shape = [2], value = 0)
// CHECK:       pd_op.fetch "x@GRAD" = %[[DX]]
!t = tensor<2xf32>
%c = pd_op.data "one_side" : tensor<i1>
%x = pd_op.data "x" : !t
%w = pd_op.data "w" : !t
%r = pd_op.sqrt(%x) : (!t) -> !t
%y = pir.if(%c) : (tensor<i1>) -> !t {
  pir.yield %r : !t
} else {
  pir.yield %w : !t
}
pd_op.fetch "y" = %y : !t

// -----

// Each branch uses one of two values that come from %r. So %r always has a gradient.
// CHECK-LABEL: pd_op.data "both_sides"
// CHECK:       pd_op.logical_not(%c)
// CHECK:       pd_op.add
// CHECK-NOT:   pir.if
// CHECK:       pd_op.divide
// CHECK:       pd_op.fetch "x@GRAD"
!t = tensor<2xf32>
%c = pd_op.data "both_sides" : tensor<i1>
%x = pd_op.data "x" : !t
%r = pd_op.sqrt(%x) : (!t) -> !t
%a = pd_op.exp(%r) : (!t) -> !t
%b = pd_op.sin(%r) : (!t) -> !t
%y = pir.if(%c) : (tensor<i1>) -> !t {
  pir.yield %a : !t
} else {
  pir.yield %b : !t
}
pd_op.fetch "y" = %y : !t

// -----

// What a loop captures has a gradient only if there was a trip. The loop itself needs no flag.
// CHECK-LABEL: pd_op.data "captured"
// CHECK:       %[[ANY:.*]] = pd_op.greater_than(%trips
// CHECK-NEXT:  pir.while(%[[ANY]], {{.*}} -> (tensor<i64>, tensor<2xf32>, tensor<2xf32>)
// CHECK-NOT:     pir.if
// CHECK:         pir.yield
// CHECK:       pir.if(%[[ANY]])
// CHECK:         pd_op.divide
!t = tensor<2xf32>
%go = pd_op.data "captured" : tensor<i1>
%x = pd_op.data "x" : !t
%r = pd_op.sqrt(%x) : (!t) -> !t
%y = pir.while(%go, %x) : (tensor<i1>, !t) -> !t {
^bb0(%h: !t):
  %next = pd_op.add(%h, %r) : (!t, !t) -> !t
  pir.yield %go, %next : tensor<i1>, !t
}
pd_op.fetch "y" = %y : !t

// -----

// Nothing uses the last trip's root, so its gradient has a flag, which starts as false.
// CHECK-LABEL: pd_op.data "unused_result"
// CHECK:       %[[ABSENT:.*]] = pd_op.full(shape = [], value = false
// CHECK:       pir.while({{.*}}, %[[ABSENT]]) {role = "backward"}
// CHECK-NEXT:  ^{{.*}}, %[[FLAG:[a-z0-9_.]*]]: tensor<i1>):
// CHECK:         pir.if(%[[FLAG]])
// CHECK:           pd_op.divide
!t = tensor<2xf32>
%go = pd_op.data "unused_result" : tensor<i1>
%x = pd_op.data "x" : !t
%y, %unused = pir.while(%go, %x, %x) : (tensor<i1>, !t, !t) -> (!t, !t) {
^bb0(%h: !t, %r: !t):
  %next = pd_op.add(%h, %r) : (!t, !t) -> !t
  %root = pd_op.sqrt(%h) : (!t) -> !t
  pir.yield %go, %next, %root : tensor<i1>, !t, !t
}
pd_op.fetch "y" = %y : !t

// -----

// A tuple that is never popped has no gradient.
// CHECK-LABEL: pd_op.data "never_popped"
// CHECK:       %[[POPPED:.*]] = pir.has_elements
// CHECK:       pir.if(%[[POPPED]])
// CHECK:         pir.tuple_pop
// CHECK:       %[[EARLIER:.*]] = pir.has_elements
// CHECK:       pir.if(%[[EARLIER]])
// CHECK:         pir.tuple_pop
// CHECK:       pir.if(%[[EARLIER]])
// CHECK:         pd_op.divide
!t = tensor<2xf32>
%unused = pd_op.data "never_popped" : !t
%x = pd_op.data "x" : !t
%stack, %inlet, %outlet = pir.stack_create : !pir.stack<!t>
%r = pd_op.sqrt(%x) : (!t) -> !t
pir.tuple_push %inlet[%r] : !t
pir.tuple_push %inlet[%x] : !t
%y = pir.tuple_pop %outlet : !t
pd_op.fetch "y" = %y : !t

// -----

// A keeps_none backward learns at run time that a gradient is None. Its `absent` zeros are None.
// CHECK-LABEL: pd_op.data "keeps_none"
// CHECK:       %[[IS_NONE:.*]] = pd_op.logical_not(%c)
// CHECK:       %{{.*}}, %[[GIVEN:.*]] = pir.if(%[[IS_NONE]])
// CHECK:       pir.if(%[[GIVEN]])
// CHECK:         pd_op.divide
!t = tensor<2xf32>
%c = pd_op.data "keeps_none" : tensor<i1>
%x = pd_op.data "x" : !t
%r = pd_op.sqrt(%x) : (!t) -> !t
%p, %q = pir.pylayer(%r) : (!t) -> (!t, !t) keeps_none {
^bb0(%i: !pir.inlet<>, %a: !t):
  pir.yield %a, %a : !t, !t
} backward {
^bb0(%o: !pir.outlet<>, %g: !t, %h: !t):
  %none = pir.is_none %g : !t -> tensor<i1>
  %d = pir.if(%none) : (tensor<i1>) -> !t {
    %zeros = pd_op.full(shape = [2], value = 0) {absent} : () -> !t
    pir.yield %zeros : !t
  } else {
    pir.yield %g : !t
  }
  pir.yield %d : !t
}
%y = pir.if(%c) : (tensor<i1>) -> !t {
  pir.yield %p : !t
} else {
  pir.yield %q : !t
}
pd_op.fetch "y" = %y : !t
