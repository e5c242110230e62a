// RUN: pir-opt %s --split-input-file -p eager-deletion | pir-opt --split-input-file -p eager-deletion | filecheck %s
// RUN: pir-opt %s --split-input-file -p 'eager-deletion{keep=w}' | filecheck %s --check-prefix=KEEP
!t = tensor<2xf32>
!b = tensor<i1>
%c = pd_op.data "c" : !b
%x = pd_op.data "x" : !t
%w = pd_op.data "w" : !t

// An unused result dies at once.
// CHECK:      %unused = pd_op.exp(%x)
// CHECK-NEXT: pd_kernel.free(%unused)
%unused = pd_op.exp(%x) : (!t) -> !t

// What only one branch uses is freed at the start of the other.
// CHECK:      pir.if(%c)
// CHECK-NEXT:   %s = pd_op.sin(%x)
// CHECK-NEXT:   pd_kernel.free(%x)
// CHECK:      } else {
// CHECK-NEXT:   pd_kernel.free(%x)
// CHECK-NEXT:   pir.yield %w
%y = pir.if(%c) : (!b) -> !t {
  %s = pd_op.sin(%x) : (!t) -> !t
  pir.yield %s : !t
} else {
  pir.yield %w : !t
}

// A later trip needs %w and %c, so they outlive the loop.
// CHECK:        %next = pd_op.add(%h, %w)
// CHECK-NEXT:   pd_kernel.free(%h)
// CHECK-NEXT:   pir.yield
// CHECK-NEXT: }
// CHECK-NEXT: pd_kernel.free(%c, %y, %w)
// KEEP: pd_kernel.free(%c, %y)
%z = pir.while(%c, %y) : (!b, !t) -> !t {
^bb0(%h: !t):
  %next = pd_op.add(%h, %w) : (!t, !t) -> !t
  pir.yield %c, %next : !b, !t
}

// A saved value lives until it is pushed.
// CHECK:        %e = pd_op.exp(%a)
// CHECK-NEXT:   pir.tuple_push
// CHECK-NEXT:   pd_kernel.free(%i, %a)
%r = pir.pylayer(%z) : (!t) -> !t {
^bb0(%i: !pir.inlet<!t>, %a: !t):
  %e = pd_op.exp(%a) : (!t) -> !t
  pir.tuple_push %i[%a] : !t
  pir.yield %e : !t
} backward {
^bb0(%o: !pir.outlet<!t>, %g: !t):
  pir.yield %g : !t
}
pd_op.fetch "r" = %r : !t

// -----

// What an inner branch frees is not freed again after the outer one.
// CHECK:      %inner = pir.if(%c)
// CHECK:      pir.yield %inner
// CHECK:      } else {
// CHECK:      }
// CHECK-NOT:  pd_kernel.free({{.*}}%x
// CHECK:      pd_op.fetch "y"
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : tensor<i1>
%w = pd_op.data "w" : !t
%y = pir.if(%c) : (tensor<i1>) -> !t {
  %inner = pir.if(%c) : (tensor<i1>) -> !t {
    %s = pd_op.sin(%x) : (!t) -> !t
    pir.yield %s : !t
  } else {
    pir.yield %w : !t
  }
  pir.yield %inner : !t
} else {
  pir.yield %x : !t
}
pd_op.fetch "y" = %y : !t
