// RUN: pir-opt %s --split-input-file --verify-diagnostics --print-debuginfo | filecheck %s

// As mlir-opt prints them: most aliases are defined below their uses.
// CHECK:      pd_op.data "x" {{.*}} loc("model.py":1:1)
// CHECK-NEXT: pd_op.exp{{.*}} loc(callsite("model.py":2:5 at "model.py":1:1))
// CHECK-NEXT: pd_op.fetch{{.*}} loc(fused["model.py":1:1, "model.py":2:5])
#loc1 = loc("model.py":1:1)
module {
  %0 = "pd_op.data"() <{name = "x"}> : () -> tensor<f32> loc(#loc1)
  %1 = "pd_op.exp"(%0) : (tensor<f32>) -> tensor<f32> loc(#loc3)
  "pd_op.fetch"(%1) <{name = "y"}> : (tensor<f32>) -> () loc(#loc4)
} loc(#loc)
#loc = loc(unknown)
#loc2 = loc("model.py":2:5)
#loc3 = loc(callsite(#loc2 at #loc1))
#loc4 = loc(fused<"cse">[#loc1, #loc2])

// -----

// An error is placed at the callee.
// CHECK: model.py:2:5: pd_op.full:
%0 = pd_op.full(shape = [2], value = 0) : () -> tensor<3xf32> loc(#call)
#call = loc(callsite("model.py":2:5 at "main.py":9:1))
