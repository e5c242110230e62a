// RUN: pir-opt %s --split-input-file -p 'tile-rows{cache_bytes=1024}' | filecheck %s
// RUN: pir-opt %s --split-input-file -p 'tile-rows{cache_bytes=1024},pd-op-to-kernel{backend=numpy}' | filecheck %s --check-prefix=LOOP

// Rows go through both products. Each part gives a term of the sum over rows.
%x = pd_op.data "x" : tensor<1024x2xf32>
%w = pd_op.data "w" : tensor<2x64xf32>
%h = pd_op.matmul(%x, %w) : (tensor<1024x2xf32>, tensor<2x64xf32>) -> tensor<1024x64xf32>
%t = pd_op.tanh(%h) : (tensor<1024x64xf32>) -> tensor<1024x64xf32>
%g = pd_op.matmul(%x, %t, transpose_x = true) : (tensor<1024x2xf32>, tensor<1024x64xf32>) -> tensor<2x64xf32>
%y = pd_op.tanh(%g) : (tensor<2x64xf32>) -> tensor<2x64xf32>
pd_op.fetch "y" = %y : tensor<2x64xf32>

// CHECK:      %[[ROWS:.*]] = pd_op.reshape(%x, shape = [16, 64, 2])
// CHECK-NEXT: %[[TERMS:.*]] = pd_kernel.parallel(%[[ROWS]], %w) {{.*}} -> tensor<16x2x64xf32> {
// CHECK:        pd_op.tanh({{.*}}) : (tensor<64x64xf32>)
// CHECK:        pir.yield {{.*}} : tensor<2x64xf32>
// CHECK:      pd_op.sum(%[[TERMS]], axis = [0]
// CHECK:      %y = pd_op.tanh

// A back end without that op runs a loop.
// LOOP:     pir.while
// LOOP:       "index_select"
// LOOP:       "scatter_rows"
// LOOP-NOT: pd_kernel.parallel

// -----

// Nothing is gained where the rows have to reach memory anyway.
%x = pd_op.data "x" : tensor<1024x2xf32>
%w = pd_op.data "w" : tensor<2x64xf32>
%h = pd_op.matmul(%x, %w) : (tensor<1024x2xf32>, tensor<2x64xf32>) -> tensor<1024x64xf32>
pd_op.fetch "kept" = %h : tensor<1024x64xf32>

// CHECK-NOT: pd_kernel.parallel
// CHECK:     pd_op.fetch "kept" = %h

// -----

// A long sum with a small result is shared out too.
%x = pd_op.data "x" : tensor<4096x8xf32>
%g = pd_op.matmul(%x, %x, transpose_x = true) : (tensor<4096x8xf32>, tensor<4096x8xf32>) -> tensor<8x8xf32>
pd_op.fetch "g" = %g : tensor<8x8xf32>

// CHECK:      %[[TERMS:.*]] = pd_op.matmul({{.*}}tensor<8x512x8xf32>) -> tensor<8x8x8xf32>
// CHECK-NEXT: pd_op.sum(%[[TERMS]], axis = [0]
