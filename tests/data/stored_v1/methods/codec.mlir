builtin.module attributes {pir.example_shapes = {x = array<i64: 1, 2>}, pir.saved_layer = "{\22digests\22: {\22.json\22: \2251930af66a1cbae42b5507c027fc0a024c0e21fc00c45a44052c0d455dea162a\22, \22.pdiparams\22: \224a48fd758a91c514b924c8e02d8dcc5fae9f8e16540156ff637fec683da90f50\22, \22.decode.mlir\22: \22ce24a1e07b4fc3707940fa0627f6eaf36962af25e04e6dcfc507fb7a66dc6b06\22}, \22results\22: [0, 0], \22keys\22: {\22codec_0.w_0\22: \22gain\22}, \22parameters\22: [\22codec_0.w_0\22]}", pir.format_version = 1 : i64, pir.has_weights} {
  %x = pd_op.data "x" : tensor<?x2xf32> loc(unknown)
  %codec_0.w.0 = pir.parameter "codec_0.w_0" : tensor<2xf32> loc("<stdin>":7:0)
  %0 = pd_op.multiply(%x, %codec_0.w.0) : (tensor<?x2xf32>, tensor<2xf32>) -> tensor<?x2xf32> loc("<stdin>":7:0)
  pd_op.fetch "fetch_name_0" = %0 : tensor<?x2xf32> loc("<stdin>":11:0)
}
