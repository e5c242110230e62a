// RUN: pir-opt %s -p 'prune{fetch=kept}' | filecheck %s
// RUN: pir-opt %s -p 'prune{feed=h_1 fetch=h_2}' | filecheck %s --check-prefix=MIDDLE
// RUN: not pir-opt %s -p 'prune{fetch=keppt}' 2>&1 | filecheck %s --check-prefix=TYPO
// RUN: not pir-opt %s -p 'prune{feed=x fetch=kept}' 2>&1 | filecheck %s --check-prefix=UNREACHED
// RUN: pir-opt %s -p 'prune{feed=h_1 fetch=seeded}' | filecheck %s --check-prefix=DEFAULT
!t = tensor<2xf32>
!b = tensor<i1>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : !b
%w = pir.parameter "w" : !t

// MIDDLE:      %[[IN:.*]] = pd_op.data "h_1"
// MIDDLE-NEXT: %[[OUT:.*]] = pd_op.cos(%[[IN]])
// MIDDLE-NEXT: pd_op.fetch "h_2" = %[[OUT]]
// MIDDLE-NEXT: }
%h_1 = pd_op.sin(%x) : (!t) -> !t
%h_2 = pd_op.cos(%h_1) : (!t) -> !t

// An input with a default need not be among the feeds.
// DEFAULT: pd_op.data "seed"
%seed = pd_op.data "seed" {defaults_to_ones} : !t
%seeded = pd_op.multiply(%h_1, %seed) : (!t, !t) -> !t

// The dead result goes with its operand, its saved slot, its gradient and the parameter.
// CHECK-NOT:  pir.parameter
// CHECK:      %p = pir.pylayer(%x)
// CHECK-NEXT: ^bb0(%i: !pir.inlet<tensor<2xf32>>, %a: tensor<2xf32>):
// CHECK-NEXT:   pir.tuple_push %i[%a]
// CHECK:      ^bb0(%o: !pir.outlet<tensor<2xf32>>, %dp: tensor<2xf32>):
// CHECK-NEXT:   %sa = pir.tuple_pop
// CHECK-NEXT:   %da = pd_op.multiply
// CHECK-NEXT:   pir.yield %da :
%p, %q = pir.pylayer(%x, %w) : (!t, !t) -> (!t, !t) {
^bb0(%i: !pir.inlet<!t, !t>, %a: !t, %b: !t):
  pir.tuple_push %i[%a, %b] : !t, !t
  pir.yield %a, %b : !t, !t
} backward {
^bb0(%o: !pir.outlet<!t, !t>, %dp: !t, %dq: !t):
  %sa, %sb = pir.tuple_pop %o : !t, !t
  %da = pd_op.multiply(%dp, %sa) : (!t, !t) -> !t
  %db = pd_op.multiply(%dq, %sb) : (!t, !t) -> !t
  pir.yield %da, %db : !t, !t
}

// So does a dead loop value, and the branch's result that only it needed.
// CHECK:      %kept = pir.while(%c, %p)
// CHECK-NEXT: ^bb0(%u: tensor<2xf32>):
// CHECK-NEXT:   %next = pir.if(%c)
// CHECK-NEXT:     pir.yield %u :
%kept, %dead = pir.while(%c, %p, %q) : (!b, !t, !t) -> (!t, !t) {
^bb0(%u: !t, %v: !t):
  %next, %spare = pir.if(%c) : (!b) -> (!t, !t) {
    %e = pd_op.exp(%v) : (!t) -> !t
    pir.yield %u, %e : !t, !t
  } else {
    pir.yield %p, %v : !t, !t
  }
  pir.yield %c, %next, %spare : !b, !t, !t
}
// CHECK-NOT: "dead"
pd_op.fetch "dead" = %dead : !t

// TYPO: error: no value is named 'keppt'; did you mean 'kept'
// UNREACHED: error: {{.*}}the input 'c' is missing
