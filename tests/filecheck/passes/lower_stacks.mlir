// RUN: pir-opt %s --split-input-file --verify-diagnostics -p lower-stacks | filecheck %s

// A loop that pushes carries the height and the tape. One that pops carries only the height.
// CHECK-LABEL: @reversed
// CHECK:       scf.for {{.*}} -> (index, tensor<?xf32>)
// CHECK:       scf.if {{.*}} -> (tensor<?xf32>)
// CHECK:       tensor.insert %x into
// CHECK:       scf.for {{.*}} -> (f32, index)
// CHECK:       %top = tensor.extract
func.func @reversed(%x: f32, %zero: index, %one: index, %n: index) -> f32 {
  %stack, %inlet, %outlet = pir.stack_create : !pir.stack<f32>
  scf.for %i = %zero to %n step %one {
    pir.tuple_push %inlet[%x] : f32
  }
  %y = scf.for %j = %zero to %n step %one iter_args(%sum = %x) -> (f32) {
    %top = pir.tuple_pop %outlet : f32
    %next = arith.addf %sum, %top : f32
    scf.yield %next : f32
  }
  func.return %y : f32
}

// -----

// A stack that is handed over becomes several results. A dynamic size has a tape of its own.
// CHECK-LABEL: @handed_over
// CHECK-SAME:  -> (index, tensor<?x2xf32>, tensor<?xindex>, index, tensor<?xf32>)
// CHECK-SAME:  pir.outputs = ["stack.0", "stack.1", "stack.2", "stack.3", "stack.4"]
!s = !pir.stack<tensor<2xf32>, tensor<?xf32>>
func.func @handed_over(%a: tensor<2xf32>, %b: tensor<?xf32>) -> !s {
  %stack, %inlet, %outlet = pir.stack_create : !s
  pir.tuple_push %inlet[%a, %b] : tensor<2xf32>, tensor<?xf32>
  func.return %stack : !s
}

// -----

// CHECK: pir.stack_create: cannot be lowered: no tensor can hold memref<f32>
func.func @buffers() {
  %stack, %inlet, %outlet = pir.stack_create : !pir.stack<memref<f32>>
  func.return
}

// -----

// CHECK: pir.pylayer: its stack cannot be lowered; run inline-pylayer first
func.func @layer() {
  pir.pylayer() : () -> () {
    pir.yield
  }
  func.return
}
