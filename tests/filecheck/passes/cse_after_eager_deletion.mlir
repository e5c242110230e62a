// RUN: pir-opt %s -p eager-deletion,cse | filecheck %s

// The frees go first: the merged value lives longer than they say.
// CHECK:      %a = pd_op.exp(%x)
// CHECK-NEXT: %b = pd_op.sin(%a)
// CHECK-NEXT: pd_op.add(%a, %b)
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%a = pd_op.exp(%x) : (!t) -> !t
%b = pd_op.sin(%a) : (!t) -> !t
%c = pd_op.exp(%x) : (!t) -> !t
%d = pd_op.add(%c, %b) : (!t, !t) -> !t
pd_op.fetch "d" = %d : !t
