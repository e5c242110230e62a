// RUN: pir-opt %s -p native-primitives | filecheck %s

// A product that no trip changes moves out with what it needs. A cheap op stays, and so does one
// that could fail.
!m = tensor<4x4xf32>
%go = pd_op.data "go" : tensor<i1>
%keys = pd_op.data "keys" : !m
%index = pd_op.data "index" : tensor<4xi64>
%y = pir.while(%go, %keys) : (tensor<i1>, !m) -> !m {
^bb0(%state: !m):
  %squashed = pd_op.tanh(%keys) : (!m) -> !m
  %projected = pd_op.matmul(%squashed, %keys) : (!m, !m) -> !m
  %cheap = pd_op.exp(%keys) : (!m) -> !m
  %picked = pd_op.index_select(%keys, %index) : (!m, tensor<4xi64>) -> !m
  %0 = pd_op.matmul(%state, %projected) : (!m, !m) -> !m
  %1 = pd_op.add(%cheap, %picked) : (!m, !m) -> !m
  %next = pd_op.add(%0, %1) : (!m, !m) -> !m
  pir.yield %go, %next : tensor<i1>, !m
}
pd_op.fetch "y" = %y : !m

// CHECK:      %squashed = pd_op.tanh(%keys)
// CHECK-NEXT: %projected = pd_op.matmul(%squashed, %keys)
// CHECK-NEXT: pir.while
// CHECK-NEXT: ^bb0
// CHECK-NEXT:   %cheap = pd_op.exp(%keys)
// CHECK-NEXT:   %picked = pd_op.index_select(%keys, %index)
// CHECK-NEXT:   pd_op.matmul(%state, %projected)
