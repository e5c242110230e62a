// RUN: pir-opt %s --split-input-file --verify-diagnostics | filecheck %s

// CHECK: invalid.mlir:{{[0-9]+}}:1: pir.pylayer: 2 yielded values for 1 result
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) : (!t) -> !t {
^bb0(%a: !t):
  pir.yield %a, %a : !t, !t
}

// -----

// CHECK: pir.pylayer: yielded value 0 is none, but result 0 is tensor<2xf32>
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) : (!t) -> !t {
^bb0(%a: !t):
  %n = pir.none
  pir.yield %n : none
}

// -----

// CHECK: pir.pylayer: 2 gradients for 1 tensor input
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) : (!t) -> !t {
^bb0(%i: !pir.inlet<!t>, %a: !t):
  pir.yield %a : !t
} backward {
^bb0(%o: !pir.outlet<!t>, %g: !t):
  pir.yield %g, %g : !t, !t
}

// -----

// CHECK: pir.pylayer: gradient 0 is tensor<2xf64>, but tensor input 0 is tensor<2xf32>
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) : (!t) -> !t {
^bb0(%i: !pir.inlet<!t>, %a: !t):
  pir.yield %a : !t
} backward {
^bb0(%o: !pir.outlet<!t>, %g: !t):
  %d = pd_op.cast(%g, dtype = f64) : (!t) -> tensor<2xf64>
  pir.yield %d : tensor<2xf64>
}

// -----

// CHECK: pir.pylayer: 2 incoming gradients for 1 tensor result
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) : (!t) -> !t {
^bb0(%i: !pir.inlet<!t>, %a: !t):
  pir.yield %a : !t
} backward {
^bb0(%o: !pir.outlet<!t>, %g: !t, %h: !t):
  pir.yield %g : !t
}

// -----

// CHECK: pir.pylayer: 1 saved value for 0 restored values
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) : (!t) -> !t {
^bb0(%i: !pir.inlet<!t>, %a: !t):
  pir.yield %a : !t
} backward {
^bb0(%o: !pir.outlet<>, %g: !t):
  pir.yield %g : !t
}

// -----

// CHECK: pir.pylayer: there is no result 3 to mark
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) : (!t) -> !t non_differentiable [3] {
^bb0(%a: !t):
  pir.yield %a : !t
}

// -----

// CHECK: pir.pylayer: {{.*}}defined out of its IsolatedFromAbove
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) : (!t) -> !t {
^bb0(%a: !t):
  pir.yield %x : !t
}

// -----

// CHECK: pir.tuple_push: 2 pushed values for 1 stack slot
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%s, %i, %o = pir.stack_create : !pir.stack<!t>
pir.tuple_push %i[%x, %x] : !t, !t

// -----

// CHECK: pir.tuple_pop: popped value 0 is tensor<3xf32>, but stack slot 0 is tensor<2xf32>
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%s, %i, %o = pir.stack_create : !pir.stack<!t>
%v = pir.tuple_pop %o : tensor<3xf32>

// -----

// CHECK: pir.yield: an inlet or outlet cannot leave its region
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%s, %i, %o = pir.stack_create : !pir.stack<!t>
%c = pd_op.data "c" : tensor<i1>
%v = pir.if(%c) : (tensor<i1>) -> !pir.inlet<!t> {
  pir.yield %i : !pir.inlet<!t>
} else {
  pir.yield %i : !pir.inlet<!t>
}

// -----

// CHECK: pir.if: the condition must be a tensor of one i1
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
pir.if(%x) : (!t) -> () {
  pir.yield
} else {
  pir.yield
}

// -----

// CHECK: pir.if: 0 'else' values for 1 result
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : tensor<i1>
%y = pir.if(%c) : (tensor<i1>) -> !t {
  pir.yield %x : !t
} else {
  pir.yield
}

// -----

// CHECK: pir.while: the first yielded value must be a tensor of one i1
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : tensor<i1>
%y = pir.while(%c, %x) : (tensor<i1>, !t) -> !t {
^bb0(%h: !t):
  pir.yield %h : !t
}

// -----

// CHECK: pir.while: next value 0 is tensor<i1>, but loop value 0 is tensor<2xf32>
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : tensor<i1>
%y = pir.while(%c, %x) : (tensor<i1>, !t) -> !t {
^bb0(%h: !t):
  pir.yield %c, %c : tensor<i1>, tensor<i1>
}

// -----

// CHECK: pd_op.add: 'y' needs a tensor, but is None
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%n = pir.none
%y = pd_op.add(%x, %n) : (!t, none) -> !t

// -----

// CHECK: pir.combine: item 0 must be a tensor, not None
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%n = pir.none
%y = pir.combine(%n) : (none) -> !pir.list<none>

// -----

// CHECK: pir.slice: index 1 is outside a list of 1
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%l = pir.combine(%x) : (!t) -> !pir.list<!t>
%y = pir.slice %l[1] : (!pir.list<!t>) -> !t

// -----

// CHECK: pd_op.tanh: 'out' is float32[2], but is declared tensor<3xf32>
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pd_op.tanh(%x) : (!t) -> tensor<3xf32>

// -----

// CHECK: pd_op.add: takes operands (x, y), but has 1
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pd_op.add(%x) : (!t) -> !t

// -----

// CHECK: pd_op.transpose: the attribute 'perm' is missing
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = "pd_op.transpose"(%x) : (!t) -> !t

// -----

// CHECK: pd_op.tanh: operand 0 (%z) is used before its definition
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pd_op.tanh(%z) : (!t) -> !t
%z = pd_op.exp(%x) : (!t) -> !t

// -----

// CHECK: pir.yield: operand 0 (%y) is used before its definition
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : tensor<i1>
%y = pir.if(%c) : (tensor<i1>) -> !t {
  pir.yield %y : !t
} else {
  pir.yield %x : !t
}

// -----

// CHECK: pd_op.tanh: operand 0 (%x) is used after it was freed
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
pd_kernel.free(%x)
%y = pd_op.tanh(%x) : (!t) -> !t

// -----

// CHECK: pd_op.tanh: a kernel works on allocated tensors
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pd_kernel.call "tanh"<numpy, any, f32>(%x) : (!t) -> !t

// -----

// CHECK: pir.if: the condition must be a tensor of one i1, not tensor<3xi1>
%c = pd_op.data "c" : tensor<3xi1>
pir.if(%c) : (tensor<3xi1>) -> () {
  pir.yield
} else {
  pir.yield
}

// -----

// CHECK: pir.if: the condition must be a tensor of one i1, not tensor<f64>
%c = pd_op.data "c" : tensor<f64>
pir.if(%c) : (tensor<f64>) -> () {
  pir.yield
} else {
  pir.yield
}

// -----

// CHECK: pir.if: the then region takes no arguments
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : tensor<i1>
pir.if(%c) : (tensor<i1>) -> () {
^bb0(%a: !t):
  pir.yield
} else {
  pir.yield
}

// -----

// CHECK: pir.while: initial value 0 is tensor<?xf32>, but loop value 0 is tensor<2xf32>
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : tensor<i1>
%u = pd_op.data "u" : tensor<?xf32>
%y = pir.while(%c, %u) : (tensor<i1>, tensor<?xf32>) -> !t {
^bb0(%h: !t):
  pir.yield %c, %h : tensor<i1>, !t
}

// -----

// CHECK: pir.while: loop value 0 is tensor<2xf32>, but result 0 is tensor<2x1xf32>
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : tensor<i1>
%u = pd_op.data "u" : tensor<?xf32>
%y = pir.while(%c, %x) : (tensor<i1>, !t) -> tensor<2x1xf32> {
^bb0(%h: !t):
  pir.yield %c, %h : tensor<i1>, !t
}

// -----

// CHECK: pir.pylayer: there is no result 1 to mark
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) : (!t) -> !t non_differentiable [1] {
^bb0(%a: !t):
  pir.yield %a : !t
}

// -----

// CHECK: pir.pylayer: 2 operands for 1 forward argument
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x, %x) : (!t, !t) -> !t {
^bb0(%a: !t):
  pir.yield %a : !t
}

// -----

// CHECK: pir.tuple_pop: popped value 0 is tensor<2xf32>, but stack slot 0 is tensor<?xf32>
%s, %i, %o = pir.stack_create : !pir.stack<tensor<?xf32>>
%y = pir.tuple_pop %o : tensor<2xf32>

// -----

// CHECK: pir.has_elements: the result must be
%s, %i, %o = pir.stack_create : !pir.stack<>
%y = pir.has_elements %o : tensor<f32>

// -----

// CHECK: pir.slice: index -1 is outside
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%l = pir.combine(%x) : (!t) -> !pir.list<!t>
%y = pir.slice %l[-1] : (!pir.list<!t>) -> !t

// -----

// CHECK: pir.slice: the element is tensor<2xf32>, not tensor<3xf32>
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%l = pir.combine(%x) : (!t) -> !pir.list<!t>
%y = pir.slice %l[0] : (!pir.list<!t>) -> tensor<3xf32>

// -----

// CHECK: pir.split: 1 list element for 2 results
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%l = pir.combine(%x) : (!t) -> !pir.list<!t>
%y:2 = pir.split(%l) : (!pir.list<!t>) -> (!t, !t)

// -----

// CHECK: pd_op.exp: operand 0 (%x) is used after it was freed
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : tensor<i1>
pir.if(%c) : (tensor<i1>) -> () {
  pd_kernel.free(%x)
  pir.yield
} else {
  pir.yield
}
%y = pd_op.exp(%x) : (!t) -> !t

// -----

// CHECK: pd_op.exp: gives 1 result, not 2
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y:2 = pd_op.exp(%x) : (!t) -> (!t, !t)

// -----

// CHECK: pd_op.exp: 'out' is float32[2], but is declared none
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pd_op.exp(%x) : (!t) -> none

// -----

// CHECK: pd_op.fetch: inputs and outputs stand at the top level
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : tensor<i1>
pir.if(%c) : (tensor<i1>) -> () {
  pd_op.fetch "y" = %x : !t
  pir.yield
} else {
  pir.yield
}

// -----

// CHECK: pd_kernel.fused: 0 yielded values for 1 result
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pd_kernel.fused(%x) : (!t) -> !t {
^bb0(%a: !t):
  pir.yield
}

// -----

// CHECK: pd_kernel.free: a loop cannot free a value from outside
%x = pd_op.data "x" : tensor<2xf32>
%c = pd_op.data "c" : tensor<i1>
pir.while(%c) : (tensor<i1>) -> () {
  pd_kernel.free(%x)
  pir.yield %c : tensor<i1>
}

// -----

// An op's own attribute does nothing in braces, where other dialects have theirs.
// CHECK: pd_op.scale: 'scale' is the op's own, and has no effect in braces; write it in the parentheses
%x = pd_op.data "x" : tensor<2xf32>
%y = pd_op.scale(%x) {scale = 2.0} : (tensor<2xf32>) -> tensor<2xf32>

// -----

// So too in the generic syntax, and with a value of any kind.
// CHECK: pd_op.softmax: 'axis' is the op's own
%x = pd_op.data "x" : tensor<2xf32>
%y = "pd_op.softmax"(%x) <{axis = -1}> {axis = affine_map<(i) -> (i)>} : (tensor<2xf32>) -> tensor<2xf32>

// -----

// CHECK: pir.pylayer: 'non_differentiable' is the op's own, and has no effect in braces
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) {non_differentiable = [0]} : (!t) -> !t {
^bb0(%a: !t):
  pir.yield %a : !t
}

// -----

// One that repeats the op's value misleads no one, nor does one of another name.
// CHECK: pd_op.softmax(%x) {axis = -1 : i32, note = "kept"}
%x = pd_op.data "x" : tensor<2xf32>
%y = pd_op.softmax(%x) {axis = -1 : i32, note = "kept"} : (tensor<2xf32>) -> tensor<2xf32>
