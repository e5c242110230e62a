// RUN: ROUND_TRIP | filecheck %s
// RUN: xdsl-opt %s | filecheck %s
!t = tensor<?x4xf32>
!b = tensor<i1>

// CHECK: %x = pd_op.data "x" : tensor<?x4xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : !b
// CHECK: %w = pir.parameter "fc.w_0" {stop_gradient} : tensor<4xf32>
%w = pir.parameter "fc.w_0" {stop_gradient} : tensor<4xf32>

// None may be the first, a middle or the last result, and any gradient.
// CHECK:      = pir.pylayer(%x, %w) : (tensor<?x4xf32>, tensor<4xf32>) -> (none, tensor<?x4xf32>, none, tensor<4xf32>, none) non_differentiable [3] keeps_none {
// CHECK-NEXT: ^bb0(%inlet: !pir.inlet<tensor<?x4xf32>>, %a: tensor<?x4xf32>, %b: tensor<4xf32>):
// CHECK-NEXT:   pir.tuple_push %inlet[%a] : tensor<?x4xf32>
// CHECK:      } backward {
// CHECK:        %s = pir.tuple_pop %outlet : tensor<?x4xf32>
// CHECK:        pir.yield %s, %n : tensor<?x4xf32>, none
%r:5 = pir.pylayer(%x, %w) : (!t, tensor<4xf32>) -> (none, !t, none, tensor<4xf32>, none) non_differentiable [3] keeps_none {
^bb0(%inlet: !pir.inlet<!t>, %a: !t, %b: tensor<4xf32>):
  pir.tuple_push %inlet[%a] : !t
  %m = pir.none
  pir.yield %m, %a, %m, %b, %m : none, !t, none, tensor<4xf32>, none
} backward {
^bb0(%outlet: !pir.outlet<!t>, %da: !t, %db: tensor<4xf32>):
  %s = pir.tuple_pop %outlet : !t
  %n = pir.none
  pir.yield %s, %n : !t, none
}

// A loop holds a branch, which holds a layer, which pushes on an outer stack.
// CHECK: %stack, %in, %out = pir.stack_create : !pir.stack<tensor<?x4xf32>>
// CHECK: pir.while(%c, %x)
// CHECK:   pir.if(%c)
// CHECK:     } backward opaque
// CHECK:   } else {
// CHECK:   %more = pir.has_elements %stack : tensor<i1>
%stack, %in, %out = pir.stack_create : !pir.stack<!t>
%y = pir.while(%c, %x) : (!b, !t) -> !t {
^bb0(%h: !t):
  %next = pir.if(%c) : (!b) -> !t {
    %l = pir.pylayer(%h, %in) : (!t, !pir.inlet<!t>) -> !t {
    ^bb0(%v: !t, %i: !pir.inlet<!t>):
      pir.tuple_push %i[%v] : !t
      pir.yield %v : !t
    } backward opaque
    pir.yield %l : !t
  } else {
    pir.yield %h : !t
  }
  %more = pir.has_elements %stack : !b
  pir.yield %more, %next : !b, !t
}

// CHECK: pir.combine(%x, %y) : (tensor<?x4xf32>, tensor<?x4xf32>) -> !pir.list<tensor<?x4xf32>, tensor<?x4xf32>>
// CHECK: pir.slice %list[1]
%list = pir.combine(%x, %y) : (!t, !t) -> !pir.list<!t, !t>
%second = pir.slice %list[1] : (!pir.list<!t, !t>) -> !t
%both:2 = pir.split(%list) : (!pir.list<!t, !t>) -> (!t, !t)
// CHECK: pd_op.create_array({{.*}}) : () -> !pir.array<f32>
%array = pd_op.create_array(dtype = f32) : () -> !pir.array<f32>

// Attributes keep every bit, and those at their default are not printed.
// CHECK: pd_op.scale(%x, scale = 1.0e-07, bias = -inf) :
// CHECK: pd_op.full(shape = [], value = (1.0, -0.0), dtype = complex<f32>)
// CHECK: pd_op.full(shape = [2], value = 9007199254740993, dtype = i64)
// CHECK: pd_op.constant dense<[true, false]> : tensor<2xi1>
%scaled = pd_op.scale(%x, scale = 1.0e-7, bias = -inf, bias_after_scale = true) : (!t) -> !t
%z = pd_op.full(shape = [], value = (1.0, -0.0), dtype = complex<f32>) : () -> tensor<complex<f32>>
%big = pd_op.full(shape = [2], value = 9007199254740993, dtype = i64) : () -> tensor<2xi64>
%flags = pd_op.constant dense<[true, false]> : tensor<2xi1>

// CHECK: pd_op.opaque "custom_op.blur"(%x) {radius = 2 : i64}
%blurred = pd_op.opaque "custom_op.blur"(%x) {radius = 2} : (!t) -> !t
// CHECK: pir.update "fc.w_0" = %w : tensor<4xf32>
pir.update "fc.w_0" = %w : tensor<4xf32>
// CHECK: pd_op.fetch "y" = %y : tensor<?x4xf32>
pd_op.fetch "y" = %y : !t
