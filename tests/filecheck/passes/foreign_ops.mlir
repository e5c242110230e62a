// RUN: xdsl-opt %s --allow-unregistered-dialect -p 'prune{fetch=y func=f},autodiff{wrt=x func=f},eager-deletion' | filecheck %s
// In a plain xdsl-opt, among ops that we do not know, and beside a function that is not ours.
!t = tensor<2xf32>

// CHECK: func.func @f(%x: tensor<2xf32>, %y_GRAD: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
func.func @f(%x: !t, %unused: !t) -> (!t, !t) {
  // An op of unknown effects stays, and what it touches is never freed.
  // CHECK-NEXT: %s = pd_op.sin(%x)
  // CHECK-NEXT: "other.log"(%s)
  %s = pd_op.sin(%x) : (!t) -> !t
  "other.log"(%s) : (!t) -> ()
  // A pure one goes when it is dead.
  // CHECK-NOT: arith.addf
  // CHECK-NOT: pd_kernel.free({{.*}}%s{{[,)]}}
  %dead = arith.addf %x, %unused : !t
  %y = pd_op.exp(%s) : (!t) -> !t
  // CHECK: func.return %y, %x_GRAD
  func.return %y, %dead : !t, !t
}

// CHECK:      func.func @g(%a: tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT:   arith.mulf
// CHECK-NEXT:   func.return
func.func @g(%a: !t) -> !t {
  %b = arith.mulf %a, %a : !t
  func.return %b : !t
}
