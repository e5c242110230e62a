// A square root by Newton's method, in MLIR's own dialects. The pylayer gives the loop the gradient
// of its limit, so the backward saves one number, whatever the trips.
func.func private @root(%a: f64) -> f64 {
  %r = pir.pylayer(%a) : (f64) -> f64 {
  ^bb0(%inlet: !pir.inlet<f64>, %square: f64):
    %half = arith.constant 0.5 : f64
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %trips = arith.constant 20 : index
    %limit = scf.for %i = %zero to %trips step %one iter_args(%guess = %square) -> (f64) {
      %other = arith.divf %square, %guess : f64
      %sum = arith.addf %guess, %other : f64
      %next = arith.mulf %sum, %half : f64
      scf.yield %next : f64
    }
    pir.tuple_push %inlet[%limit] : f64
    pir.yield %limit : f64
  } backward {
  ^bb0(%outlet: !pir.outlet<f64>, %gradient: f64):
    %saved = pir.tuple_pop %outlet : f64
    %twice = arith.addf %saved, %saved : f64
    %slope = arith.divf %gradient, %twice : f64
    pir.yield %slope : f64
  }
  func.return %r : f64
}

// Takes the root n times.
func.func @main(%x: f64, %n: index) -> f64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %y = scf.for %i = %zero to %n step %one iter_args(%a = %x) -> (f64) {
    %b = func.call @root(%a) : (f64) -> f64
    scf.yield %b : f64
  }
  func.return %y : f64
}
