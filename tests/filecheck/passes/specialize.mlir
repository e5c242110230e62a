// RUN: pir-opt %s --split-input-file -p 'specialize{shape="x=3"}' | filecheck %s

// Shapes are filled in, what follows from them is folded, and other ops stay whole.
// CHECK-LABEL: builtin.module
// CHECK-NEXT: %x = pd_op.data "x" : tensor<3xf32>
// CHECK-NEXT: %[[N:.*]] = pd_op.constant dense<3> : tensor<i64>
// CHECK-NEXT: %[[Y:.*]] = pd_op.softmax(%x) : (tensor<3xf32>) -> tensor<3xf32>
// CHECK-NEXT: pd_op.fetch "n" = %[[N]]
// CHECK-NEXT: pd_op.fetch "y" = %[[Y]]
%x = pd_op.data "x" : tensor<?xf32>
%n = pd_op.numel(%x) : (tensor<?xf32>) -> tensor<i64>
%y = pd_op.softmax(%x) : (tensor<?xf32>) -> tensor<?xf32>
pd_op.fetch "n" = %n : tensor<i64>
pd_op.fetch "y" = %y : tensor<?xf32>

// -----

// A stack of known height costs nothing.
// CHECK-LABEL: builtin.module
// CHECK-NEXT: %x = pd_op.data "x"
// CHECK-NEXT: pd_op.fetch "y" = %x
%x = pd_op.data "x" : tensor<3xf32>
%stack, %inlet, %outlet = pir.stack_create : !pir.stack<tensor<3xf32>>
pir.tuple_push %inlet[%x] : tensor<3xf32>
%y = pir.tuple_pop %outlet : tensor<3xf32>
pd_op.fetch "y" = %y : tensor<3xf32>

// -----

// Updates and defaults stay what they are.
// CHECK-LABEL: builtin.module attributes {pir.legalized}
// CHECK: pd_op.data "x" {defaults_to_ones}
// CHECK: pir.parameter "w"
// CHECK: pir.update "w"
%x = pd_op.data "x" {defaults_to_ones} : tensor<3xf32>
%w = pir.parameter "w" : tensor<3xf32>
%next = pd_op.add(%w, %x) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
pir.update "w" = %next : tensor<3xf32>
