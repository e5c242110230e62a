// RUN: pir-opt %s -p cse,dce,prune | filecheck %s
// RUN: pir-opt %s --print-op-generic | pir-opt -p cse,dce,prune | filecheck %s
// RUN: not pir-opt %s -p 'autodiff{wrt=x}' 2>&1 | filecheck %s --check-prefix GRADIENT

!t = tensor<2xf32>
%x = pd_op.data "x" : !t

// A name does not tell which function is meant, so two calls of one name stay two.
// CHECK:      %a = pir.host_call "f"(%x) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %b = pir.host_call "f"(%x)
%a = pir.host_call "f"(%x) : (!t) -> !t
%b = pir.host_call "f"(%x) : (!t) -> !t

// A call whose result is unused goes. One without results is there for its effect.
// CHECK-NEXT: pir.host_call "print"(%b) : (tensor<2xf32>) -> ()
%unused = pir.host_call "g"(%x) : (!t) -> !t
pir.host_call "print"(%b) : (!t) -> ()

// GRADIENT: the host call of f: cannot be differentiated
pd_op.fetch "a" = %a : !t
