// RUN: pir-opt %s -p pd-op-to-kernel --print-debuginfo | filecheck %s
// An op is placed where it stands in the file, unless it has a written location.
%x = pd_op.data "x" : tensor<f32>
// CHECK: "tanh"{{.*}} loc("{{.*}}locations.mlir":5:1)
%y = pd_op.tanh(%x) : (tensor<f32>) -> tensor<f32>
// CHECK: "exp"{{.*}} loc("model.py":7:3)
%z = pd_op.exp(%y) : (tensor<f32>) -> tensor<f32> loc("model.py":7:3)
