// RUN: pir-opt %s --split-input-file -t native-llvm | filecheck %s

// The division reads the exponentials again once their sum is known, so the row keeps them in the
// thread's local memory, which is the kernel's last parameter.
// CHECK-LABEL: define internal void @reduce_rows
// CHECK-SAME:  ptr noalias [[LOCAL:%p3]])
// CHECK:       getelementptr float, ptr [[LOCAL]]
// CHECK:       define i32 @run0
!t = tensor<4x256xf32>
%x = pd_op.data "x" : !t
%e = pd_op.exp(%x) : (!t) -> !t
%s = pd_op.sum(%e, axis = [1], keepdim = true) : (!t) -> tensor<4x1xf32>
%y = pd_op.divide(%e, %s) : (!t, tensor<4x1xf32>) -> !t
pd_op.fetch "y" = %y : !t

// -----

// Nothing reads them after the sum, so they are not stored.
// CHECK-LABEL: define internal void @reduce_rows
// CHECK-NOT:   ptr %p3
// CHECK:       define i32 @run0
!t = tensor<4x256xf32>
%x = pd_op.data "x" : !t
%e = pd_op.exp(%x) : (!t) -> !t
%s = pd_op.sum(%e, axis = [1], keepdim = true) : (!t) -> tensor<4x1xf32>
pd_op.fetch "s" = %s : tensor<4x1xf32>
