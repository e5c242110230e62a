// RUN: pir-opt %s --split-input-file -p canonicalize | filecheck %s
// RUN: xdsl-opt %s --split-input-file -p canonicalize | filecheck %s

// Each op here changes nothing.
// CHECK:      %x = pd_op.data "x"
// CHECK-NEXT: pd_op.fetch "y" = %x
!t = tensor<2x3xf32>
!u = tensor<3x2xf32>
%x = pd_op.data "x" : !t
%a = pd_op.reshape(%x, shape=[2,3]) : (!t) -> !t
%b = pd_op.cast(%a, dtype=f32) : (!t) -> !t
%c = pd_op.transpose(%b, perm=[1,0]) : (!t) -> !u
%d = pd_op.transpose(%c, perm=[1,0]) : (!u) -> !t
%e = pd_op.scale(%d) : (!t) -> !t
%one = pd_op.full(shape=[2,3], value=1.0) : () -> !t
%f = pd_op.multiply(%e, %one) : (!t, !t) -> !t
%g = pd_op.assign(%f) : (!t) -> !t
%l = pir.combine(%g) : (!t) -> !pir.list<!t>
%h = pir.split(%l) : (!pir.list<!t>) -> !t
%t = pd_op.full(shape=[], value=true, dtype=i1) : () -> tensor<i1>
%y = pir.if(%t) : (tensor<i1>) -> !t { pir.yield %h : !t } else { pir.yield %one : !t }
pd_op.fetch "y" = %y : !t

// -----

// A chain becomes one op, with the last name.
// CHECK-LABEL: pd_op.data "chains"
// CHECK-NEXT: %v = pd_op.data
// CHECK-NEXT: %c = pd_op.reshape(%x, shape = [1, 6])
// CHECK-NEXT: %e = pd_op.transpose(%v, perm = [2, 1, 0])
// CHECK-NEXT: pd_op.fetch
// CHECK-NEXT: pd_op.fetch
// CHECK-NEXT: pd_op.fetch "g" = %x
!t = tensor<2x3xf32>
!u = tensor<3x2xf32>
%x = pd_op.data "chains" : !t
%v = pd_op.data "v" : tensor<2x3x4xf32>
%a = pd_op.reshape(%x, shape = [3, 2]) : (!t) -> !u
%b = pd_op.flatten(%a, start_axis = 0) : (!u) -> tensor<6xf32>
%c = pd_op.unsqueeze(%b, axis = [0]) : (tensor<6xf32>) -> tensor<1x6xf32>
%d = pd_op.transpose(%v, perm = [1, -1, 0]) : (tensor<2x3x4xf32>) -> tensor<3x4x2xf32>
%e = pd_op.transpose(%d, perm = [1, 0, 2]) : (tensor<3x4x2xf32>) -> tensor<4x3x2xf32>
%f = pd_op.cast(%x, dtype = f64) : (!t) -> tensor<2x3xf64>
%g = pd_op.cast(%f, dtype = f32) : (tensor<2x3xf64>) -> !t
pd_op.fetch "c" = %c : tensor<1x6xf32>
pd_op.fetch "e" = %e : tensor<4x3x2xf32>
pd_op.fetch "g" = %g : !t

// -----

// -0.0 + 0.0 is 0.0, and a narrow dtype rounds. Adding -0.0 and subtracting 0.0 are exact.
// CHECK-LABEL: pd_op.data "inexact"
// CHECK-NEXT: %zero = pd_op.full
// CHECK-NEXT: %a = pd_op.add(%x, %zero)
// CHECK-NEXT: %d = pd_op.cast(%a, dtype = f16)
// CHECK-NEXT: %e = pd_op.cast(%d, dtype = f32)
!t = tensor<2x3xf32>
!s = tensor<f32>
%x = pd_op.data "inexact" : !t
%zero = pd_op.full(shape = [], value = 0.0) : () -> !s
%minus = pd_op.full(shape = [], value = -0.0) : () -> !s
%a = pd_op.add(%zero, %x) : (!s, !t) -> !t
%b = pd_op.add(%a, %minus) : (!t, !s) -> !t
%c = pd_op.subtract(%b, %zero) : (!t, !s) -> !t
%d = pd_op.cast(%c, dtype = f16) : (!t) -> tensor<2x3xf16>
%e = pd_op.cast(%d, dtype = f32) : (tensor<2x3xf16>) -> !t
pd_op.fetch "e" = %e : !t

// -----

// Equal types with dynamic sizes are not equal shapes.
// CHECK-LABEL: pd_op.data "dynamic"
// CHECK: %a = pd_op.multiply(%v, %ones)
// CHECK-NEXT: %b = pd_op.reshape(%a, shape = [-1, 2])
// CHECK-NOT: pd_op.multiply
// CHECK: pd_op.fetch "d" = %b
!t = tensor<2x3xf32>
!d = tensor<?x?xf32>
%x = pd_op.data "dynamic" : !t
%v = pd_op.data "v" : !d
%ones = pd_op.full(shape = [2, 1], value = 1.0) : () -> tensor<2x1xf32>
%a = pd_op.multiply(%v, %ones) : (!d, tensor<2x1xf32>) -> !d
%b = pd_op.reshape(%a, shape = [-1, 2]) : (!d) -> !d
%like = pd_op.full_like(%b, value = 1.0) : (!d) -> !d
%d = pd_op.multiply(%b, %like) : (!d, !d) -> !d
pd_op.fetch "d" = %d : !d

// -----

// What stops a gradient stays, also from a branch that goes.
// CHECK-LABEL: pd_op.data "stops"
// CHECK-NEXT: %a = pd_op.assign(%x) {stop_gradient}
// CHECK-NEXT: %b = pd_op.share_data(%x)
// CHECK-NEXT: %c = pd_op.transpose(%x, perm = [1, 0]) {stop_gradient}
// CHECK-NEXT: %d = pd_op.transpose(%c
// CHECK-NEXT: %e = pd_op.assign(%x) {stop_gradient}
!t = tensor<2x3xf32>
!u = tensor<3x2xf32>
!b = tensor<i1>
%x = pd_op.data "stops" : !t
%a = pd_op.assign(%x) {stop_gradient} : (!t) -> !t
%b = pd_op.share_data(%x) : (!t) -> !t
%c = pd_op.transpose(%x, perm = [1, 0]) {stop_gradient} : (!t) -> !u
%d = pd_op.transpose(%c, perm = [1, 0]) : (!u) -> !t
%no = pd_op.full(shape = [], value = false, dtype = i1) : () -> !b
%e = pir.if(%no) {stop_gradient} : (!b) -> !t { pir.yield %a : !t } else { pir.yield %x : !t }
pd_op.opaque "use"(%a, %b, %d, %e) : (!t, !t, !t, !t) -> ()

// -----

// A saved copy is detached and a saved input is not, so that copy stays.
// And a copy of `absent` zeros is not absent.
// CHECK-LABEL: pd_op.data "layer"
// CHECK: %copy = pd_op.assign(%a)
// CHECK-NEXT: pir.tuple_push %i[%copy]
// CHECK-NEXT: %e = pd_op.exp(%a)
// CHECK: %given = pd_op.full(shape = [2, 3], value = 0.0) :
!t = tensor<2x3xf32>
%x = pd_op.data "layer" : !t
%y = pir.pylayer(%x) : (!t) -> !t {
^bb0(%i: !pir.inlet<!t>, %a: !t):
  %copy = pd_op.assign(%a) : (!t) -> !t
  pir.tuple_push %i[%copy] : !t
  %other = pd_op.assign(%a) : (!t) -> !t
  %e = pd_op.exp(%other) : (!t) -> !t
  pir.yield %e : !t
} backward {
^bb0(%o: !pir.outlet<!t>, %g: !t):
  %zeros = pd_op.full_like(%g, value = 0) {absent} : (!t) -> !t
  %given = pd_op.assign(%zeros) : (!t) -> !t
  pir.yield %given : !t
}
pd_op.fetch "y" = %y : !t

// -----

// A name passes to an unnamed value only if it then means the same. A named value that stays
// keeps all its uses.
// CHECK-LABEL: pd_op.data "names"
// CHECK-NEXT: %a = pd_op.exp(%x)
// CHECK-NEXT: %[[SHARED:[0-9]+]] = pd_op.sin(%x)
// CHECK-NEXT: %c = pd_op.transpose(%x
// CHECK-NEXT: %d = pd_op.transpose(%c
// CHECK-NEXT: pd_op.opaque "use"(%a, %[[SHARED]], %[[SHARED]], %c, %d)
!t = tensor<2x3xf32>
!u = tensor<3x2xf32>
%x = pd_op.data "names" : !t
%0 = pd_op.exp(%x) : (!t) -> !t
%a = pd_op.assign(%0) : (!t) -> !t
%1 = pd_op.sin(%x) : (!t) -> !t
%b = pd_op.assign(%1) : (!t) -> !t
%c = pd_op.transpose(%x, perm = [1, 0]) : (!t) -> !u
%d = pd_op.transpose(%c, perm = [1, 0]) : (!u) -> !t
pd_op.opaque "use"(%a, %1, %b, %c, %d) : (!t, !t, !t, !u, !t) -> ()

// -----

// Conditions fold first. A value from a branch takes the result's name, and no other value's.
// CHECK-LABEL: pd_op.data "conditions"
// CHECK-NEXT: %[[INNER:[0-9]+]] = pd_op.exp(%x)
// CHECK-NEXT: %y = pd_op.sin(%[[INNER]])
// CHECK-NEXT: %later = pd_op.cos(%y)
// CHECK-NEXT: pd_op.fetch "z" = %later
!t = tensor<2x3xf32>
!s = tensor<f32>
!b = tensor<i1>
%x = pd_op.data "conditions" : !t
%two = pd_op.full(shape = [], value = 2.0) : () -> !s
%sum = pd_op.add(%two, %two) : (!s, !s) -> !s
%yes = pd_op.less_than(%two, %sum) : (!s, !s) -> !b
%no = pd_op.logical_not(%yes) : (!b) -> !b
%y = pir.if(%yes) : (!b) -> !t {
  %later = pd_op.exp(%x) : (!t) -> !t
  %last = pd_op.sin(%later) : (!t) -> !t
  pir.yield %last : !t
} else {
  pir.yield %x : !t
}
%later = pd_op.cos(%y) : (!t) -> !t
%z = pir.while(%no, %later) : (!b, !t) -> !t {
^bb0(%v: !t):
  %next = pd_op.exp(%v) : (!t) -> !t
  pir.yield %yes, %next : !b, !t
}
pd_op.fetch "z" = %z : !t

// -----

// A value that is freed takes no further uses.
// CHECK-LABEL: pd_op.data "freed"
// CHECK-NEXT: %a = pd_op.assign(%x)
!t = tensor<2x3xf32>
%x = pd_op.data "freed" : !t
%a = pd_op.assign(%x) : (!t) -> !t
pd_kernel.free(%x)
pd_op.fetch "a" = %a : !t

// -----

// An op that would fail is left to the run.
// CHECK-LABEL: pd_op.data "failing"
// CHECK: pd_op.divide
!t = tensor<2x3xf32>
%x = pd_op.data "failing" : !t
%zero = pd_op.full(shape = [], value = 0, dtype = i32) : () -> tensor<i32>
%a = pd_op.divide(%zero, %zero) : (tensor<i32>, tensor<i32>) -> tensor<i32>
pd_op.fetch "a" = %a : tensor<i32>
