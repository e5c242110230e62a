// RUN: pir-opt %s -p prune | filecheck %s --check-prefix PRUNE
// RUN: pir-opt %s -p 'prune,autodiff{wrt=x}' | filecheck %s --check-prefix GRAD
// With its loop unrolled and its branch folded, the gradient runs: y = x^4 at x = 2.
// RUN: pir-opt %s -p 'autodiff{wrt=x},scf-for-loop-unroll,canonicalize,prune' -o %t.mlir
// RUN: pir-run %t.mlir | filecheck %s --check-prefix VALUES
// VALUES: y {{.*}} 16{{$}}
// VALUES: x@GRAD {{.*}} 32{{$}}
!t = tensor<f32>
%x = pd_op.full(shape = [], value = 2.0, dtype = f32) : () -> !t
%zero = arith.constant 0 : index
%one = arith.constant 1 : index
%three = arith.constant 3 : index
%yes = arith.constant true

// A loop value that nothing needs goes, and a loop that is differentiated counts its trips.
// PRUNE:     %power = scf.for {{.*}} iter_args(%p = %x) -> (tensor<f32>)
// PRUNE-NOT: pd_op.sin
// GRAD:      %power, %trips = scf.for
// GRAD:      pir.tuple_push %inlet[%p]
%power, %unused = scf.for %i = %zero to %three step %one iter_args(%p = %x, %u = %x) -> (!t, !t) {
  %next = pd_op.multiply(%p, %x) : (!t, !t) -> !t
  %other = pd_op.sin(%u) : (!t) -> !t
  scf.yield %next, %other : !t, !t
}

// A branch tells which side ran, and the backward is made of our own branch and loop.
// GRAD: %y, %[[FIRST:.*]] = scf.if
// GRAD: pir.if(%[[FIRST]])
// GRAD: pir.while
%y = scf.if %yes -> (!t) {
  scf.yield %power : !t
} else {
  scf.yield %x : !t
}
pd_op.fetch "y" = %y : !t
