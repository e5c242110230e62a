// RUN: pir-opt %s --split-input-file -p licm | filecheck %s
// RUN: pir-opt %s --split-input-file -p eager-deletion,licm | filecheck %s

// What cannot fail leaves the loop. An integer division, an index and sizes that may not
// broadcast can fail, and a loop of no trips must not.
// CHECK:      %e = pd_op.exp(%x)
// CHECK-NEXT: %q = pd_op.divide(%e, %x)
// CHECK-NEXT: %any = pd_op.tanh(%d)
// CHECK-NEXT: pir.while
// CHECK:      pd_op.divide(%n, %n)
// CHECK-NEXT: pd_op.gather
// CHECK-NEXT: pd_op.add(%any, %x)
// CHECK-NEXT: pd_op.add(%v, %q)
!t = tensor<2xf32>
!d = tensor<?xf32>
!n = tensor<2xi64>
%x = pd_op.data "x" : !t
%d = pd_op.data "d" : !d
%n = pd_op.data "n" : !n
%c = pd_op.data "c" : tensor<i1>
%y = pir.while(%c, %x) : (tensor<i1>, !t) -> !t {
^bb0(%v: !t):
  %e = pd_op.exp(%x) : (!t) -> !t
  %q = pd_op.divide(%e, %x) : (!t, !t) -> !t
  %any = pd_op.tanh(%d) : (!d) -> !d
  %i = pd_op.divide(%n, %n) : (!n, !n) -> !n
  %g = pd_op.gather(%x, %n) : (!t, !n) -> !t
  %s = pd_op.add(%any, %x) : (!d, !t) -> !t
  %next = pd_op.add(%v, %q) : (!t, !t) -> !t
  pir.yield %c, %next : tensor<i1>, !t
}

// -----

// CHECK:      %square = pd_op.matmul(%w, %w)
// CHECK-NEXT: scf.for
// CHECK-NEXT: pd_op.add(%v, %square)
!t = tensor<2x2xf32>
func.func @main(%w: !t, %start: index, %stop: index, %step: index) -> !t {
  %y = scf.for %i = %start to %stop step %step iter_args(%v = %w) -> (!t) {
    %square = pd_op.matmul(%w, %w) : (!t, !t) -> !t
    %next = pd_op.add(%v, %square) : (!t, !t) -> !t
    scf.yield %next : !t
  }
  func.return %y : !t
}
