// A callee is differentiated once for each set of active arguments, and keeps its signature.
// RUN: pir-opt %s -p 'autodiff{wrt=x}' | filecheck %s --check-prefix GRAD
// GRAD:     func.func private @scaled(%a: f64, %b: f64) -> f64
// GRAD:     func.func private @scaled.vjp(
// GRAD-NOT: func.func private
// GRAD:     func.func @main(%x: f64 {my.mark}, %k: f64, %unused: i32, %y_GRAD: f64)
// GRAD:     func.call @scaled.vjp(%h, %k, %y_GRAD)
// GRAD:     func.call @scaled.vjp(%x, %k, %h.grad)

// RUN: pir-opt %s -p 'autodiff{wrt=x into=slope}' | filecheck %s --check-prefix BESIDE
// BESIDE: func.func @main(%x: f64 {my.mark}, %k: f64, %unused: i32) -> f64 {
// BESIDE: func.func @slope({{.*}}, %y_GRAD: f64) -> (f64, f64)
// RUN: not pir-opt %s -p 'autodiff{wrt=a func=scaled}' 2>&1 | filecheck %s --check-prefix CALLED
// CALLED: the signature of 'scaled' cannot change: the module calls it; into=NAME adds

// RUN: pir-opt %s -p inline-calls | filecheck %s --check-prefix INLINE
// INLINE-NOT: @scaled
// INLINE:     %h = pir.pylayer(%x, %k)
// INLINE:     %y = pir.pylayer(%h, %k)
// INLINE-NOT: func.call

// RUN: pir-opt %s -p 'autodiff{wrt=x},split-training{part=forward}' | filecheck %s --check-prefix FORWARD
// FORWARD-NOT: @scaled.vjp
// FORWARD:     func.func @main(%x: f64 {my.mark}, %k: f64, %unused: i32)
// FORWARD-SAME: pir.outputs = ["y", "saved.0", "saved.1", "saved.2"]
// RUN: pir-opt %s -p 'autodiff{wrt=x},split-training{part=backward}' | filecheck %s --check-prefix BACKWARD
// BACKWARD:      func.func @main
// BACKWARD-SAME: pir.inputs = ["saved.0", "saved.1", "saved.2", "y@GRAD"]
// BACKWARD-NEXT: func.call @scaled.vjp

// The backward goes with its ports and its functions. An unused argument stays.
// RUN: pir-opt %s -p 'autodiff{wrt=x},inference' | filecheck %s --check-prefix INFERENCE
// INFERENCE:      func.func private @scaled
// INFERENCE-NEXT: arith.mulf
// INFERENCE-NOT:  vjp
// INFERENCE:      func.func @main(%x: f64 {my.mark}, %k: f64, %unused: i32) -> f64

// RUN: pir-opt %s -p 'prune{feed=h,k fetch=y}' | filecheck %s --check-prefix PRUNE
// PRUNE: func.func @main(%k: f64, %h: f64) -> f64

// RUN: pir-run %s -i x=2 -i k=3 -i unused=0 --grad x --keep h | filecheck %s --check-prefix VALUES
// VALUES: y      float64 [] 18
// VALUES: x@GRAD float64 [] 1
// VALUES: h      float64 [] 6
// RUN: pir-translate %s --summary | filecheck %s --check-prefix SUMMARY
// SUMMARY:     x f64
// SUMMARY-NOT: cannot run

func.func private @scaled(%a: f64, %b: f64) -> f64 {
  %r = pir.pylayer(%a, %b) : (f64, f64) -> f64 {
  ^bb0(%inlet: !pir.inlet<>, %p: f64, %q: f64):
    %product = arith.mulf %p, %q : f64
    pir.yield %product : f64
  } backward {
  ^bb0(%outlet: !pir.outlet<>, %g: f64):
    %none = pir.none
    pir.yield %g, %none : f64, none
  }
  func.return %r : f64
}
func.func @main(%x: f64 {my.mark}, %k: f64, %unused: i32) -> f64 {
  %h = func.call @scaled(%x, %k) : (f64, f64) -> f64
  %y = func.call @scaled(%h, %k) : (f64, f64) -> f64
  func.return %y : f64
}
