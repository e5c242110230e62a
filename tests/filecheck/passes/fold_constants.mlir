// RUN: pir-opt %s --split-input-file -p fold-constants | filecheck %s
%x = pd_op.data "x" : tensor<2x3xf32>
%w = pir.parameter "w" : tensor<2xf32>

// A static shape folds, then the reshape to it, and the type sharpens.
// CHECK: pd_op.reshape(%x, shape = [3, 2]) : (tensor<2x3xf32>) -> tensor<3x2xf32>
%shape = pd_op.shape64(%x) : (tensor<2x3xf32>) -> tensor<2xi64>
%flipped = pd_op.flip(%shape, axis = [0]) : (tensor<2xi64>) -> tensor<2xi64>
%y = pd_op.reshape(%x, shape = %flipped) : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<?x?xf32>
pd_op.fetch "y" = %y : tensor<?x?xf32>

// A branch on a constant is inlined. A parameter is no constant.
// CHECK-NOT: pir.if
// CHECK: %z = pd_op.exp(%w)
%yes = pd_op.full(shape = [], value = true, dtype = i1) : () -> tensor<i1>
%z = pir.if(%yes) : (tensor<i1>) -> tensor<2xf32> {
  %e = pd_op.exp(%w) : (tensor<2xf32>) -> tensor<2xf32>
  pir.yield %e : tensor<2xf32>
} else {
  pir.yield %w : tensor<2xf32>
}
pd_op.fetch "z" = %z : tensor<2xf32>

// A large result is not worth storing.
// CHECK: pd_op.expand
%large = pd_op.expand(%yes, shape = [100, 100]) : (tensor<i1>) -> tensor<100x100xi1>
pd_op.fetch "large" = %large : tensor<100x100xi1>

// -----

// An item of a list that is at hand is that item.
// CHECK: pd_op.fetch "y" = %second
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%second = pd_op.data "second" : !t
%list = pir.combine(%x, %second) : (!t, !t) -> !pir.list<!t, !t>
%y = pir.slice %list[1] : (!pir.list<!t, !t>) -> !t
pd_op.fetch "y" = %y : !t

// -----

// A type that another dialect's op has agreed on is not sharpened.
// CHECK: pd_op.exp(%x) : (tensor<2xf32>) -> tensor<?xf32>
func.func @f(%x: tensor<2xf32>) -> tensor<?xf32> {
  %y = pd_op.exp(%x) : (tensor<2xf32>) -> tensor<?xf32>
  func.return %y : tensor<?xf32>
}

// -----

// A folded branch or list leaves its stopped gradient behind.
// CHECK:      %y = pd_op.share_data(%x)
// CHECK-NEXT: %item = pd_op.share_data(%x)
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.constant dense<true> : tensor<i1>
%y = pir.if(%c) {stop_gradient} : (tensor<i1>) -> !t {
  pir.yield %x : !t
} else {
  pir.yield %x : !t
}
%list = pir.combine(%x) : (!t) -> !pir.list<!t>
%item = pir.split(%list) {stop_gradient} : (!pir.list<!t>) -> !t
pd_op.fetch "y" = %y : !t
pd_op.fetch "item" = %item : !t

// -----

// An op that gives a list is folded too.
// CHECK-NOT: pd_op.unbind
// CHECK:     [[SECOND:%.*]] = pd_op.constant dense<7> : tensor<i32>
// CHECK:     pd_op.fetch "y" = [[SECOND]]
!i = tensor<i32>
%sizes = pd_op.constant dense<[5, 7]> : tensor<2xi32>
%list = pd_op.unbind(%sizes) : (tensor<2xi32>) -> !pir.list<!i, !i>
%a, %b = pir.split(%list) : (!pir.list<!i, !i>) -> (!i, !i)
pd_op.fetch "y" = %b : !i
