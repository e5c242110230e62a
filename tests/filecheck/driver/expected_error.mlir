// RUN: pir-opt %s --split-input-file --verify-diagnostics -p 'prune{fetch=y}' | filecheck %s

// Errors of the verifier, of the parser and of a pass, by each way to point at a line.
%x = pd_op.data "x" : tensor<2xf32>
// expected-error @below {{but is declared tensor<3xf32>}}
%y = pd_op.exp(%x) : (tensor<2xf32>) -> tensor<3xf32>

// -----

%y = pd_op.exq() : () -> tensor<2xf32> // expected-error {{did you mean 'pd_op.exp'}}

// -----

%input = pd_op.data "x" : tensor<2xf32>
%y = pd_op.exp(%inptu) : (tensor<2xf32>) -> tensor<2xf32>
// expected-error-re @above {{%inptu is {{.*}} not defined; did you mean '%input'}}

// -----

// expected-error @+1 {{Operation exp is not registered; did you mean 'pd_op.exp'?}}
%y = exp() : () -> tensor<2xf32>

// -----

// expected-error @unknown {{no value is named 'y'}}
%x = pd_op.data "x" : tensor<2xf32>

// -----

// A part without an error is printed.
// CHECK:      builtin.module
// CHECK-NEXT: pd_op.data "fine"
%x = pd_op.data "fine" : tensor<2xf32>
pd_op.fetch "y" = %x : tensor<2xf32>
