// RUN: pir-opt %s | filecheck %s
// A later use reads the changed value, a loop carries what it changes, a changed parameter
// becomes an update, and the wrongly declared shape of the sum is inferred afresh.
{
    (%0) = "builtin.parameter" () {parameter_name:"total",persistable:[true]} : () -> tensor<2xf32>
    (%1) = "pd_op.data" () {dtype:float32,name:"x",shape:[2]} : () -> tensor<2xf32>
    (%2) = "pd_op.data" () {dtype:bool,name:"go",shape:[]} : () -> tensor<b>
    () = "pd_op.while" (cond=%2, inputs=) {
        (%3) = "pd_op.add_" (%0, %1) {} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
        () = "cf.yield" (%2) {} : (tensor<b>) ->
    }
    (%4) = "pd_op.add" (%0, %1) {} : (tensor<2xf32>, tensor<2xf32>) -> tensor<7x7xf32>
    (%5) = "pd_op.fetch" (%4) {col:0,name:"y"} : (tensor<7x7xf32>) -> tensor<7x7xf32>
}
// CHECK:      %while.0 = pir.while(%go, %total)
// CHECK-NEXT: ^bb0(%[[TOTAL:.*]]: tensor<2xf32>):
// CHECK-NEXT:   %add.0 = pd_op.add(%[[TOTAL]], %x)
// CHECK-NEXT:   pir.yield %go, %add.0
// CHECK:      %add.1 = pd_op.add(%while.0, %x) : ({{.*}}) -> tensor<2xf32>
// CHECK-NEXT: pir.update "total" = %while.0
