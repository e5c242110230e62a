// RUN: pir-opt %s --split-input-file -p 'autodiff{wrt=x,w},native-primitives,channels-last{vector_bytes=32 vector_registers=16}' | filecheck %s

// Winograd's method reads weights that change as they lie, also for the input's gradient.
// CHECK: pd_op.unpacked_winograd(%[[X:.*]], %w, stride = 1, paddings = [1, 1, 1, 1], mirrored = false)
// CHECK: pd_op.unpacked_winograd(%[[G:.*]], %w, stride = 1, paddings = [1, 1, 1, 1], mirrored = true)
// CHECK: pd_op.winograd_filter_adjoint(%[[X]], %[[G]],
%x = pd_op.data "x" : tensor<2x32x8x8xf32>
%w = pd_op.data "w" : tensor<32x32x3x3xf32>
%y = pd_op.convolution(%x, %w, strides = [1, 1], paddings = [1, 1, 1, 1], dilations = [1, 1], groups = 1, same = false) : (tensor<2x32x8x8xf32>, tensor<32x32x3x3xf32>) -> tensor<2x32x8x8xf32>
pd_op.fetch "y" = %y : tensor<2x32x8x8xf32>

// -----

// With strides of 2, the input's gradient is an op of its own.
// CHECK: pd_op.unpacked_winograd({{.*}} stride = 2,
// CHECK: pd_op.winograd_input_adjoint({{.*}}, %w, size = [16, 16])
// CHECK: pd_op.winograd_filter_adjoint({{.*}} stride = 2,
%x = pd_op.data "x" : tensor<2x32x16x16xf32>
%w = pd_op.data "w" : tensor<32x32x3x3xf32>
%y = pd_op.convolution(%x, %w, strides = [2, 2], paddings = [1, 1, 1, 1], dilations = [1, 1], groups = 1, same = false) : (tensor<2x32x16x16xf32>, tensor<32x32x3x3xf32>) -> tensor<2x32x8x8xf32>
pd_op.fetch "y" = %y : tensor<2x32x8x8xf32>

// -----

// With strides and few channels, each phase of the input's gradient is a convolution by some of the taps.
// CHECK:     pd_op.packed_convolution({{.*}}tensor<1x3x3x16x16xf32>
// CHECK:     pd_op.packed_convolution({{.*}}tensor<1x1x2x16x16xf32>
// CHECK:     pd_op.packed_convolution({{.*}}tensor<1x2x1x16x16xf32>
// CHECK:     pd_op.packed_convolution({{.*}}tensor<1x2x2x16x16xf32>
// CHECK-NOT: pd_op.fold
// CHECK:     pd_op.filter_adjoint_channels_last
%x = pd_op.data "x" : tensor<8x16x16x16xf32>
%w = pd_op.data "w" : tensor<16x16x3x3xf32>
%y = pd_op.convolution(%x, %w, strides = [2, 2], paddings = [1, 1, 1, 1], dilations = [1, 1], groups = 1, same = false) : (tensor<8x16x16x16xf32>, tensor<16x16x3x3xf32>) -> tensor<8x16x8x8xf32>
pd_op.fetch "y" = %y : tensor<8x16x8x8xf32>

// -----

// A batch's statistics are sums of columns, and each user centers the image for itself.
// CHECK:      %[[C:.*]] = pd_op.packed_convolution(%x,
// CHECK-NEXT: pd_op.sum(%[[C]], axis = [0, 1, 2]
// CHECK:      pd_op.subtract(%[[C]], %[[MEAN:.*]]) :
// CHECK:      pd_op.unpool_channels_last
// CHECK-NEXT: pd_op.subtract(%[[C]], %[[MEAN]])
%x = pd_op.data "x" : tensor<4x3x32x32xf32>
%w = pd_op.data "w" : tensor<16x3x3x3xf32>
%c = pd_op.convolution(%x, %w, strides = [1, 1], paddings = [1, 1, 1, 1], dilations = [1, 1], groups = 1, same = false) : (tensor<4x3x32x32xf32>, tensor<16x3x3x3xf32>) -> tensor<4x16x32x32xf32>
%m = pd_op.mean(%c, axis = [0, 2, 3], keepdim = true) : (tensor<4x16x32x32xf32>) -> tensor<1x16x1x1xf32>
%d = pd_op.subtract(%c, %m) : (tensor<4x16x32x32xf32>, tensor<1x16x1x1xf32>) -> tensor<4x16x32x32xf32>
%s = pd_op.multiply(%d, %d) : (tensor<4x16x32x32xf32>, tensor<4x16x32x32xf32>) -> tensor<4x16x32x32xf32>
%y = pd_op.max_pool(%s, window = [2, 2], strides = [2, 2], paddings = [0, 0, 0, 0], placement = "floor") : (tensor<4x16x32x32xf32>) -> tensor<4x16x16x16xf32>
pd_op.fetch "y" = %y : tensor<4x16x16x16xf32>

// -----

// A small layer stays channels first. Parts of its batch become groups, which threads can share.
// CHECK: pd_op.convolution(%x, %w,
// CHECK: pd_op.convolution_filter_adjoint({{.*}} groups = 2,
%x = pd_op.data "x" : tensor<2x4x8x8xf32>
%w = pd_op.data "w" : tensor<4x4x3x3xf32>
%y = pd_op.convolution(%x, %w, strides = [1, 1], paddings = [1, 1, 1, 1], dilations = [1, 1], groups = 1, same = false) : (tensor<2x4x8x8xf32>, tensor<4x4x3x3xf32>) -> tensor<2x4x8x8xf32>
pd_op.fetch "y" = %y : tensor<2x4x8x8xf32>
