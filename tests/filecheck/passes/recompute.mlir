// RUN: pir-opt %s --split-input-file -p 'autodiff{wrt=x},recompute,split-training{part=backward}' | filecheck %s

// The backward gets the inputs, and adds them again.
// CHECK:      %[[A:.*]] = pd_op.data "saved.0" {{.*}} tensor<128x128xf32>
// CHECK-NEXT: %[[B:.*]] = pd_op.data "saved.1" {{.*}} tensor<128xf32>
// CHECK-NEXT: pd_op.add(%[[A]], %[[B]])
!t = tensor<128x128xf32>
%x = pd_op.data "x" : !t
%b = pd_op.data "b" : tensor<128xf32>
%s = pd_op.add(%x, %b) : (!t, tensor<128xf32>) -> !t
%y = pd_op.sin(%s) : (!t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// A value that the forward stores anyway, for a product, is saved.
// CHECK:     pd_op.data "saved.0"
// CHECK-NOT: pd_op.exp
!t = tensor<128x128xf32>
%x = pd_op.data "x" : !t
%e = pd_op.exp(%x) : (!t) -> !t
%y = pd_op.matmul(%e, %e) : (!t, !t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// So is one that would need two tensors saved in its place.
// CHECK:     pd_op.data "saved.0"
// CHECK-NOT: pd_op.subtract
!t = tensor<128x128xf32>
%x = pd_op.data "x" : !t
%a = pd_op.cumsum(%x, axis = 0) : (!t) -> !t
%b = pd_op.cumsum(%x, axis = 1) : (!t) -> !t
%s = pd_op.subtract(%a, %b) : (!t, !t) -> !t
%y = pd_op.sin(%s) : (!t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// So is one that is dear to compute.
// CHECK:     pd_op.data "saved.0"
// CHECK-NOT: pd_op.sin
// CHECK:     pd_op.fetch "x@GRAD"
!t = tensor<128x128xf32>
%x = pd_op.data "x" : !t
%s = pd_op.sin(%x) : (!t) -> !t
%y = pd_op.multiply(%s, %s) : (!t, !t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// One tensor may be saved in place of another of its size.
// CHECK:      pd_op.data "saved.0"
// CHECK-NEXT: pd_op.add(%saved.0, %saved.0)
!t = tensor<128x128xf32>
%x = pd_op.data "x" : !t
%a = pd_op.cumsum(%x, axis = 0) : (!t) -> !t
%s = pd_op.add(%a, %a) : (!t, !t) -> !t
%y = pd_op.sin(%s) : (!t) -> !t
pd_op.fetch "y" = %y : !t
