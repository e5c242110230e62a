// RUN: pir-opt %s -p 'legalize{target=native}' | filecheck %s --check-prefix NATIVE
// RUN: pir-opt %s -p 'legalize{target=paddle}' | filecheck %s --check-prefix PADDLE
// RUN: pir-opt %s -p 'legalize{target=stablehlo}' | pir-opt | filecheck %s --check-prefix HLO
// RUN: pir-opt %s -p 'legalize{target=onnx}' | pir-opt | filecheck %s --check-prefix ONNX
// RUN: not pir-opt %s -p 'legalize{target=native},autodiff{wrt=x}' 2>&1 | filecheck %s --check-prefix LATE

// LATE: run autodiff before the lowering
%x = pd_op.data "x" : tensor<4xf32>

// The op's own lowering serves each target that lacks the op.
// NATIVE-NOT: pd_op.asinh
// NATIVE: pd_op.log1p
// PADDLE: pd_op.asinh
// HLO-NOT: pd_op.asinh
// HLO: pd_op.log1p
// ONNX: pd_op.external "onnx.Asinh"(%x)
%a = pd_op.asinh(%x) : (tensor<4xf32>) -> tensor<4xf32>
pd_op.fetch "a" = %a : tensor<4xf32>

// A lowering with a loop is for the exports: native code calls the kernel.
// NATIVE: pd_op.cumsum
// PADDLE: pd_op.cumsum
// HLO: pir.while
// ONNX: pd_op.external "onnx.CumSum"
%b = pd_op.cumsum(%x, axis = 0) : (tensor<4xf32>) -> tensor<4xf32>
pd_op.fetch "b" = %b : tensor<4xf32>

// An override comes first.
// PADDLE: pd_op.split_with_num(%x, num = 2, axis = 0)
%parts = pd_op.split_with_num(%x, num = 2, axis = -1)
    : (tensor<4xf32>) -> !pir.list<tensor<2xf32>, tensor<2xf32>>
%c, %d = pir.split(%parts)
    : (!pir.list<tensor<2xf32>, tensor<2xf32>>) -> (tensor<2xf32>, tensor<2xf32>)
pd_op.fetch "c" = %c : tensor<2xf32>
