// RUN: pir-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics -p 'autodiff{wrt=x}' | filecheck %s

// A path through a buffer is refused, not dropped.
// CHECK: materialize_in_destination: cannot be differentiated: a gradient would have to pass through the memory
!t = tensor<2xf32>
func.func @main(%x: !t) -> !t {
  %m = memref.alloc() : memref<2xf32>
  bufferization.materialize_in_destination %x in writable %m : (!t, memref<2xf32>) -> ()
  %q = bufferization.to_tensor %m restrict : memref<2xf32> to !t
  %y = pd_op.add(%q, %x) : (!t, !t) -> !t
  func.return %y : !t
}

// -----

// So is one that is read under another name, on the next trip.
// CHECK: memref.store: cannot be differentiated: a gradient would have to pass through the memory
!t = tensor<f32>
func.func @main(%x: !t, %go: tensor<i1>, %m: memref<f32>, %alias: memref<f32>) -> !t {
  %y = pir.while(%go, %x) : (tensor<i1>, !t) -> !t {
  ^bb0(%h: !t):
    %old = memref.load %alias[] : memref<f32>
    %s = tensor.extract %x[] : !t
    memref.store %s, %m[] : memref<f32>
    %q = tensor.from_elements %old : !t
    %next = pd_op.add(%h, %q) : (!t, !t) -> !t
    pir.yield %go, %next : tensor<i1>, !t
  }
  func.return %y : !t
}

// -----

// Ops of which nothing is known may share state of their own.
// CHECK: cannot be differentiated: a gradient would have to pass through the memory
!t = tensor<2xf32>
func.func @main(%x: !t) -> !t {
  "other.stash"(%x) : (!t) -> ()
  %q = "other.fetch"() : () -> !t
  %y = pd_op.add(%q, %x) : (!t, !t) -> !t
  func.return %y : !t
}

// -----

// A buffer that is read before the write, or another buffer, holds a constant.
// CHECK-LABEL: func.func @apart
// CHECK:       func.return %y, %y_GRAD
!t = tensor<2xf32>
func.func @apart(%x: !t, %given: memref<2xf32>) -> !t {
  %log = memref.alloc() : memref<2xf32>
  bufferization.materialize_in_destination %x in writable %log : (!t, memref<2xf32>) -> ()
  %q = bufferization.to_tensor %given restrict : memref<2xf32> to !t
  %y = pd_op.add(%q, %x) : (!t, !t) -> !t
  bufferization.materialize_in_destination %y in writable %given : (!t, memref<2xf32>) -> ()
  func.return %y : !t
}

// -----

// A layer's backward has no gradient to give for an operand that is no tensor.
// CHECK: pir.pylayer: cannot be differentiated: its backward has no place for the gradient of its f32
!t = tensor<f32>
func.func @main(%x: !t) -> !t {
  %s = tensor.extract %x[] : !t
  %q = pir.pylayer(%s) : (f32) -> !t {
  ^bb0(%i: !pir.inlet<>, %a: f32):
    %r = tensor.from_elements %a : !t
    pir.yield %r : !t
  } backward {
  ^bb0(%o: !pir.outlet<>, %g: !t):
    pir.yield
  }
  %y = pd_op.add(%q, %x) : (!t, !t) -> !t
  func.return %y : !t
}

// -----

// Nor does it take one for such a result.
// CHECK: its backward has no place for the gradient of its !pir.list
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%list = pir.pylayer(%x) : (!t) -> !pir.list<!t> {
^bb0(%i: !pir.inlet<>, %a: !t):
  %items = pir.combine(%a) : (!t) -> !pir.list<!t>
  pir.yield %items : !pir.list<!t>
} backward {
^bb0(%o: !pir.outlet<>):
  %zeros = pd_op.full(shape = [2], value = 0) : () -> !t
  pir.yield %zeros : !t
}
%y = pir.slice %list[0] : (!pir.list<!t>) -> !t
pd_op.fetch "y" = %y : !t
