// RUN: pir-opt %s --split-input-file -p 'channels-last{vector_bytes=32 vector_registers=16}' | filecheck %s

// The first convolution reads the image as it lies, and only the result is transposed.
// CHECK:      %[[A:.*]] = pd_op.packed_convolution(%x, {{.*}} planar = true) : (tensor<1x3x6x6xf32>, tensor<2x3x3x3x16xf32>, tensor<32xf32>) -> tensor<1x4x4x32xf32>
// CHECK-NEXT: %[[B:.*]] = pd_op.tanh(%[[A]])
// CHECK:      %[[C:.*]] = pd_op.depthwise_channels_last(%[[B]],
// CHECK-NEXT: %[[D:.*]] = pd_op.add(%[[B]], %[[C]])
// CHECK-NEXT: pd_op.transpose(%[[D]], perm = [0, 3, 1, 2])
%x = pd_op.data "x" : tensor<1x3x6x6xf32>
%w = pd_op.data "w" {fixed} : tensor<32x3x3x3xf32>
%v = pd_op.data "v" {fixed} : tensor<32x1x3x3xf32>
%a = pd_op.convolution(%x, %w, strides = [1, 1], paddings = [0, 0, 0, 0], dilations = [1, 1], groups = 1, same = false) : (tensor<1x3x6x6xf32>, tensor<32x3x3x3xf32>) -> tensor<1x32x4x4xf32>
%b = pd_op.tanh(%a) : (tensor<1x32x4x4xf32>) -> tensor<1x32x4x4xf32>
%c = pd_op.convolution(%b, %v, strides = [1, 1], paddings = [1, 1, 1, 1], dilations = [1, 1], groups = 32, same = false) : (tensor<1x32x4x4xf32>, tensor<32x1x3x3xf32>) -> tensor<1x32x4x4xf32>
%d = pd_op.add(%b, %c) : (tensor<1x32x4x4xf32>, tensor<1x32x4x4xf32>) -> tensor<1x32x4x4xf32>
pd_op.fetch "y" = %d : tensor<1x32x4x4xf32>

// -----

// A scale goes into the weights, and a shift becomes the bias. The panel is padded to a vector.
// CHECK:      pd_op.divide(%{{.*}}, %s)
// CHECK:      %[[Y:.*]] = pd_op.packed_matmul(%x, %{{.*}}, %b) : (tensor<2x4xf32>, tensor<1x4x8xf32>, tensor<5xf32>)
// CHECK-NEXT: pd_op.fetch "y" = %[[Y]]
%x = pd_op.data "x" : tensor<2x4xf32>
%w = pd_op.data "w" {fixed} : tensor<4x5xf32>
%s = pd_op.data "s" {fixed} : tensor<5xf32>
%b = pd_op.data "b" {fixed} : tensor<5xf32>
%0 = pd_op.matmul(%x, %w) : (tensor<2x4xf32>, tensor<4x5xf32>) -> tensor<2x5xf32>
%1 = pd_op.divide(%0, %s) : (tensor<2x5xf32>, tensor<5xf32>) -> tensor<2x5xf32>
%2 = pd_op.add(%1, %b) : (tensor<2x5xf32>, tensor<5xf32>) -> tensor<2x5xf32>
pd_op.fetch "y" = %2 : tensor<2x5xf32>

// -----

// A whole number is exact, so its division stays one.
// CHECK:      %[[WHOLE:.*]] = pd_op.floor
// CHECK-NEXT: pd_op.divide(%[[WHOLE]], %s)
%x = pd_op.data "x" : tensor<2x4xf32>
%w = pd_op.data "w" {fixed} : tensor<4x8xf32>
%s = pd_op.data "s" {fixed} : tensor<8xf32>
%0 = pd_op.matmul(%x, %w) : (tensor<2x4xf32>, tensor<4x8xf32>) -> tensor<2x8xf32>
%1 = pd_op.floor(%0) : (tensor<2x8xf32>) -> tensor<2x8xf32>
%2 = pd_op.divide(%1, %s) : (tensor<2x8xf32>, tensor<8xf32>) -> tensor<2x8xf32>
pd_op.fetch "y" = %2 : tensor<2x8xf32>

// -----

// Weights that may change are not packed.
// CHECK: pd_op.matmul(%x, %w)
%x = pd_op.data "x" {fixed} : tensor<2x4xf32>
%w = pd_op.data "w" : tensor<4x8xf32>
%0 = pd_op.matmul(%x, %w) : (tensor<2x4xf32>, tensor<4x8xf32>) -> tensor<2x8xf32>
pd_op.fetch "y" = %0 : tensor<2x8xf32>

// -----

// With enough channels and pixels, the filter is also taken to Winograd's 36 points.
// CHECK: pd_op.winograd_convolution({{.*}}) : (tensor<1x12x12x16xf32>, tensor<1x3x3x16x16xf32>, tensor<16xf32>, tensor<1x36x256xf32>)
%x = pd_op.data "x" : tensor<1x16x12x12xf32>
%w = pd_op.data "w" {fixed} : tensor<16x16x3x3xf32>
%y = pd_op.convolution(%x, %w, strides = [1, 1], paddings = [1, 1, 1, 1], dilations = [1, 1], groups = 1, same = false) : (tensor<1x16x12x12xf32>, tensor<16x16x3x3xf32>) -> tensor<1x16x12x12xf32>
pd_op.fetch "y" = %y : tensor<1x16x12x12xf32>

// -----

// Pixels are multiplied before they are repeated.
// CHECK:      pd_op.packed_matmul
// CHECK:      %[[FEW:.*]] = pd_op.packed_matmul({{.*}} -> tensor<1x2x2x8xf32>
// CHECK-NEXT: pd_op.index_select(%[[FEW]], %i, axis = 1)
%x = pd_op.data "x" : tensor<1x8x2x2xf32>
%w = pd_op.data "w" {fixed} : tensor<8x8x1x1xf32>
%i = pd_op.data "i" : tensor<4xi32>
%a = pd_op.convolution(%x, %w, strides = [1, 1], paddings = [0, 0, 0, 0], dilations = [1, 1], groups = 1, same = false) : (tensor<1x8x2x2xf32>, tensor<8x8x1x1xf32>) -> tensor<1x8x2x2xf32>
%b = pd_op.index_select(%a, %i, axis = 2) : (tensor<1x8x2x2xf32>, tensor<4xi32>) -> tensor<1x8x4x2xf32>
%y = pd_op.convolution(%b, %w, strides = [1, 1], paddings = [0, 0, 0, 0], dilations = [1, 1], groups = 1, same = false) : (tensor<1x8x4x2xf32>, tensor<8x8x1x1xf32>) -> tensor<1x8x4x2xf32>
pd_op.fetch "y" = %y : tensor<1x8x4x2xf32>
