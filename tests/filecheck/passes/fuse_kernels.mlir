// RUN: pir-opt %s --split-input-file -p native-primitives,fuse-kernels | filecheck %s
// RUN: pir-opt %s --split-input-file -p native-primitives,fuse-kernels | pir-opt --split-input-file | filecheck %s

// A chain becomes one kernel, through a broadcast. Its constant goes inside.
// CHECK:      pd_kernel.fused(%x, %b)
// CHECK-NEXT: ^bb0
// CHECK-NEXT:   pd_op.add
// CHECK-NEXT:   pd_op.tanh
// CHECK-NEXT:   pd_op.full
// CHECK-NEXT:   pd_op.multiply
// CHECK-NEXT:   pir.yield
// CHECK-NEXT: }
// CHECK-NEXT: pd_op.fetch
!t = tensor<4x8xf32>
%x = pd_op.data "x" : !t
%b = pd_op.data "b" : tensor<8xf32>
%s = pd_op.add(%x, %b) : (!t, tensor<8xf32>) -> !t
%t = pd_op.tanh(%s) : (!t) -> !t
%y = pd_op.scale(%t, scale = 2.0) : (!t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// Softmax is one kernel, and reads its input through the transpose.
// CHECK:      pd_kernel.fused(%x)
// CHECK-NEXT: ^bb0
// CHECK-NEXT:   pd_op.transpose
// CHECK-NEXT:   pd_op.max
// CHECK-NEXT:   pd_op.subtract
// CHECK-NEXT:   pd_op.exp
// CHECK-NEXT:   pd_op.sum
// CHECK-NEXT:   pd_op.divide
!t = tensor<4x4xf32>
%x = pd_op.data "x" : !t
%t = pd_op.transpose(%x, perm = [1, 0]) : (!t) -> !t
%y = pd_op.softmax(%t) : (!t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// A sum of columns joins the kernel that makes its operand, but its user must wait for it.
// CHECK:      pd_kernel.fused(%x)
// CHECK:        pd_op.exp
// CHECK-NEXT:   pd_op.sum
// CHECK-NEXT:   pir.yield %{{.*}}, %{{.*}} :
// CHECK:      pd_kernel.fused
// CHECK:        pd_op.divide
!t = tensor<4x8xf32>
%x = pd_op.data "x" : !t
%e = pd_op.exp(%x) : (!t) -> !t
%s = pd_op.sum(%e, axis = [0], keepdim = true) : (!t) -> tensor<1x8xf32>
%y = pd_op.divide(%e, %s) : (!t, tensor<1x8xf32>) -> !t
pd_op.fetch "y" = %y : !t

// -----

// An op without generated code parts a chain. Dynamic shapes and 16-bit floats are left alone.
// CHECK:      pd_kernel.fused(%x)
// CHECK:      }
// CHECK-NEXT: pd_op.cumsum
// CHECK-NEXT: pd_kernel.fused
// CHECK:      }
// CHECK-NOT:  pd_kernel.fused
// CHECK:      pd_op.fetch "v"
!t = tensor<4xf32>
%x = pd_op.data "x" : !t
%e = pd_op.exp(%x) : (!t) -> !t
%c = pd_op.cumsum(%e, axis = 0) : (!t) -> !t
%y = pd_op.add(%e, %c) : (!t, !t) -> !t
pd_op.fetch "y" = %y : !t
%d = pd_op.data "d" : tensor<?xf32>
%u = pd_op.exp(%d) : (tensor<?xf32>) -> tensor<?xf32>
pd_op.fetch "u" = %u : tensor<?xf32>
%h = pd_op.data "h" : tensor<4xf16>
%v = pd_op.exp(%h) : (tensor<4xf16>) -> tensor<4xf16>
pd_op.fetch "v" = %v : tensor<4xf16>

// -----

// A product takes in the ops that follow it, but not those that make its operands.
// CHECK:      pd_kernel.fused(%x)
// CHECK:        pd_op.exp
// CHECK-NEXT:   pir.yield
// CHECK:      pd_kernel.fused
// CHECK-NEXT: ^bb0
// CHECK-NEXT:   pd_op.matmul
// CHECK-NEXT:   pd_op.add
// CHECK-NEXT:   pd_op.tanh
!t = tensor<4x4xf32>
%x = pd_op.data "x" : !t
%e = pd_op.exp(%x) : (!t) -> !t
%p = pd_op.matmul(%e, %x) : (!t, !t) -> !t
%s = pd_op.add(%p, %e) : (!t, !t) -> !t
%y = pd_op.tanh(%s) : (!t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// A loss's last reduction moves to the end, so the loss and its gradient share one pass.
// CHECK:      pd_kernel.fused(%x)
// CHECK-NOT:  pd_kernel.fused
// CHECK:        pd_op.exp
// CHECK-NOT:  pd_kernel.fused
// CHECK:        pd_op.multiply
// CHECK:      pd_kernel.fused
// CHECK:      pd_op.fetch "loss"
!t = tensor<512x512xf32>
%x = pd_op.data "x" : !t
%e = pd_op.exp(%x) : (!t) -> !t
%loss = pd_op.sum(%e) : (!t) -> tensor<f32>
pd_op.fetch "loss" = %loss : tensor<f32>
%gradient = pd_op.multiply(%e, %x) : (!t, !t) -> !t
pd_op.fetch "gradient" = %gradient : !t

// -----

// A sum moves up to its sibling, past that one's user, and they share a pass over the tensors.
// CHECK:      pd_op.multiply
// CHECK-NEXT: pd_op.sum
// CHECK-NEXT: pd_op.sum
// CHECK:      pd_op.sqrt
%x = pd_op.data "x" : tensor<64x8xf32>
%y = pd_op.data "y" : tensor<64x8xf32>
%g = pd_op.add(%x, %y) : (tensor<64x8xf32>, tensor<64x8xf32>) -> tensor<64x8xf32>
%p = pd_op.multiply(%g, %x) : (tensor<64x8xf32>, tensor<64x8xf32>) -> tensor<64x8xf32>
%a = pd_op.sum(%p, axis = [0], dtype = f32, keepdim = true) : (tensor<64x8xf32>) -> tensor<1x8xf32>
%r = pd_op.sqrt(%a) : (tensor<1x8xf32>) -> tensor<1x8xf32>
%b = pd_op.sum(%g, axis = [0], dtype = f32, keepdim = true) : (tensor<64x8xf32>) -> tensor<1x8xf32>
%s = pd_op.add(%r, %b) : (tensor<1x8xf32>, tensor<1x8xf32>) -> tensor<1x8xf32>
%z = pd_op.multiply(%g, %s) : (tensor<64x8xf32>, tensor<1x8xf32>) -> tensor<64x8xf32>
pd_op.fetch "z" = %z : tensor<64x8xf32>
