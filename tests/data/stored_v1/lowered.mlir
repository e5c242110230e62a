builtin.module {
  %x = pd_kernel.data "x" : !pd_kernel.tensor<4xf32, cpu>
  %w = pir.parameter "w" : !pd_kernel.tensor<4xf32, cpu>
  %h = pd_kernel.call "multiply"<cpu, any, f32>(%x, %w) : (!pd_kernel.tensor<4xf32, cpu>, !pd_kernel.tensor<4xf32, cpu>) -> !pd_kernel.tensor<4xf32, cpu>
  pd_kernel.free(%x, %w)
  %y, %nothing = pir.pylayer(%h) : (!pd_kernel.tensor<4xf32, cpu>) -> (!pd_kernel.tensor<4xf32, cpu>, none) {
  ^bb0(%inlet: !pir.inlet<!pd_kernel.tensor<4xf32, cpu>>, %a: !pd_kernel.tensor<4xf32, cpu>):
    pir.tuple_push %inlet[%a] : !pd_kernel.tensor<4xf32, cpu>
    pd_kernel.free(%inlet)
    %rounded = pd_kernel.call "round"<cpu, any, f32>(%a) : (!pd_kernel.tensor<4xf32, cpu>) -> !pd_kernel.tensor<4xf32, cpu>
    pd_kernel.free(%a)
    %none = pir.none
    pir.yield %rounded, %none : !pd_kernel.tensor<4xf32, cpu>, none
  } backward {
  ^bb0(%outlet: !pir.outlet<!pd_kernel.tensor<4xf32, cpu>>, %dy: !pd_kernel.tensor<4xf32, cpu>):
    %saved = pir.tuple_pop %outlet : !pd_kernel.tensor<4xf32, cpu>
    pd_kernel.free(%outlet)
    %size = pd_kernel.call "abs"<cpu, any, f32>(%saved) : (!pd_kernel.tensor<4xf32, cpu>) -> !pd_kernel.tensor<4xf32, cpu>
    pd_kernel.free(%saved)
    %limit = pd_kernel.call "full"<cpu, any, f32>(shape = [], value = 2.0) : () -> !pd_kernel.tensor<f32, cpu>
    %inside = pd_kernel.call "less_equal"<cpu, any, f32>(%size, %limit) : (!pd_kernel.tensor<4xf32, cpu>, !pd_kernel.tensor<f32, cpu>) -> !pd_kernel.tensor<4xi1, cpu>
    pd_kernel.free(%size, %limit)
    %mask = pd_kernel.call "cast"<cpu, any, i1>(%inside, dtype = f32) : (!pd_kernel.tensor<4xi1, cpu>) -> !pd_kernel.tensor<4xf32, cpu>
    pd_kernel.free(%inside)
    %dx = pd_kernel.call "multiply"<cpu, any, f32>(%dy, %mask) : (!pd_kernel.tensor<4xf32, cpu>, !pd_kernel.tensor<4xf32, cpu>) -> !pd_kernel.tensor<4xf32, cpu>
    pd_kernel.free(%dy, %mask)
    pir.yield %dx : !pd_kernel.tensor<4xf32, cpu>
  }
  pd_kernel.free(%h)
  pd_kernel.fetch "y" = %y : !pd_kernel.tensor<4xf32, cpu>
  pd_kernel.free(%y)
}

