// RUN: %python %S/square_opt.py %s -p use-square | filecheck %s
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
// CHECK: %a = pd_op.square(%x)
%a = pd_op.multiply(%x, %x) : (!t, !t) -> !t
// A product of two values stays.
// CHECK: %b = pd_op.multiply(%a, %x)
%b = pd_op.multiply(%a, %x) : (!t, !t) -> !t
pd_op.fetch "b" = %b : !t
