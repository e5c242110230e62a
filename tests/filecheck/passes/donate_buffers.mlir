// RUN: pir-opt %s --split-input-file -p fuse-kernels,outline-native,donate-buffers | filecheck %s

// One kernel reads and replaces both, element by element.
// CHECK: pd_kernel.native(%m, %g, %w) {donors = array<i64: 0, 2>}
!t = tensor<64xf32>
%w = pir.parameter "w" : !t
%m = pir.parameter "m" : !t
%g = pd_op.data "g" : !t
%speed = pd_op.add(%m, %g) : (!t, !t) -> !t
%new = pd_op.subtract(%w, %speed) : (!t, !t) -> !t
pir.update "m" = %speed : !t
pir.update "w" = %new : !t

// -----

// Another element of the old value is still to be read.
// CHECK: pd_kernel.native(%w) :
!t = tensor<8x8xf32>
%w = pir.parameter "w" : !t
%turned = pd_op.transpose(%w, perm = [1, 0]) : (!t) -> !t
%new = pd_op.add(%w, %turned) : (!t, !t) -> !t
pir.update "w" = %new : !t

// -----

// The caller gets the old value too.
// CHECK: pd_kernel.native(%w) :
!t = tensor<64xf32>
%w = pir.parameter "w" : !t
%new = pd_op.add(%w, %w) : (!t, !t) -> !t
pd_op.fetch "old" = %w : !t
pir.update "w" = %new : !t

// -----

// A later kernel may refuse its data, and the weights must then be as they were.
// CHECK: pd_kernel.native(%w, %i) :
!t = tensor<64xf32>
%w = pir.parameter "w" : !t
%i = pd_op.data "i" : tensor<3xi64>
%new = pd_op.add(%w, %w) : (!t, !t) -> !t
%picked = pd_op.index_select(%new, %i, axis = 0) : (!t, tensor<3xi64>) -> tensor<3xf32>
pd_op.fetch "picked" = %picked : tensor<3xf32>
pir.update "w" = %new : !t
