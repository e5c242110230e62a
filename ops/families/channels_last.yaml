- op: packed_matmul
  doc: "`x` times a matrix, plus `bias`. The matrix is cut into `panels` of columns, as [panel, row, column]; columns past the bias are padding."
  args: (Tensor x, Tensor panels, Tensor bias)
  output: Tensor(out)
  dtypes: float
  traits: own

- op: packed_convolution
  doc: A 2-D convolution plus `bias`, with a channels-last result. Each group's filters are cut into `panels`, as [panel, row, column, channel, filter]. `x` is channels last, unless it is `planar`.
  args: (Tensor x, Tensor panels, Tensor bias, int[] strides, int[] paddings, int[] dilations, int groups, bool same, bool planar)
  output: Tensor(out)
  dtypes: float
  traits: own

- op: depthwise_channels_last
  doc: A 2-D convolution of each channel by itself, plus `bias`. The filter is [row, column, channel].
  args: (Tensor x, Tensor filter, Tensor bias, int[] strides, int[] paddings, int[] dilations, bool same)
  output: Tensor(out)
  dtypes: float
  traits: own

- op: pool_channels_last
  doc: "`max_pool`, or else `average_pool`, of a channels-last tensor."
  args: (Tensor x, int[] window, int[] strides, int[] paddings, str placement, bool is_max, bool exclusive)
  output: Tensor(out)
  dtypes: float
  traits: own

- op: sum_of_pixels
  doc: The sum over all axes but the first and the last, which keeps them.
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float
  traits: own

- op: winograd_convolution
  doc: A `packed_convolution` with a 3x3 window, in one group and in steps of 1. `transformed` must be the panels at the 36 points of Winograd's F(4x4, 3x3), which a kernel may use in their place.
  args: (Tensor x, Tensor panels, Tensor bias, Tensor transformed, int[] paddings)
  output: Tensor(out)
  dtypes: float
  traits: own

- op: unpacked_winograd
  doc: A channels-last convolution by a plain 3x3 `filter` in one group, for which a kernel may use Winograd's method. A `mirrored` filter has its first two axes swapped and its window reversed, as for the gradient of an input.
  args: (Tensor x, Tensor filter, int stride, int[] paddings, bool mirrored)
  output: Tensor(out)
  dtypes: float
  traits: own

- op: filter_adjoint_channels_last
  doc: A 2-D `convolution_filter_adjoint` for a channels-last `y`. So is `x`, unless it is `planar`.
  args: (Tensor x, Tensor y, int[] size, int[] strides, int[] paddings, int[] dilations, int groups, bool same, bool planar)
  output: Tensor(out)
  dtypes: float
  traits: own

- op: winograd_input_adjoint
  doc: A channels-last `convolution_input_adjoint` for a 3x3 window in one group, with strides of 2 and paddings of 1, for which a kernel may use Winograd's method.
  args: (Tensor y, Tensor filter, int[] size)
  output: Tensor(out)
  dtypes: float
  traits: own

- op: winograd_filter_adjoint
  doc: A `filter_adjoint_channels_last` for a 3x3 window in one group, for which a kernel may use Winograd's method.
  args: (Tensor x, Tensor y, int stride, int[] paddings)
  output: Tensor(out)
  dtypes: float
  traits: own

- op: unpool_channels_last
  doc: The gradient of a channels-last `max_pool` of `x`, where `y` is that of its result.
  args: (Tensor x, Tensor y, int[] window, int[] strides, int[] paddings, str placement)
  output: Tensor(out)
  dtypes: float
  traits: own

- op: byte_matmul
  doc: A `packed_matmul` of uint8 by int8, summed in int32. The panels are [panel, four rows, column, row of the four].
  args: (Tensor x, Tensor panels, Tensor bias)
  output: Tensor(out)
  dtypes: uint8
  output_dtypes: out = int32
  traits: own

- op: byte_convolution
  doc: A channels-last `packed_convolution` with the dtypes of `byte_matmul`, and its channels in fours as there. `x` is padded with 128.
  args: (Tensor x, Tensor panels, Tensor bias, int[] strides, int[] paddings, int[] dilations, int groups, bool same)
  output: Tensor(out)
  dtypes: uint8
  output_dtypes: out = int32
  traits: own
