// RUN: pir-opt %s --split-input-file --verify-diagnostics -p pd-op-to-kernel | filecheck %s

// Types change in regions, arguments, lists and stacks. None stays None.
// CHECK: pd_kernel.data "x" : !pd_kernel.tensor<?xf32, cpu>
// CHECK: pir.pylayer(%x) : (!pd_kernel.tensor<?xf32, cpu>) -> (none, !pd_kernel.tensor<?xf32, cpu>)
// CHECK: ^bb0(%i: !pir.inlet<!pd_kernel.tensor<?xf32, cpu>>, %a: !pd_kernel.tensor<?xf32, cpu>):
// CHECK:   pd_kernel.call "tanh"<numpy, any, f32>(%a)
// CHECK: } backward {
// CHECK:   pd_kernel.call "multiply"<numpy, any, f32>(%g, %s)
// CHECK: -> !pir.list<!pd_kernel.tensor<?xf32, cpu>>
// CHECK: pd_kernel.fetch "n" = %n : none
!t = tensor<?xf32>
%x = pd_op.data "x" : !t
%n, %y = pir.pylayer(%x) : (!t) -> (none, !t) {
^bb0(%i: !pir.inlet<!t>, %a: !t):
  %t = pd_op.tanh(%a) : (!t) -> !t
  pir.tuple_push %i[%t] : !t
  %m = pir.none
  pir.yield %m, %t : none, !t
} backward {
^bb0(%o: !pir.outlet<!t>, %g: !t):
  %s = pir.tuple_pop %o : !t
  %d = pd_op.multiply(%g, %s) : (!t, !t) -> !t
  pir.yield %d : !t
}
%l = pir.combine(%y) : (!t) -> !pir.list<!t>
pd_op.fetch "n" = %n : none

// -----

// CHECK: pd_op.softmax: has no kernel for int32; it has kernels for {{.*}}float32
%x = pd_op.data "x" : tensor<2xi32>
%y = pd_op.softmax(%x) : (tensor<2xi32>) -> tensor<2xi32>

// -----

// Another dialect's ops keep their types.
// CHECK: func.func @f(%x: tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: unrealized_conversion_cast %x
// CHECK-NEXT: pd_kernel.call "exp"
// CHECK-NEXT: %[[BACK:.*]] = builtin.unrealized_conversion_cast
// CHECK-NEXT: func.return %[[BACK]] : tensor<2xf32>
func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = pd_op.exp(%x) : (tensor<2xf32>) -> tensor<2xf32>
  func.return %y : tensor<2xf32>
}

// -----

// The key has the op's layout.
// CHECK: pd_kernel.call "conv2d"<numpy, nhwc, f32>
!i = tensor<1x1x1x1xf32>
%x = pd_op.data "x" : !i
%y = pd_op.conv2d(%x, %x, data_format = "NHWC") : (!i, !i) -> !i
