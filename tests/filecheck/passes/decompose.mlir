// RUN: pir-opt %s -p 'decompose{keep=softmax}' | filecheck %s
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
// A gradient op becomes its rule, and computes only the results that are not None.
// CHECK:      %dx = pd_op.multiply(%x, %x)
// CHECK-NEXT: pd_op.softmax(%dx)
%dx, %dy = pd_op.multiply_grad(%x, %x, %x) : (!t, !t, !t) -> (!t, none)
%y = pd_op.softmax(%dx) : (!t) -> !t
pd_op.fetch "y" = %y : !t
