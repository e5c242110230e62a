// RUN: not pir-opt %s --split-input-file --verify-diagnostics 2>&1 | filecheck %s

// One expectation has the wrong text, and the other never happens.
// CHECK: unmet.mlir:9:1: unexpected error: pd_op.exp: 'out' is float32[2]
// CHECK: unmet.mlir:8:4: expected error "this text is nowhere in the message" was not produced
// CHECK: unmet.mlir:11:4: expected error "never happens" was not produced
%x = pd_op.data "x" : tensor<2xf32>
// expected-error @+1 {{this text is nowhere in the message}}
%y = pd_op.exp(%x) : (tensor<2xf32>) -> tensor<3xf32>
// -----
// expected-error @+1 {{never happens}}
%x = pd_op.data "x" : tensor<2xf32>
