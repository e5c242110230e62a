// RUN: pir-opt %s --split-input-file -p convert-pir-to-linalg,convert-pir-to-linalg | filecheck %s

// Another dialect's op with a region stays.
// CHECK-LABEL: @beside
// CHECK:       linalg.matmul
// CHECK-NOT:   pd_op
// CHECK:       arith.maximumf
!t = tensor<2x2xf32>
func.func @beside(%x: !t, %z: !t) -> !t {
  %m = linalg.matmul ins(%x, %x : !t, !t) outs(%z : !t) -> !t
  %y = pd_op.relu(%m) : (!t) -> !t
  func.return %y : !t
}

// -----

// Our op is converted where it stands, in a loop and in a callee. The module keeps its attributes.
// CHECK:       builtin.module attributes {my.target = "x"}
// CHECK:       func.func private @outside(f32) -> f32
// CHECK:       math.exp
// CHECK-LABEL: @inside
// CHECK:       scf.for
// CHECK:       math.tanh
// CHECK:       func.call @callee
!t = tensor<2xf32>
module attributes {my.target = "x"} {
  func.func private @outside(f32) -> f32
  func.func private @callee(%x: !t) -> !t {
    %y = pd_op.exp(%x) : (!t) -> !t
    func.return %y : !t
  }
  func.func @inside(%x: !t, %zero: index, %one: index, %n: index) -> !t {
    %y = scf.for %i = %zero to %n step %one iter_args(%a = %x) -> (!t) {
      %b = pd_op.tanh(%a) : (!t) -> !t
      %c = func.call @callee(%b) : (!t) -> !t
      scf.yield %c : !t
    }
    func.return %y : !t
  }
}
