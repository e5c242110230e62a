// RUN: pir-opt %s --split-input-file -p fuse-kernels,outline-native,plan-buffers | filecheck %s

// The kernel of `%c` is the last to read `%a`, element by element, and so writes over it.
// CHECK: offsets = array<i64: 0>
// CHECK: offsets = array<i64: 256>
// CHECK: offsets = array<i64: 0>
!t = tensor<8x8xf32>
%x = pd_op.data "x" : !t
%a = pd_op.matmul(%x, %x) : (!t, !t) -> !t
%b = pd_op.matmul(%a, %a) : (!t, !t) -> !t
%turned = pd_op.transpose(%b, perm = [1, 0]) : (!t) -> !t
%c = pd_op.add(%turned, %a) : (!t, !t) -> !t
%d = pd_op.matmul(%c, %c) : (!t, !t) -> !t
pd_op.fetch "d" = %d : !t

// -----

// It reads other elements of `%a` too.
// CHECK: arena_bytes = 512
!t = tensor<8x8xf32>
%x = pd_op.data "x" : !t
%a = pd_op.matmul(%x, %x) : (!t, !t) -> !t
%turned = pd_op.transpose(%a, perm = [1, 0]) : (!t) -> !t
%c = pd_op.add(%turned, %a) : (!t, !t) -> !t
%d = pd_op.matmul(%c, %c) : (!t, !t) -> !t
pd_op.fetch "d" = %d : !t
