// RUN: pir-opt %s --split-input-file -p 'pad-loops{capacity=16}' | filecheck %s

// A growing tensor becomes a buffer and a size. An append writes a row, a maximum masks the rest,
// and the result is cut to its size. The run fails if the capacity was too small.
%go = pd_op.data "go" : tensor<i1>
%row = pd_op.data "row" : tensor<1x4xf32>
%limit = pd_op.data "limit" : tensor<f32>
%rows = pir.while(%go, %row) : (tensor<i1>, tensor<1x4xf32>) -> tensor<?x4xf32> {
^bb0(%cache: tensor<?x4xf32>):
  %top = pd_op.max(%cache) : (tensor<?x4xf32>) -> tensor<f32>
  %new = pd_op.add(%row, %top) : (tensor<1x4xf32>, tensor<f32>) -> tensor<1x4xf32>
  %both = pir.combine(%cache, %new) : (tensor<?x4xf32>, tensor<1x4xf32>) -> !pir.list<tensor<?x4xf32>, tensor<1x4xf32>>
  %next = pd_op.concat(%both) : (!pir.list<tensor<?x4xf32>, tensor<1x4xf32>>) -> tensor<?x4xf32>
  %again = pd_op.less_than(%top, %limit) : (tensor<f32>, tensor<f32>) -> tensor<i1>
  pir.yield %again, %next : tensor<i1>, tensor<?x4xf32>
}
pd_op.fetch "rows" = %rows : tensor<?x4xf32>

// CHECK:      ^bb0([[BUFFER:%.*]]: tensor<16x4xf32>, [[SIZE:%[0-9]+]]: tensor<i64>,
// CHECK:        pd_op.less_than({{.*}}, [[SIZE]]) : (tensor<16xi64>, tensor<i64>)
// CHECK:        [[MASKED:%.*]] = pd_op.where({{.*}}, [[BUFFER]], {{.*}})
// CHECK-NEXT:   pd_op.max([[MASKED]]
// CHECK:        pd_op.scatter_rows({{.*}} -> tensor<16x4xf32>
// CHECK:      [[LARGEST:%.*]] = pd_op.checked_index({{.*}}, limit = 17, what = "padded size")
// CHECK:      [[ROWS:%.*]] = pd_op.strided_slice({{.*}} -> tensor<?x4xf32>
// CHECK:      pd_op.fetch "rows" = [[ROWS]]
// CHECK-NEXT: pd_op.fetch "@largest_size.0" = [[LARGEST]]

// -----

// A loop with an op that has no form on padded tensors stays as it is.
%go = pd_op.data "go" : tensor<i1>
%x = pd_op.data "x" : tensor<8xf32>
%kept = pir.while(%go, %x) : (tensor<i1>, tensor<8xf32>) -> tensor<?xf32> {
^bb0(%values: tensor<?xf32>):
  %mean = pd_op.mean(%values) : (tensor<?xf32>) -> tensor<f32>
  %high = pd_op.greater_than(%values, %mean) : (tensor<?xf32>, tensor<f32>) -> tensor<?xi1>
  %next = pd_op.masked_select(%values, %high) : (tensor<?xf32>, tensor<?xi1>) -> tensor<?xf32>
  %again = pd_op.any(%high) : (tensor<?xi1>) -> tensor<i1>
  pir.yield %again, %next : tensor<i1>, tensor<?xf32>
}
pd_op.fetch "kept" = %kept : tensor<?xf32>

// CHECK:     ^bb0(%values: tensor<?xf32>):
// CHECK:       pd_op.masked_select(%values, %high)
// CHECK-NOT: largest_size
