// RUN: pir-opt %s -p 'autodiff{wrt=x},split-training{part=backward}' | filecheck %s --check-prefix SPLIT
// SPLIT:      func.func @main(%saved.0: tensor<2xf32>, %y_GRAD: tensor<2xf32>) -> tensor<2xf32>
// SPLIT-NEXT: pd_op.multiply(%y_GRAD, %saved.0)

// RUN: pir-opt %s -t native-llvm | filecheck %s --check-prefix LLVM
// RUN: pir-opt %s -p pd-op-to-kernel -t native-llvm | filecheck %s --check-prefix LLVM
// LLVM: define {{.*}}@run0

// RUN: pir-run %s -i 'x=[0, 0]' | filecheck %s --check-prefix VALUES
// RUN: pir-run %s -i 'x=[0, 0]' -p convert-pir-to-linalg | filecheck %s --check-prefix VALUES
// RUN: pir-translate %s -o %t.json && pir-run %t.json -i 'x=[0, 0]' | filecheck %s --check-prefix VALUES
// VALUES: y float32 [2] 1 1
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = pd_op.exp(%x) : (tensor<2xf32>) -> tensor<2xf32>
  func.return %y : tensor<2xf32>
}
