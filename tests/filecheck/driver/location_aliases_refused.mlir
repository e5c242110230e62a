// RUN: pir-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{the location alias #nowhere is not defined}}
%0 = pir.none loc(#nowhere)

// -----

%0 = pir.none loc(#a)
// expected-error @+1 {{the location alias #a is defined by itself}}
#a = loc("name"(#a))
