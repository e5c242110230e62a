// RUN: not pir-opt %s 2>&1 | filecheck %s --strict-whitespace

// The error stands at the use, under a caret, and not at the end of the file.
// CHECK:      undefined_value.mlir:9:20: %typo is used but not defined
// CHECK-NEXT: {{^}}%y = pd_op.add(%x, %typo)
// CHECK-NEXT: {{^}}                   ^
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pd_op.add(%x, %typo) : (!t, !t) -> !t
%a = pd_op.exp(%y) : (!t) -> !t
%b = pd_op.exp(%a) : (!t) -> !t
pd_op.fetch "b" = %b : !t
