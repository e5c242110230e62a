// The text of each stage runs, so a miscompile can be bisected.
// RUN: pir-opt %s -p native-primitives | pir-run - -i 'x=[1, -2]' --backend numpy | filecheck %s
// RUN: pir-opt %s -p native-primitives,fuse-kernels | pir-run - -i 'x=[1, -2]' --backend numpy | filecheck %s
// RUN: pir-opt %s -p native-primitives,fuse-kernels,outline-native | pir-run - -i 'x=[1, -2]' --backend numpy | filecheck %s
// RUN: pir-opt %s -p native-primitives,fuse-kernels,outline-native,plan-buffers | pir-run - -i 'x=[1, -2]' --backend numpy | filecheck %s
// RUN: pir-opt %s -p lower-native | pir-run - -i 'x=[1, -2]' --backend numpy | filecheck %s
// RUN: pir-opt %s -p lower-native | env XDSL_PIR_COMPILE=always pir-run - -i 'x=[1, -2]' --explain | filecheck %s --check-prefixes=CHECK,COMPILED

// CHECK:    y float32 [] 2.5
// COMPILED: native pd_op.multiply
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%s = pd_op.multiply(%x, %x) : (!t, !t) -> !t
%y = pd_op.mean(%s) : (!t) -> tensor<f32>
pd_op.fetch "y" = %y : tensor<f32>
