// RUN: pir-opt %s -p 'lower-native{shape="x=2,3"}' | filecheck %s
// RUN: pir-opt %s -p 'lower-native{shape="x=2,-1"}' --print-op-generic | pir-opt | filecheck %s

// What was lowered first is still compiled.
// RUN: pir-opt %s -p 'pd-op-to-kernel,eager-deletion,lower-native{shape="x=2,3"}' | filecheck %s
// RUN: pir-opt %s -p 'lower-native{shape="x=2,3"}' | pir-opt -t native-llvm | filecheck %s --check-prefix=LLVM

// The key tells compiled kernels from numpy's.
// CHECK:      pd_kernel.data "x" : !pd_kernel.tensor<2x3xf32, cpu>
// CHECK-NEXT: pd_kernel.native<llvm>(%x) {arena_bytes =
// CHECK:        pd_kernel.fused
// CHECK:          pd_kernel.call "abs"<llvm, any, f32>
// CHECK-NEXT:     pd_kernel.call "add"<llvm, any, f32>
// CHECK:      pd_kernel.call "argsort"<numpy, any, f32>
// CHECK-NEXT: pd_kernel.fetch "y"

// LLVM: define i32 @run0(

// RUN: not pir-opt %s -p 'lower-native{shape="z=2,3"}' 2>&1 | filecheck %s --check-prefix=NAME
// NAME: error: the program has no input 'z'
// RUN: not pir-opt %s -p 'lower-native{shape="x=2,4"}' 2>&1 | filecheck %s --check-prefix=SHAPE
// SHAPE: error: the input 'x' is float32[?, 3], and cannot have shape [2, 4]
// RUN: not pir-opt %s -t native-llvm 2>&1 | filecheck %s --check-prefix=DYNAMIC
// DYNAMIC: error: native-llvm: nothing here has generated code

// For xla, one function holds the whole program, on tensors of the device.
// RUN: pir-opt %s -p 'pd-op-to-kernel{backend=xla}' | pir-opt -p plan-buffers | filecheck %s --check-prefix=XLA
// XLA:      pd_kernel.native<xla>(%x) : (!pd_kernel.tensor<?x3xf32, cpu>)
// XLA-NEXT: ^bb0({{.*}}: !pd_kernel.tensor<?x3xf32, device>):
// XLA:        pd_kernel.call "argsort"<xla, any, f32>
// XLA:      pd_kernel.fetch "y" = {{.*}} : !pd_kernel.tensor<?x3xf32, cpu>
!t = tensor<?x3xf32>
%x = pd_op.data "x" : !t
%a = pd_op.abs(%x) : (!t) -> !t
%b = pd_op.add(%a, %x) : (!t, !t) -> !t
%y, %order = pd_op.argsort(%b) : (!t) -> (!t, tensor<?x3xi64>)
pd_op.fetch "y" = %y : !t
