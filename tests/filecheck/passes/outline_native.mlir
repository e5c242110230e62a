// RUN: pir-opt %s --split-input-file -p fuse-kernels,outline-native | filecheck %s
// RUN: pir-opt %s --split-input-file -p fuse-kernels,outline-native | pir-opt --split-input-file | filecheck %s

// A branch and a stack go into the function. A late input does not part it.
// CHECK:      pd_op.data "late"
// CHECK-NEXT: pd_kernel.native(%c, %x, %late)
// CHECK:        pir.stack_create
// CHECK-NEXT:   pir.if
// CHECK:          pir.tuple_push
// CHECK:        pir.tuple_pop
// CHECK-NEXT:   pd_kernel.fused
// CHECK-NOT:  pd_kernel.native
!t = tensor<4xf32>
%c = pd_op.data "c" : tensor<i1>
%x = pd_op.data "x" : !t
%stack, %inlet, %outlet = pir.stack_create : !pir.stack<!t>
pir.if(%c) : (tensor<i1>) -> () {
  pir.tuple_push %inlet[%x] : !t
  pir.yield
} else {
  pir.yield
}
%late = pd_op.data "late" : !t
%p = pir.tuple_pop %outlet : !t
%y = pd_op.add(%p, %late) : (!t, !t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// A branch with an op for numpy stays outside, and so does a stack that spans two runs.
// CHECK:      pd_op.data "x"
// CHECK-NEXT: pir.stack_create
// CHECK-NEXT: pir.tuple_push
// CHECK-NEXT: pir.if
// CHECK-NEXT:   pd_op.cumsum
// CHECK-NEXT:   pd_kernel.native
// CHECK:      pir.tuple_pop
// CHECK-NEXT: pd_kernel.native
!t = tensor<4xf32>
%c = pd_op.data "c" : tensor<i1>
%x = pd_op.data "x" : !t
%stack, %inlet, %outlet = pir.stack_create : !pir.stack<!t>
pir.tuple_push %inlet[%x] : !t
%r = pir.if(%c) : (tensor<i1>) -> !t {
  %s = pd_op.cumsum(%x, axis = 0) : (!t) -> !t
  %e = pd_op.exp(%s) : (!t) -> !t
  pir.yield %e : !t
} else {
  pir.yield %x : !t
}
%p = pir.tuple_pop %outlet : !t
%y = pd_op.add(%p, %r) : (!t, !t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// An op without operands that may fail stays in the branch that guards it.
// CHECK:      pir.if
// CHECK-NEXT:   pd_op.full(shape = [1000000, 1000000]
%c = pd_op.data "c" : tensor<i1>
!t = tensor<?x?xf16>
%x = pd_op.data "x" : !t
%y = pir.if(%c) : (tensor<i1>) -> !t {
  %huge = pd_op.full(shape = [1000000, 1000000], value = 1.0, dtype = f16) : () -> !t
  pir.yield %huge : !t
} else {
  pir.yield %x : !t
}
pd_op.fetch "y" = %y : !t

// -----

// A stack that lives for one trip goes in with its loop.
// CHECK:      pd_kernel.native
// CHECK:        pir.while
// CHECK:          pir.stack_create
// CHECK-NOT:  pd_kernel.native
!t = tensor<4xf32>
%c = pd_op.data "c" : tensor<i1>
%x = pd_op.data "x" : !t
%y = "pir.while"(%c, %x) ({
^bb0(%a: !t):
  %stack, %inlet, %outlet = pir.stack_create : !pir.stack<!t>
  pir.tuple_push %inlet[%a] : !t
  %p = pir.tuple_pop %outlet : !t
  %b = pd_op.add(%p, %x) : (!t, !t) -> !t
  %more = pir.has_elements %stack : tensor<i1>
  pir.yield %more, %b : tensor<i1>, !t
}) : (tensor<i1>, !t) -> !t
pd_op.fetch "y" = %y : !t
