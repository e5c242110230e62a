// RUN: pir-opt %s --split-input-file -p 'convert-pir-to-linalg{max-trips=4}' | filecheck %s

// Inputs and outputs become a signature. Operands broadcast by their maps, and None is dropped.
// CHECK-LABEL: func.func @main(
// CHECK-SAME:    tensor<2x3xf32> {pir.name = "x"}, %{{.*}}: tensor<3xf32> {pir.name = "w"})
// CHECK-SAME:    -> (tensor<2xf32> {pir.name = "y"})
// CHECK:       linalg.generic {{.*}}(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>
// CHECK:         arith.mulf
// CHECK:       linalg.fill
// CHECK:       linalg.generic {{.*}}["parallel", "reduction"]
// CHECK:         arith.addf
%x = pd_op.data "x" : tensor<2x3xf32>
%w = pir.parameter "w" : tensor<3xf32>
%p = pd_op.multiply(%x, %w) : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
%y = pd_op.sum(%p, axis = [1]) : (tensor<2x3xf32>) -> tensor<2xf32>
%none = pir.none
pd_op.fetch "y" = %y : tensor<2xf32>
pd_op.fetch "nothing" = %none : none

// -----

// A plain convolution and a plain product are named ops. Padding is a fill and an insertion.
// CHECK-LABEL: func.func @main(
// CHECK:       tensor.insert_slice {{.*}}[0, 0, 1, 1] [1, 1, 4, 4] [1, 1, 1, 1]
// CHECK:       linalg.conv_2d_nchw_fchw
// CHECK:       tensor.collapse_shape
// CHECK:       linalg.matmul
!image = tensor<1x1x4x4xf32>
%x = pd_op.data "x" : !image
%f = pd_op.data "f" : tensor<1x1x3x3xf32>
%c = pd_op.conv2d(%x, %f, paddings = [1, 1]) : (!image, tensor<1x1x3x3xf32>) -> !image
%m = pd_op.reshape(%c, shape = [4, 4]) : (!image) -> tensor<4x4xf32>
%y = pd_op.matmul(%m, %m) : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
pd_op.fetch "y" = %y : tensor<4x4xf32>

// -----

// A stack becomes a buffer for the most trips and a height, which the loop carries.
// CHECK-LABEL: func.func @main(
// CHECK-SAME:    {pir.name = "@trips_fit"}
// CHECK:       scf.while {{.*}}tensor<4x2xf32>, tensor<i64>
// CHECK:         scf.condition
// CHECK:         tensor.insert_slice {{.*}} : tensor<1x2xf32> into tensor<4x2xf32>
// CHECK:       scf.if
// CHECK:         tensor.extract {{.*}} : tensor<4x2xf32>
// CHECK-NOT:   pir.{{[a-z_]+}}(
!t = tensor<2xf32>
!b = tensor<i1>
%x = pd_op.data "x" : !t
%go = pd_op.data "go" : !b
%stack, %inlet, %outlet = pir.stack_create : !pir.stack<!t>
%y = pir.while(%go, %x) : (!b, !t) -> !t {
^bb0(%a: !t):
  pir.tuple_push %inlet[%a] : !t
  %b = pd_op.floor(%a) : (!t) -> !t
  %more = pd_op.any(%b) : (!t) -> !b
  pir.yield %more, %b : !b, !t
}
%any = pir.has_elements %stack : !b
%last = pir.if(%any) : (!b) -> !t {
  %top = pir.tuple_pop %outlet : !t
  pir.yield %top : !t
} else {
  pir.yield %y : !t
}
pd_op.fetch "last" = %last : !t

// -----

// In someone else's function, other ops and types stay, and a layer leaves its forward.
// CHECK-LABEL: func.func @theirs(%{{.*}}: tensor<2xf32>, %{{.*}}: index) -> tensor<2xf32>
// CHECK:       %[[DOUBLE:.*]] = arith.addf
// CHECK:       linalg.generic {{.*}} ins(%[[DOUBLE]] : tensor<2xf32>)
// CHECK:         math.tanh
// CHECK:       "test.op"(%{{.*}}, %{{.*}}) : (tensor<2xf32>, index) -> ()
!t = tensor<2xf32>
func.func @theirs(%x: !t, %n: index) -> !t {
  %double = arith.addf %x, %x : !t
  %y = pir.pylayer(%double) : (!t) -> !t {
  ^bb0(%a: !t):
    %b = pd_op.tanh(%a) : (!t) -> !t
    pir.yield %b : !t
  }
  "test.op"(%y, %n) : (!t, index) -> ()
  func.return %y : !t
}
