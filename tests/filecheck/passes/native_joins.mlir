// RUN: pir-opt %s --split-input-file -p native-primitives | filecheck %s

// Padded parts that do not overlap are joined, with zeros in the gap.
!p = tensor<256x32xf32>
!w = tensor<256x96xf32>
%a = pd_op.data "a" : !p
%b = pd_op.data "b" : !p
%first = pd_op.pad(%a, paddings = [0, 0, 0, 64]) : (!p) -> !w
%last = pd_op.pad(%b, paddings = [0, 0, 64, 0]) : (!p) -> !w
%y = pd_op.add(%last, %first) : (!w, !w) -> !w
pd_op.fetch "y" = %y : !w

// CHECK:      %[[PARTS:.*]] = pir.combine{{.*}}%a, %{{.*}}, %b
// CHECK-NEXT: %y = pd_op.concat(%[[PARTS]], axis = 1)
// CHECK-NEXT: pd_op.fetch "y"

// -----

// Parts that overlap are added.
!p = tensor<256x64xf32>
!w = tensor<256x96xf32>
%a = pd_op.data "a" : !p
%first = pd_op.pad(%a, paddings = [0, 0, 0, 32]) : (!p) -> !w
%last = pd_op.pad(%a, paddings = [0, 0, 32, 0]) : (!p) -> !w
%y = pd_op.add(%last, %first) : (!w, !w) -> !w
pd_op.fetch "y" = %y : !w

// CHECK: %y = pd_op.add
