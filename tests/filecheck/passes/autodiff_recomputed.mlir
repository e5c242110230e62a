// RUN: pir-opt %s --split-input-file -p 'autodiff{wrt=x},split-training{part=backward}' | filecheck %s

// Only the segment's input is handed over. It goes over a stack, so that cse cannot undo this.
// CHECK:      %[[X:.*]] = pd_op.data "saved.0"
// CHECK-NOT:  pd_op.data "saved.1"
// CHECK:      pir.tuple_push %{{.*}}[%[[X]]]
// CHECK-NEXT: %[[SAME:.*]] = pir.tuple_pop
// CHECK-NEXT: %[[A:.*]] = pd_op.sin(%[[SAME]]) {role = "backward"}
// CHECK-NEXT: pd_op.cos(%[[A]])
!t = tensor<4xf32>
%x = pd_op.data "x" : !t
%a = pd_op.sin(%x) {recomputed = 0} : (!t) -> !t
%y = pd_op.sin(%a) {recomputed = 0} : (!t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// In a loop, a trip saves one tensor, and the reversed trip computes the other.
// CHECK:      pir.while
// CHECK:      %[[V:.*]] = pir.tuple_pop %{{.*}} : tensor<4xf32>{{$}}
// CHECK-NEXT: %[[A:.*]] = pd_op.sin(%[[V]])
// CHECK-NEXT: pd_op.cos(%[[A]])
!t = tensor<4xf32>
!b = tensor<i1>
%x = pd_op.data "x" : !t
%go = pd_op.data "go" : !b
%y = pir.while(%go, %x) : (!b, !t) -> !t {
^bb0(%v: !t):
  %a = pd_op.sin(%v) {recomputed = 0} : (!t) -> !t
  %next = pd_op.sin(%a) {recomputed = 0} : (!t) -> !t
  %changed = pd_op.not_equal(%v, %next) : (!t, !t) -> tensor<4xi1>
  %more = pd_op.any(%changed) : (tensor<4xi1>) -> !b
  pir.yield %more, %next : !b, !t
}
pd_op.fetch "y" = %y : !t
