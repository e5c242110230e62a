// No pass changes a module that holds none of our ops. `tests/test_manners.py` tries each on this.
// RUN: pir-opt %s -p prune,convert-pir-to-linalg,inference,lower-native | filecheck %s
// CHECK:      builtin.module attributes {my.target = "x"} {
// CHECK-NEXT:   func.func private @ext(f32) -> f32
// CHECK:        func.func public @api(%a: i32, %unused: i32) -> i32 {
// CHECK-NEXT:     %dead = arith.addi
module attributes {my.target = "x"} {
  func.func private @ext(f32) -> f32
  "memref.global"() <{sym_name = "state", sym_visibility = "public", type = memref<f32>, initial_value}> : () -> ()
  func.func public @api(%a: i32, %unused: i32) -> i32 {
    %dead = arith.addi %a, %a : i32
    %seven = arith.constant 7 : i32
    %again = arith.constant 7 : i32
    func.return %a : i32
  }
  func.func @blocks(%c: i1, %x: f32) -> f32 {
    cf.cond_br %c, ^done(%x : f32), ^call
  ^call:
    %y = func.call @ext(%x) : (f32) -> f32
    cf.br ^done(%y : f32)
  ^done(%r: f32):
    func.return %r : f32
  }
  func.func private @never_called(%m: memref<4xf32>, %t: tensor<2x2xf32>, %c: i1) {
    %p = linalg.matmul ins(%t, %t : tensor<2x2xf32>, tensor<2x2xf32>) outs(%t : tensor<2x2xf32>) -> tensor<2x2xf32>
    scf.if %c {
      %i = arith.constant 0 : index
      %v = memref.load %m[%i] : memref<4xf32>
      memref.store %v, %m[%i] : memref<4xf32>
    }
    func.return
  }
  module @inner {
    %top = arith.constant 1 : i32
  }
}
