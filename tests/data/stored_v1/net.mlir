builtin.module attributes {pir.saved_layer = "{\22digests\22: {\22.json\22: \2249bf4c4649201aa4e0e8b5b29cdbd12c2161059a987b89b6d8ffdf0029210a68\22, \22.pdiparams\22: \229ea8cd6a43f9f8b7c8e2d8643ca338dc7279e349469f2fe358fe31badd039f26\22, \22.train.mlir\22: \223f6deac508bf1797d53c8866e1e7f6465105562bd0120aa88022652b16c38de7\22}, \22results\22: [{\22dict\22: {\22y\22: 0, \22more\22: {\22list\22: {\220\22: 1, \221\22: {\22value\22: null}}}}}, {\22dict\22: {\22y\22: 0, \22more\22: {\22list\22: {\220\22: 1, \221\22: {\22value\22: null}}}}}], \22keys\22: {\22linear_0.w_0\22: \22fc.weight\22, \22linear_0.b_0\22: \22fc.bias\22, \22batch_norm1d_0.w_1\22: \22norm._mean\22, \22batch_norm1d_0.w_2\22: \22norm._variance\22, \22batch_norm1d_0.w_0\22: \22norm.weight\22, \22batch_norm1d_0.b_0\22: \22norm.bias\22, \22@random_state\22: \22@random_state\22}, \22parameters\22: [\22linear_0.w_0\22, \22linear_0.b_0\22, \22batch_norm1d_0.w_0\22, \22batch_norm1d_0.b_0\22, \22batch_norm1d_0.w_1\22, \22batch_norm1d_0.w_2\22]}", pir.format_version = 1 : i64, pir.has_weights} {
  %0 = pir.parameter "constant_cb4c4b47eb4f6831" {stop_gradient} : tensor<1x20xf32> loc(unknown)
  %x = pd_op.data "x" : tensor<?x3xf32> loc(unknown)
  %linear_0.w.0 = pir.parameter "linear_0.w_0" : tensor<3x20xf32> loc("net.py":34:0)
  %1 = pd_op.matmul(%x, %linear_0.w.0) : (tensor<?x3xf32>, tensor<3x20xf32>) -> tensor<?x20xf32> loc("net.py":34:0)
  %linear_0.b.0 = pir.parameter "linear_0.b_0" : tensor<20xf32> loc("net.py":34:0)
  %2 = pd_op.add(%1, %linear_0.b.0) : (tensor<?x20xf32>, tensor<20xf32>) -> tensor<?x20xf32> loc("net.py":34:0)
  %3 = pir.pylayer(%2, %0) : (tensor<?x20xf32>, tensor<1x20xf32>) -> tensor<?x20xf32> {
  ^bb0(%inlet: !pir.inlet<tensor<?x20xf32>> loc(unknown), %4: tensor<?x20xf32> loc(unknown), %5: tensor<1x20xf32> loc(unknown)):
    %6 = pd_op.multiply(%4, %5) : (tensor<?x20xf32>, tensor<1x20xf32>) -> tensor<?x20xf32> loc("net.py":21:0)
    %7 = pd_op.round(%6) : (tensor<?x20xf32>) -> tensor<?x20xf32> loc("net.py":21:0)
    %8 = pd_op.full(shape = [], value = 4) : () -> tensor<f32> loc("net.py":21:0)
    %9 = pd_op.divide(%7, %8) : (tensor<?x20xf32>, tensor<f32>) -> tensor<?x20xf32> loc("net.py":21:0)
    pir.tuple_push %inlet[%4] : tensor<?x20xf32> loc("net.py":21:0)
    pir.yield %9 : tensor<?x20xf32> loc("net.py":21:0)
  } backward {
  ^bb0(%outlet: !pir.outlet<tensor<?x20xf32>> loc(unknown), %10: tensor<?x20xf32> loc(unknown)):
    %11 = pir.tuple_pop %outlet : tensor<?x20xf32> loc("net.py":21:0)
    %12 = pd_op.cos(%11) : (tensor<?x20xf32>) -> tensor<?x20xf32> loc("net.py":25:0)
    %13 = pd_op.multiply(%10, %12) : (tensor<?x20xf32>, tensor<?x20xf32>) -> tensor<?x20xf32> loc("net.py":25:0)
    %14 = pir.none loc("net.py":25:0)
    pir.yield %13, %14 : tensor<?x20xf32>, none loc("net.py":25:0)
  } loc("net.py":34:0)
  %batch_norm1d_0.w.1 = pir.parameter "batch_norm1d_0.w_1" {stop_gradient} : tensor<20xf32> loc("net.py":34:0)
  %batch_norm1d_0.w.2 = pir.parameter "batch_norm1d_0.w_2" {stop_gradient} : tensor<20xf32> loc("net.py":34:0)
  %batch_norm1d_0.w.0 = pir.parameter "batch_norm1d_0.w_0" : tensor<20xf32> loc("net.py":34:0)
  %batch_norm1d_0.b.0 = pir.parameter "batch_norm1d_0.b_0" : tensor<20xf32> loc("net.py":34:0)
  %4, %5, %6, %7, %8, %9 = pd_op.batch_norm(%3, %batch_norm1d_0.w.1, %batch_norm1d_0.w.2, %batch_norm1d_0.w.0, %batch_norm1d_0.b.0, is_test = true, use_global_stats = true) : (tensor<?x20xf32>, tensor<20xf32>, tensor<20xf32>, tensor<20xf32>, tensor<20xf32>) -> (tensor<?x20xf32>, tensor<20xf32>, tensor<20xf32>, tensor<20xf32>, tensor<20xf32>, tensor<0xui8>) loc("net.py":34:0)
  %10 = pd_op.max(%4) : (tensor<?x20xf32>) -> tensor<f32> loc("net.py":35:0)
  pd_op.fetch "fetch_name_0" = %4 : tensor<?x20xf32> loc("<stdin>":4:0)
  pd_op.fetch "fetch_name_1" = %10 : tensor<f32> loc("<stdin>":4:0)
}
