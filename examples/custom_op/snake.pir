{
    (%0) = "pd_op.assign_value" () {dtype:float32,place:Place(cpu),shape:[3],values:[-1,0,1]} : () -> tensor<3xf32>
    (%1) = "pd_op.demo.snake" (%0) {frequency:2} : (tensor<3xf32>) -> tensor<3xf32>
    (%2) = "pd_op.full" () {dtype:float32,place:Place(cpu),shape:[3],value:1} : () -> tensor<3xf32>
    (%3) = "pd_op.demo.snake_grad" (%0, %2) {frequency:2} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
    (%4) = "pd_op.fetch" (%1) {col:0,name:"y"} : (tensor<3xf32>) -> tensor<3xf32>
    (%5) = "pd_op.fetch" (%3) {col:1,name:"slope"} : (tensor<3xf32>) -> tensor<3xf32>
}
