builtin.module attributes {pir.format_version = 1 : i64, pir.has_weights} {
  %x = pd_op.data "x" : tensor<4xf32> loc("layer.mlir":5:1)
  %w = pir.parameter "w" : tensor<4xf32> loc("layer.mlir":6:1)
  %h = pd_op.multiply(%x, %w) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc("layer.mlir":7:1)
  %y, %nothing = pir.pylayer(%h) : (tensor<4xf32>) -> (tensor<4xf32>, none) {
  ^bb0(%inlet: !pir.inlet<tensor<4xf32>> loc(unknown), %a: tensor<4xf32> loc(unknown)):
    pir.tuple_push %inlet[%a] : tensor<4xf32> loc("layer.mlir":10:3)
    %rounded = pd_op.round(%a) : (tensor<4xf32>) -> tensor<4xf32> loc("layer.mlir":11:3)
    %none = pir.none loc("layer.mlir":12:3)
    pir.yield %rounded, %none : tensor<4xf32>, none loc("layer.mlir":13:3)
  } backward {
  ^bb0(%outlet: !pir.outlet<tensor<4xf32>> loc(unknown), %dy: tensor<4xf32> loc(unknown)):
    %saved = pir.tuple_pop %outlet : tensor<4xf32> loc("layer.mlir":16:3)
    %size = pd_op.abs(%saved) : (tensor<4xf32>) -> tensor<4xf32> loc("layer.mlir":17:3)
    %limit = pd_op.full(shape = [], value = 2.0) : () -> tensor<f32> loc("layer.mlir":18:3)
    %inside = pd_op.less_equal(%size, %limit) : (tensor<4xf32>, tensor<f32>) -> tensor<4xi1> loc("layer.mlir":19:3)
    %mask = pd_op.cast(%inside, dtype = f32) : (tensor<4xi1>) -> tensor<4xf32> loc("layer.mlir":20:3)
    %dx = pd_op.multiply(%dy, %mask) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc("layer.mlir":21:3)
    pir.yield %dx : tensor<4xf32> loc("layer.mlir":22:3)
  } loc("layer.mlir":8:1)
  pd_op.fetch "y" = %y : tensor<4xf32> loc("layer.mlir":24:1)
}
