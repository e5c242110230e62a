// RUN: pir-opt %s -p inline-calls | filecheck %s

// A public function stays, and so do the calls of one that is recursive or only declared.
// CHECK:      func.func @twice
// CHECK:      func.func @main
// CHECK-NEXT: %a = arith.addf %x, %x
// CHECK-NEXT: %b = func.call @outside(%a)
// CHECK-NEXT: %c = func.call @again(%b)
func.func @twice(%p: f32) -> f32 {
  %sum = arith.addf %p, %p : f32
  func.return %sum : f32
}
func.func private @outside(f32) -> f32
func.func private @again(%p: f32) -> f32 {
  %q = func.call @again(%p) : (f32) -> f32
  func.return %q : f32
}
func.func @main(%x: f32) -> f32 {
  %a = func.call @twice(%x) : (f32) -> f32
  %b = func.call @outside(%a) : (f32) -> f32
  %c = func.call @again(%b) : (f32) -> f32
  func.return %c : f32
}
