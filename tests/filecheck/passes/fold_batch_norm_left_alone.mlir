// RUN: pir-opt %s -p fold-batch-norm | filecheck %s
!i = tensor<1x2x2x2xf32>
!w = tensor<2x2x1x1xf32>
!c = tensor<2xf32>
%x = pd_op.data "x" : !i
%w = pd_op.constant dense<7.0> : !w
%b = pd_op.constant dense<1.0> : tensor<2x1x1xf32>
%c = pd_op.constant dense<4.0> : !c

// It uses the batch's statistics.
// CHECK: %batch, {{.*}} = pd_op.batch_norm
%batch.conv = pd_op.conv2d(%x, %w) : (!i, !w) -> !i
%batch, %batch.rest:5 = pd_op.batch_norm(%batch.conv, %c, %c, %c, %c, is_test = true, trainable_statistics = true) : (!i, !c, !c, !c, !c) -> (!i, !c, !c, !c, !c, none)
pd_op.fetch "batch" = %batch : !i

// Another of its results is used.
// CHECK: %stats, {{.*}} = pd_op.batch_norm
%stats.conv = pd_op.conv2d(%x, %w) : (!i, !w) -> !i
%stats, %stats.rest:5 = pd_op.batch_norm(%stats.conv, %c, %c, %c, %c, is_test = true) : (!i, !c, !c, !c, !c) -> (!i, !c, !c, !c, !c, none)
pd_op.fetch "stats" = %stats : !i
pd_op.fetch "mean" = %stats.rest#0 : !c

// The convolution has another user.
// CHECK: %shared, {{.*}} = pd_op.batch_norm
%shared.conv = pd_op.conv2d(%x, %w) : (!i, !w) -> !i
%shared, %shared.rest:5 = pd_op.batch_norm(%shared.conv, %c, %c, %c, %c, is_test = true) : (!i, !c, !c, !c, !c) -> (!i, !c, !c, !c, !c, none)
pd_op.fetch "shared" = %shared : !i
pd_op.fetch "conv" = %shared.conv : !i

// The sum has another user.
// CHECK: %biased, {{.*}} = pd_op.batch_norm
%biased.conv = pd_op.conv2d(%x, %w) : (!i, !w) -> !i
%sum = pd_op.add(%biased.conv, %b) : (!i, tensor<2x1x1xf32>) -> !i
%biased, %biased.rest:5 = pd_op.batch_norm(%sum, %c, %c, %c, %c, is_test = true) : (!i, !c, !c, !c, !c) -> (!i, !c, !c, !c, !c, none)
pd_op.fetch "biased" = %biased : !i
pd_op.fetch "sum" = %sum : !i

// What is added runs along the width, not the channels.
// CHECK: %across, {{.*}} = pd_op.batch_norm
%across.conv = pd_op.conv2d(%x, %w) : (!i, !w) -> !i
%shifted = pd_op.add(%across.conv, %c) : (!i, !c) -> !i
%across, %across.rest:5 = pd_op.batch_norm(%shifted, %c, %c, %c, %c, is_test = true) : (!i, !c, !c, !c, !c) -> (!i, !c, !c, !c, !c, none)
pd_op.fetch "across" = %across : !i

// Its channels are not the convolution's.
// CHECK: %layout, {{.*}} = pd_op.batch_norm
%layout.conv = pd_op.conv2d(%x, %w) : (!i, !w) -> !i
%layout, %layout.rest:5 = pd_op.batch_norm(%layout.conv, %c, %c, %c, %c, is_test = true, data_format = "NHWC") : (!i, !c, !c, !c, !c) -> (!i, !c, !c, !c, !c, none)
pd_op.fetch "layout" = %layout : !i
