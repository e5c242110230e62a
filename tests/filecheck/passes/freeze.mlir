// RUN: %python -c "import numpy, sys; numpy.savez(sys.argv[1], w=numpy.float32([1, 2]), count=numpy.float32([0, 0]))" %t.npz
// RUN: pir-opt %s --params %t.npz -p freeze | filecheck %s
// RUN: not pir-opt %s -p freeze 2>&1 | filecheck %s --check-prefix=UNLOADED
// CHECK: %w = pd_op.constant dense<[1.000000e+00, 2.000000e+00]>
// UNLOADED: cannot freeze 'w': its weights are not loaded
%w = pir.parameter "w" : tensor<2xf32>
// What the program updates is no constant.
// CHECK: %count = pir.parameter "count"
%count = pir.parameter "count" : tensor<2xf32>
%next = pd_op.add(%count, %w) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
pir.update "count" = %next : tensor<2xf32>
// Nor is the random state.
// CHECK: %key = pir.parameter "@random_state"
%key = pir.parameter "@random_state" {transient} : tensor<i64>
