// RUN: pir-opt %s | filecheck %s
// Captures become operands, a backward's id becomes `opaque`, a null becomes None, a user's
// stop_gradient stays, and an unknown op is kept.
{
    (%0) = "pd_op.data" () {name:"x",stop_gradient:[false]} : () -> tensor<-1xf32>
    (%1) = "pd_op.data" () {name:"a \"b\c, 名",stop_gradient:[true]} : () -> tensor<0x2xf32>
    (%2, %3) = "pd_op.pylayer" (%0) {backward_function_id:7,stop_gradient:[false,true]} -> tensor<0x2xf32>, <<NULL TYPE>> {
        () = "cf.yield" (%1, <<NULL VALUE>>) {} : (tensor<0x2xf32>, <<NULL TYPE>>) ->
    }
    (%4) = "pd_op.exp" (%0) {stop_gradient:[true]} : (tensor<-1xf32>) -> tensor<-1xf32>
    (%5) = "pd_op.exp" (%4) {stop_gradient:[true]} : (tensor<-1xf32>) -> tensor<-1xf32>
    (%6) = "pd_op.frobnicate" (%5) {how:"well",sizes:[1,2]} : (tensor<-1xf32>) -> tensor<-1xf32>
}
// CHECK: %[[A:.*]] = pd_op.data "a \22b\\c, \E5\90\8D" {stop_gradient} : tensor<0x2xf32>
// CHECK: pir.pylayer(%x, %[[A]]) : ({{.*}}) -> (tensor<0x2xf32>, none)
// CHECK: } backward opaque
// CHECK: pd_op.exp(%x) {stop_gradient} :
// CHECK: pd_op.exp(%exp.0) :
// CHECK: pd_op.opaque "pd_op.frobnicate"(%exp.1) {how = "well", sizes = [1 : i64, 2 : i64]}
