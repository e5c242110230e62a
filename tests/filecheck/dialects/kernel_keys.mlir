// RUN: pir-opt %s --split-input-file --verify-diagnostics | filecheck %s

// Older files say cpu for numpy.
// CHECK: pd_kernel.call "exp"<numpy, any, f32>(%x)
!k = !pd_kernel.tensor<2xf32, cpu>
%x = pd_kernel.data "x" : !k
%y = pd_kernel.call "exp"<cpu, any, f32>(%x) : (!k) -> !k

// -----

// CHECK: pd_op.exp: there is no back end 'gpu'; there are: numpy, llvm, xla
!k = !pd_kernel.tensor<2xf32, cpu>
%x = pd_kernel.data "x" : !k
%y = pd_kernel.call "exp"<gpu, any, f32>(%x) : (!k) -> !k

// -----

// CHECK: pd_op.exp: the key says llvm, but numpy runs the ops that stand here
!k = !pd_kernel.tensor<2xf32, cpu>
%x = pd_kernel.data "x" : !k
%y = pd_kernel.call "exp"<llvm, any, f32>(%x) : (!k) -> !k

// -----

// CHECK: the key is {{.*}}<numpy, any, i8>, but the layout and dtype ask for {{.*}}<numpy, any, f32>
!k = !pd_kernel.tensor<2xf32, cpu>
%x = pd_kernel.data "x" : !k
%y = pd_kernel.call "exp"<numpy, any, i8>(%x) : (!k) -> !k

// -----

// CHECK: the key is {{.*}}<numpy, banana, f32>, but
!k = !pd_kernel.tensor<2xf32, cpu>
%x = pd_kernel.data "x" : !k
%y = pd_kernel.call "exp"<numpy, banana, f32>(%x) : (!k) -> !k

// -----

// CHECK: pd_op.softmax: has no kernel for int32
!k = !pd_kernel.tensor<2xi32, cpu>
%x = pd_kernel.data "x" : !k
%y = pd_kernel.call "softmax"<numpy, any, i32>(%x) : (!k) -> !k

// -----

// CHECK: pd_op.exp: numpy works on tensors whose place is cpu, not on !pd_kernel.tensor<2xf32, gpu>
!k = !pd_kernel.tensor<2xf32, cpu>
%x = pd_kernel.data "x" : !k
%y = pd_kernel.call "exp"<numpy, any, f32>(%x) : (!k) -> !pd_kernel.tensor<2xf32, gpu>

// -----

// CHECK: pd_kernel.native: xla works on tensors whose place is device, not on {{.*}}cpu>
!k = !pd_kernel.tensor<2xf32, cpu>
%x = pd_kernel.data "x" : !k
%y = pd_kernel.native<xla>(%x) : (!k) -> !k {
^bb0(%a: !k):
  pir.yield %a : !k
}

// -----

// CHECK: pd_kernel.native: a function is compiled by llvm or xla, not by 'numpy'
pd_kernel.native<numpy>() : () -> () {
  pir.yield
}

// -----

// CHECK: pd_kernel.parallel: tensor<3x2xf32> is not 4 parts of tensor<2xf32>
%x = pd_op.data "x" : tensor<3x2xf32>
%y = pd_kernel.parallel(%x) : (tensor<3x2xf32>) -> tensor<4x2xf32> {
^bb0(%a: tensor<2xf32>):
  pir.yield %a : tensor<2xf32>
}
