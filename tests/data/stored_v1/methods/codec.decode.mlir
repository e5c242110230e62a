builtin.module attributes {pir.saved_layer = "{\22digests\22: {\22.json\22: \220e55ea9381423dd92e6654b2bee6812833915d62f4c03e4d2fe5dc5e563da609\22, \22.pdiparams\22: \224a48fd758a91c514b924c8e02d8dcc5fae9f8e16540156ff637fec683da90f50\22}, \22results\22: [0, 0], \22keys\22: {\22codec_0.w_0\22: \22gain\22}, \22parameters\22: [\22codec_0.w_0\22]}", pir.format_version = 1 : i64, pir.has_weights} {
  %y = pd_op.data "y" : tensor<?x2xf32> loc(unknown)
  %codec_0.w.0 = pir.parameter "codec_0.w_0" : tensor<2xf32> loc("<stdin>":10:0)
  %0 = pd_op.divide(%y, %codec_0.w.0) : (tensor<?x2xf32>, tensor<2xf32>) -> tensor<?x2xf32> loc("<stdin>":10:0)
  pd_op.fetch "fetch_name_0" = %0 : tensor<?x2xf32> loc("<stdin>":11:0)
}
