// RUN: pir-opt %s --split-input-file --verify-diagnostics -p raise-to-pir | filecheck %s

// A scalar is a 0-D tensor, an index an int64, and scf's loop ours.
// CHECK:      %n = pd_op.data "n" : tensor<i64>
// CHECK:      pir.while
// CHECK:      %b = pd_op.sin(%a) : (tensor<f32>) -> tensor<f32>
// CHECK:      pd_op.fetch "y" = %y : tensor<f32>
func.func @main(%x: f32, %n: index) -> f32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %y = scf.for %i = %zero to %n step %one iter_args(%a = %x) -> (f32) {
    %b = math.sin %a : f32
    scf.yield %b : f32
  }
  func.return %y : f32
}

// -----

// A sum of products is a matrix product.
// CHECK-NOT: pd_op.multiply
// CHECK:     pd_op.matmul
// CHECK-NOT: pd_op.multiply
// CHECK:     pd_op.fetch "product"
!t = tensor<2x2xf32>
func.func @main(%x: !t, %w: !t, %z: !t) -> !t {
  %product = linalg.matmul ins(%x, %w : !t, !t) outs(%z : !t) -> !t
  func.return %product : !t
}

// -----

// CHECK: arith.addi: cannot run: there are no kernels for i7
func.func @main(%x: i7) -> i7 {
  %y = arith.addi %x, %x : i7
  func.return %y : i7
}

// -----

// CHECK: func.call: cannot run: @outside is only declared
func.func private @outside(f32) -> f32
func.func @main(%x: f32) -> f32 {
  %y = func.call @outside(%x) : (f32) -> f32
  func.return %y : f32
}
