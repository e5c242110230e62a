# How the ops of protobuf programs map to the table's. Names that differ only in case or in
# underscores need no entry. Ops whose meaning differs too have a rule in rules.py.

# The table's op, and the old ops that are it.
ops:
  add: elementwise_add grad_add
  subtract: elementwise_sub minus
  multiply: elementwise_mul
  divide: elementwise_div
  floor_divide: elementwise_floordiv
  remainder: elementwise_mod
  maximum: elementwise_max
  minimum: elementwise_min
  fmax: elementwise_fmax
  fmin: elementwise_fmin
  heaviside: elementwise_heaviside
  add_n: sum
  sum: reduce_sum
  mean_all: mean
  mean: reduce_mean
  max: reduce_max
  min: reduce_min
  amax: reduce_amax
  amin: reduce_amin
  prod: reduce_prod
  all: reduce_all
  any: reduce_any
  argmax: arg_max
  argmin: arg_min
  topk: top_k top_k_v2
  nonzero: where_index
  isnan: isnan_v2
  isinf: isinf_v2
  isfinite: isfinite_v2
  hardtanh: brelu
  hardshrink: hard_shrink
  hardsigmoid: hard_sigmoid
  hardswish: hard_swish
  matmul: matmul_v2
  bilinear: bilinear_tensor_product
  det: determinant
  slogdet: slogdeterminant
  diag: diag_v2
  assign: print memcpy memcpy_d2h memcpy_h2d
  cast: transfer_dtype
  numel: size
  full: fill_constant
  full_like: fill_any_like fill_any fill_zeros_like fill_zeros_like2
  arange: range
  uniform: uniform_random
  gaussian: gaussian_random
  reshape: reshape2
  transpose: transpose2
  squeeze: squeeze2
  unsqueeze: unsqueeze2
  flatten: flatten_contiguous_range
  expand: expand_v2
  expand_as: expand_as_v2
  tile: expand
  flip: reverse
  embedding: lookup_table_v2
  one_hot: one_hot_v2
  nearest_interp: nearest_interp_v2
  linear_interp: linear_interp_v2
  bilinear_interp: bilinear_interp_v2
  trilinear_interp: trilinear_interp_v2
  bicubic_interp: bicubic_interp_v2
  grid_sample: grid_sampler
  channel_shuffle: shuffle_channel
  deformable_conv: deformable_conv_v1
  cross_entropy_with_softmax: softmax_with_cross_entropy
  multiclass_nms3: multiclass_nms multiclass_nms2
  generate_proposals: generate_proposals_v2
  array_length: lod_array_length
  array_read: read_from_array
  array_write: write_to_array
  array_to_tensor: tensor_array_to_tensor

# Old ops that only share their name with one of the table.
unrelated: generate_proposals

# Other names that an input, an attribute or an output may have had, in any op.
synonyms:
  x: Input
  input: X
  out: Y Output
  output: Out
  axis: dim axes
  keepdim: keep_dim
  data_format: data_layout
  kernel_size: ksize

# By the table's ops: where each argument or output is in the old op. The first that the op has
# counts, so a tensor overrides an attribute. NAME* holds one tensor for each number of a list.
slots:
  leaky_relu: {negative_slope: alpha}
  softshrink: {threshold: lambda}
  mish: {lambda: threshold}
  atan2: {x: X1, y: X2}
  complex: {real: X, imag: Y}
  pow: {y: FactorTensor factor}
  scale: {scale: ScaleTensor}
  increment: {value: step}
  clip: {min: Min, max: Max}
  add_n meshgrid: {inputs: X}
  assign: {x: In}
  cast: {dtype: out_dtype}
  numel: {size: Out}
  full full_with_tensor empty uniform gaussian randint:
    {shape: ShapeTensor ShapeTensorList*, value: ValueTensor}
  linspace: {number: Num}
  sequence_mask: {max_len: MaxLenTensor maxlen}
  embedding: {x: Ids, weight: W}
  one_hot: {num_classes: depth_tensor depth}
  pad3d: {paddings: Paddings, pad_value: value}
  channel_shuffle: {groups: group}
  gather: {axis: Axis}
  scatter: {index: Ids}
  take_along_axis put_along_axis: {arr: Input, indices: Index, values: Value, out: Result}
  repeat_interleave_with_tensor_index: {repeats: RepeatsTensor}
  nearest_interp linear_interp bilinear_interp trilinear_interp bicubic_interp:
    {scale_tensor: Scale}
  concat split_with_num: {axis: AxisTensor}
  split: {axis: AxisTensor, sections: SectionsTensorList*}
  reshape: {shape: ShapeTensor* Shape}
  transpose: {perm: axis}
  unsqueeze: {axis: AxesTensor AxesTensorList*}
  expand: {shape: Shape expand_shapes_tensor*}
  expand_as: {y: target_tensor}
  tile:
    repeat_times: RepeatTimes ExpandTimes repeat_times_tensor* expand_times_tensor* expand_times
  flip roll: {axis: axis dims, shifts: ShiftsTensor}
  slice strided_slice set_value set_value_with_tensor:
    starts: StartsTensor StartsTensorList*
    ends: EndsTensor EndsTensorList*
    strides: StridesTensor StridesTensorList*
    values: ValueTensor
  matmul: {transpose_x: trans_x, transpose_y: trans_y}
  einsum: {x: Operands}
  diag: {x: Diagonal}
  isclose allclose: {y: Other, rtol: Rtol, atol: Atol}
  all any amax amin: {axis: AxisTensor AxisTensorList*}
  frobenius_norm: {keep_dim: keepdim}
  topk: {k: K}
  unique: {inverse: Index}
  cross_entropy_with_softmax: {input: Logits}
  log_loss: {input: Predicted, label: Labels, out: Loss}
  huber_loss: {label: Y}
  kldiv_loss: {label: Target, out: Loss}
  label_smooth: {label: X}
  dropout: {seed_tensor: Seed, p: dropout_prob, mode: dropout_implementation}
  adam adamw: {beta1: Beta1Tensor, beta2: Beta2Tensor, epsilon: EpsilonTensor}
  prior_box: {out: Boxes, var: Variances}
  box_coder: {out: OutputBox}
  nms: {x: Boxes, threshold: iou_threshold, out: KeepBoxesIdxs}
  roi_align roi_pool: {boxes: ROIs, boxes_num: RoisNum}
  distribute_fpn_proposals: {multi_level_rois_num: MultiLevelRoIsNum}
  affine_grid: {input: Theta, output_shape: OutputShape}
  unpool: {padding: paddings}
  viterbi_decode: {potentials: Input, transition_params: Transition, lengths: Length}
  warpctc: {labels_length: LabelLength}
  array_read: {array: X}

# By the table's ops: what an attribute is where the old op lacks it, if not the table's default.
defaults:
  full full_like: {value: 0}
  eye: {num_columns: -1}
  sequence_mask: {max_len: -1}
  sum mean max min amax amin prod all any logsumexp: {axis: [0]}
  frobenius_norm: {axis: [0], keep_dim: false, reduce_all: false}
  repeat_interleave repeat_interleave_with_tensor_index: {axis: 0}
  distribute_fpn_proposals: {pixel_offset: true}
  sync_batch_norm: {use_global_stats: false, trainable_statistics: false}
  unpool: {output_size: [0, 0], data_format: NCHW}

# Attributes that the table's ops lack. An op that has another value for one imports as unknown.
neutral:
  fuse_activation: ""
  fuse_relu: false
  fuse_with_relu: false
  fuse_relu_before_depthwise_conv: false
  fuse_residual_connection: false
  fused_reshape_X: []
  fused_reshape_Y: []
  fused_reshape_Out: []
  head_number: 1
  padding_weights: false
  diag_num: 0
