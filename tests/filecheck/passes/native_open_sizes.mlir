// RUN: pir-opt %s --split-input-file -p 'lower-native{shape="x=-3,4"}' | filecheck %s

// Arithmetic on a shape folds into formulas, and the function gets the table of sizes.
!x = tensor<?x4xf32>
!n = tensor<1xi64>
%x = pd_op.data "x" : !x
%shape = pd_op.shape64(%x) : (!x) -> tensor<2xi64>
%rows = pd_op.slice(%shape, axes = [0], starts = [0], ends = [1]) : (tensor<2xi64>) -> !n
%twice = pd_op.scale(%rows, scale = 2.0) : (!n) -> !n
%two = pd_op.full(shape = [1], value = 2, dtype = i64) : () -> !n
%sizes = pir.combine(%twice, %two) : (!n, !n) -> !pir.list<!n, !n>
%pairs = pd_op.reshape(%x, shape = %sizes) : (!x, !pir.list<!n, !n>) -> tensor<?x?xf32>
%y = pd_op.mean(%pairs, axis = [0]) : (tensor<?x?xf32>) -> tensor<?xf32>
pd_op.fetch "y" = %y : tensor<?xf32>

// CHECK:      %x = pd_kernel.data "x" : !pd_kernel.tensor<?x4xf32, [#pd_kernel.size<s0>], cpu>
// CHECK-NEXT: [[SIZES:%.*]] = pd_kernel.data "pir.sizes"
// CHECK-NEXT: pd_kernel.native<llvm>(%x, [[SIZES]])
// CHECK:      "reshape"<llvm, any, f32>(%{{.*}}, shape = [#pd_kernel.size<2 * s0>, 2])
// CHECK:      "full"<llvm, any, f32>(shape = [], value = #pd_kernel.size<2 * s0>)

// -----

// A tensor's place in the arena follows from the sizes of those below it.
!x = tensor<?x4xf32>
%x = pd_op.data "x" : !x
%a = pd_op.matmul(%x, %x, transpose_y = true) : (!x, !x) -> tensor<?x?xf32>
%b = pd_op.matmul(%a, %x) : (tensor<?x?xf32>, !x) -> !x
%y = pd_op.matmul(%a, %b) : (tensor<?x?xf32>, !x) -> !x
pd_op.fetch "y" = %y : !x

// CHECK: arena_bytes = #pd_kernel.size<
// CHECK: %a = pd_kernel.fused({{.*}}) {offsets = array<i64: 0>}
// CHECK: %b = pd_kernel.fused({{.*}}) {offsets = [#pd_kernel.size<{{.*}}s0 * s0

// -----

// An op that stays with numpy reads its symbolic attribute from the table.
!x = tensor<?x4xf32>
%x = pd_op.data "x" : !x
%count = pd_op.numel(%x) : (!x) -> tensor<i64>
%y = pd_op.full(shape = %count, value = 1.0, dtype = f16) : (tensor<i64>) -> tensor<?xf16>
pd_op.fetch "y" = %y : tensor<?xf16>

// CHECK:      [[SIZES:%.*]] = pd_kernel.data "pir.sizes"
// CHECK-NEXT: [[COUNT:%.*]] = pd_kernel.call "strided_slice"<numpy, any, i64>([[SIZES]],
// CHECK-NEXT: pd_kernel.call "full"<numpy, any, f16>(shape = [[COUNT]],
