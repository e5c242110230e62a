// RUN: pir-opt %s --split-input-file --verify-diagnostics

// A name given twice.
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
// expected-error @+1 {{the name 'x' is given twice}}
%z = pd_op.data "x" : tensor<3xi32>
pd_op.fetch "y" = %x : !t

// -----

// An output too.
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
pd_op.fetch "y" = %x : !t
// expected-error @+1 {{the name 'y' is given twice}}
pd_op.fetch "y" = %x : !t

// -----

// A feed stands in for the parameter of its name.
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
// expected-error @+1 {{in an earlier input}}
%w = pir.parameter "x" : tensor<3xf32>

// -----

// One parameter of two types.
%v = pir.parameter "w" : tensor<2xf32>
// expected-error @+1 {{in an earlier parameter}}
%w = pir.parameter "w" : tensor<2xf64>

// -----

// An update of another type.
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%w = pir.parameter "w" : tensor<3xi32>
// expected-error @+1 {{"w" is tensor<2xf32> here, but tensor<3xi32> in an earlier parameter}}
pir.update "w" = %x : !t

// -----

// A pop without a push.
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%y = pir.pylayer(%x) : (!t) -> !t {
^bb0(%i: !pir.inlet<!t>, %a: !t):
  pir.yield %a : !t
} backward {
^bb0(%o: !pir.outlet<!t>, %g: !t):
  // expected-error @+1 {{the backward pops more tuples than the forward pushes}}
  %s = pir.tuple_pop %o : !t
  pir.yield %s : !t
}

// -----

// A branch pushes once at most.
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%c = pd_op.data "c" : tensor<i1>
%s, %i, %o = pir.stack_create : !pir.stack<!t>
pir.if(%c) : (tensor<i1>) -> () {
  pir.tuple_push %i[%x] : !t
  pir.yield
} else {
  pir.yield
}
%a = pir.tuple_pop %o : !t
// expected-error @+1 {{more tuples are popped than pushed}}
%b = pir.tuple_pop %o : !t

// -----

// Marks that mean nothing.
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
// expected-error @+1 {{the role is "sideways"}}
%y = pd_op.exp(%x) {role = "sideways", stop_gradient = [7]} : (!t) -> !t

// -----

// A result that is not there.
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
// expected-error @+1 {{lists result 7}}
%y = pd_op.exp(%x) {stop_gradient = [7]} : (!t) -> !t

// -----

// Paddle's spelling, which would be read as an index.
// expected-error @+1 {{lists results by index}}
%x = pd_op.data "x" {stop_gradient = [false]} : tensor<2xf32>

// -----

// A flag that would hold, whatever it says.
// expected-error @+1 {{takes no value}}
%x = pd_op.data "x" {defaults_to_ones = false} : tensor<2xf32>

// -----

// A flag on an op where nothing reads it.
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
// expected-error @+1 {{it marks outputs}}
%y = pd_op.exp(%x) {saved} : (!t) -> !t

// -----

// A double free.
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
// expected-error @+1 {{frees a value (%x) twice}}
pd_kernel.free(%x, %x)

// -----

// A yield that ends a function.
func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{cannot end a func.func}}
  pir.yield %x : tensor<2xf32>
}

// -----

// Or a module.
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
// expected-error @+1 {{cannot end a builtin.module}}
pir.yield %x : !t

// -----

// A dtype without a kernel.
!k = !pd_kernel.tensor<2xi32, cpu>
%x = pd_kernel.data "x" : !k
// expected-error @+1 {{has no kernel for int32}}
%y = pd_kernel.call "softmax"<cpu, any, i32>(%x) : (!k) -> !k

// -----

// A key that fits nothing.
!k = !pd_kernel.tensor<2xf32, cpu>
!g = !pd_kernel.tensor<2xf32, gpu>
%x = pd_kernel.data "x" : !k
// expected-error @+1 {{there is no back end 'gpu'}}
%y = pd_kernel.call "exp"<gpu, banana, i8>(%x) : (!k) -> !g
pd_kernel.fetch "y" = %y : !g

// -----

// An op's own attribute in braces.
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
// expected-error @+1 {{'scale' is the op's own}}
%y = pd_op.scale(%x) {scale = 2.0} : (!t) -> !t
pd_op.fetch "y" = %y : !t

// -----

// Accepted: a list that `prune` of an earlier release left too long, and a name shared in type.
!t = tensor<2xf32>
%x = pd_op.data "x" : !t
%w = pir.parameter "x" : tensor<?xf32>
%y = pir.pylayer(%x) {stop_gradient = [1]} : (!t) -> !t {
^bb0(%a: !t):
  pir.yield %a : !t
}
pd_op.fetch "x" = %y : !t

// -----

// Accepted: what `reshape_` and `cast_` on a buffer compile to.
%x = pd_op.data "x" : tensor<2xf32>
%v = pir.parameter "v" : tensor<1x2xf32>
%w = pir.parameter "w" : tensor<2xf64>
pir.update "v" = %x : tensor<2xf32>
pir.update "w" = %x : tensor<2xf32>
