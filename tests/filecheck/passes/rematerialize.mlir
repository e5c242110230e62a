// RUN: pir-opt %s --split-input-file -p 'rematerialize{least_bytes=1024}' | filecheck %s

// The last op reads x anyway, so it computes the tanh again.
!t = tensor<64x64xf32>
%x = pd_op.data "x" : !t
%t = pd_op.tanh(%x) : (!t) -> !t
%a = pd_op.multiply(%t, %x) : (!t, !t) -> !t
%b = pd_op.matmul(%a, %a) : (!t, !t) -> !t
%c = pd_op.matmul(%b, %b) : (!t, !t) -> !t
%d = pd_op.matmul(%c, %c) : (!t, !t) -> !t
%e = pd_op.matmul(%d, %d) : (!t, !t) -> !t
%f = pd_op.matmul(%e, %e) : (!t, !t) -> !t
%g = pd_op.multiply(%f, %t) : (!t, !t) -> !t
%y = pd_op.multiply(%g, %x) : (!t, !t) -> !t
pd_op.fetch "y" = %y : !t

// CHECK:      pd_op.tanh(%x)
// CHECK:      %f = pd_op.matmul
// CHECK-NEXT: %[[AGAIN:.*]] = pd_op.tanh(%x)
// CHECK-NEXT: pd_op.multiply(%f, %[[AGAIN]])

// -----

// A costly result is kept for a reader that is near.
!t = tensor<64x64xf32>
%x = pd_op.data "x" : !t
%near = pd_op.tanh(%x) : (!t) -> !t
%a = pd_op.multiply(%near, %x) : (!t, !t) -> !t
%b = pd_op.matmul(%a, %a) : (!t, !t) -> !t
%g = pd_op.multiply(%b, %near) : (!t, !t) -> !t
%y = pd_op.multiply(%g, %x) : (!t, !t) -> !t
pd_op.fetch "y" = %y : !t

// CHECK:     %near = pd_op.tanh(%x)
// CHECK-NOT: pd_op.tanh
