// RUN: pir-opt --list-passes | filecheck %s

// CHECK:      {{^}}  autodiff
// CHECK:      wrt: tuple[str, ...], required
// CHECK-NEXT: Inputs, parameters or other named values.
// CHECK:      {{^}}  plan-buffers
// CHECK:      reuse: bool, default true
// CHECK:      Passes of xDSL:
// CHECK:      {{^}}  canonicalize
