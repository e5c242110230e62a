// RUN: pir-opt %s --split-input-file --verify-diagnostics -p 'autodiff{wrt=x}' | filecheck %s

// A scalar's gradient is in arith and math. The function lists the names of its ports.
// CHECK-LABEL: @scalars(%x: f64, %y_GRAD: f64) -> (f64, f64)
// CHECK-SAME:  pir.outputs = ["y", "x@GRAD"]
// CHECK:       %[[COS:.*]] = math.cos %x
// CHECK-NEXT:  %x_GRAD = arith.mulf %y_GRAD, %[[COS]]
func.func @scalars(%x: f64) -> f64 {
  %y = math.sin %x : f64
  func.return %y : f64
}

// -----

// A loop saves what its reverse reads, and is reversed by an scf.for.
// CHECK-LABEL: @loop
// CHECK:       %y, %trips = scf.while
// CHECK:       pir.tuple_push %inlet[%b] : f64
// CHECK:       scf.for {{.*}} to %trips
// CHECK-NEXT:  pir.tuple_pop %outlet
func.func @loop(%x: f64, %bound: f64) -> f64 {
  %y = scf.while (%a = %x) : (f64) -> f64 {
    %more = arith.cmpf olt, %a, %bound : f64
    scf.condition(%more) %a : f64
  } do {
  ^bb0(%b: f64):
    %square = arith.mulf %b, %b : f64
    scf.yield %square : f64
  }
  func.return %y : f64
}

// -----

// Two reads add into one tensor of zeros.
// CHECK-LABEL: @reads
// CHECK:       tensor.splat
// CHECK-NOT:   tensor.splat
// CHECK:       %x_GRAD = tensor.insert
func.func @reads(%x: tensor<9xf32>, %i: index, %j: index) -> f32 {
  %a = tensor.extract %x[%i] : tensor<9xf32>
  %b = tensor.extract %x[%j] : tensor<9xf32>
  %y = arith.addf %a, %b : f32
  func.return %y : f32
}

// -----

// The gradient of a product is a product over the same loops.
// CHECK-LABEL: @product
// CHECK:       %x_GRAD = linalg.generic {{.*}} ["parallel", "reduction", "parallel"]} ins(%w, %y_GRAD
!t = tensor<2x2xf32>
func.func @product(%x: !t, %w: !t, %z: !t) -> !t {
  %y = linalg.matmul ins(%x, %w : !t, !t) outs(%z : !t) -> !t
  func.return %y : !t
}

// -----

// A pylayer takes scalars. An integer has no place in its backward, and None has none either.
// CHECK-LABEL: @layer
// CHECK:       %turned = arith.negf %y_GRAD
func.func @layer(%x: f32, %n: i32) -> f32 {
  %nothing, %y = pir.pylayer(%n, %x) : (i32, f32) -> (none, f32) {
  ^bb0(%inlet: !pir.inlet<>, %count: i32, %a: f32):
    %none = pir.none
    pir.yield %none, %a : none, f32
  } backward {
  ^bb0(%outlet: !pir.outlet<>, %g: f32):
    %turned = arith.negf %g : f32
    pir.yield %turned : f32
  }
  func.return %y : f32
}

// -----

// xDSL types a comparison of tensors as one i1, so the mask is made by an op that can be saved.
// CHECK-LABEL: @mask
// CHECK:       %[[MASK:.*]] = linalg.generic {{.*}} ins(%x, %z
// CHECK:       %x_GRAD = linalg.generic {{.*}} ins(%[[MASK]], %y_GRAD
!t = tensor<2xf32>
func.func @mask(%x: !t, %z: !t) -> !t {
  %above = arith.cmpf ogt, %x, %z : !t
  %y = arith.select %above, %x, %z : !t
  func.return %y : !t
}

// -----

// CHECK: memref.store: cannot be differentiated: a gradient would have to pass through the memory
func.func @memory(%x: f64) -> f64 {
  %cell = memref.alloca() : memref<f64>
  memref.store %x, %cell[] : memref<f64>
  %y = memref.load %cell[] : memref<f64>
  func.return %y : f64
}

// -----

// CHECK: arith.bitcast: cannot be differentiated: a gradient would have to pass through an integer's bits
func.func @bits(%x: f64) -> f64 {
  %bits = arith.bitcast %x : f64 to i64
  %y = arith.bitcast %bits : i64 to f64
  func.return %y : f64
}
