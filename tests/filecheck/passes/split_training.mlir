// RUN: pir-opt %s -p 'autodiff{wrt=x},split-training{part=forward}' | filecheck %s --check-prefix=FORWARD
// RUN: pir-opt %s -p 'autodiff{wrt=x},split-training{part=backward}' | filecheck %s --check-prefix=BACKWARD
// The backward of tanh reads its result. That of reshape reads only its input's shape.
%x = pd_op.data "x" : tensor<?x2xf32>
%flat = pd_op.reshape(%x, shape = [-1]) : (tensor<?x2xf32>) -> tensor<?xf32>
%y = pd_op.tanh(%flat) : (tensor<?xf32>) -> tensor<?xf32>
pd_op.fetch "y" = %y : tensor<?xf32>

// FORWARD:      %[[SHAPE:.*]] = pd_op.hollow(%x)
// FORWARD:      pd_op.fetch "y"
// FORWARD-NEXT: pd_op.fetch "saved.0" = %y {saved}
// FORWARD-NEXT: pd_op.fetch "saved.1" = %[[SHAPE]] {saved}
// FORWARD-NEXT: }

// BACKWARD:     pd_op.data "saved.0"
// BACKWARD:     pd_op.data "saved.1"
// BACKWARD-NOT: pd_op.tanh
// BACKWARD:     pd_op.fetch "x@GRAD"
