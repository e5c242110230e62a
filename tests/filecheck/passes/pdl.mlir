// RUN: pir-opt %s --split-input-file -p apply-pdl | filecheck %s
// RUN: pir-opt %s --split-input-file -p convert-pdl-to-pdl-interp,apply-pdl-interp | filecheck %s

// A pattern creates an op with an attribute.
// CHECK: %a = pd_op.pow(%x, y = 2.0) :
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%a = pd_op.multiply(%x, %x) : (!t, !t) -> !t
pd_op.fetch "a" = %a : !t
pdl.pattern : benefit(1) {
  %t = pdl.type
  %v = pdl.operand
  %m = pdl.operation "pd_op.multiply"(%v, %v : !pdl.value, !pdl.value) -> (%t : !pdl.type)
  pdl.rewrite %m {
    %two = pdl.attribute = 2.0 : f64
    %s = pdl.operation "pd_op.pow"(%v : !pdl.value) {"y" = %two} -> (%t : !pdl.type)
    pdl.replace %m with %s
  }
}

// -----

// It matches an attribute, also one at its default. What it leaves out of a new op is the default.
// CHECK:      %a = pd_op.scale(%x, bias = 1.0) :
// CHECK-NEXT: %b = pd_op.increment(%x, value = 3.0) :
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%a = pd_op.increment(%x) : (!t) -> !t
%b = pd_op.increment(%x, value = 3.0) : (!t) -> !t
pd_op.fetch "a" = %a : !t
pd_op.fetch "b" = %b : !t
pdl.pattern : benefit(1) {
  %t = pdl.type
  %v = pdl.operand
  %one = pdl.attribute = 1.0 : f64
  %m = pdl.operation "pd_op.increment"(%v : !pdl.value) {"value" = %one} -> (%t : !pdl.type)
  pdl.rewrite %m {
    %s = pdl.operation "pd_op.scale"(%v : !pdl.value) {"bias" = %one} -> (%t : !pdl.type)
    pdl.replace %m with %s
  }
}

// -----

// An operand beyond the inputs computes the first attribute that is left out.
// CHECK: %a = pd_op.scale(%x, scale = %s) :
%x = pd_op.data "x" : tensor<2xf32>
%s = pd_op.data "s" : tensor<f32>
%a = pd_op.multiply(%x, %s) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
pd_op.fetch "a" = %a : tensor<2xf32>
pdl.pattern : benefit(1) {
  %t = pdl.type
  %v = pdl.operand
  %w = pdl.operand
  %m = pdl.operation "pd_op.multiply"(%v, %w : !pdl.value, !pdl.value) -> (%t : !pdl.type)
  pdl.rewrite %m {
    %n = pdl.operation "pd_op.scale"(%v, %w : !pdl.value, !pdl.value) -> (%t : !pdl.type)
    pdl.replace %m with %n
  }
}
