"""Shapes, joins, views, and selection by indices and masks."""

import numpy as np

from calls import F, calls, normal, paddle

X, W, Y, V, T = normal(2, 3), normal(2, 3), normal(3), normal(7), normal(2, 3, 2)
TALL = normal(5, 2)
ROWS, COLUMNS = np.array([1, 0]), np.array([2, 0])
PLACES, PAIRS = np.array([[2, 0], [1, 1]]), np.array([[0, 2], [1, 1]])
DISTINCT = np.array([[2, 0], [1, 0]])
MASK = np.array([[True, False, True], [False, True, False]])
F32 = normal(2, 2, dtype="float32")

calls(
    lambda x: paddle.reshape(x, [3, -1]),
    lambda x: (x.reshape(3, 2), x.view(3, 2), x.permute(1, 0), x.expand(2, 2, 3), x.repeat(2, 1)),
    lambda x: paddle.view(x, [6]),
    lambda x, t: paddle.view_as(x, t[0]),
    lambda t: paddle.transpose(t, [2, 0, 1]),
    lambda t: (paddle.transpose(t, 0, 1), t.transpose(-1, 0)),
    lambda t: paddle.transpose(t, dim0=-1, dim1=1),
    lambda t: paddle.swapaxes(t, 0, 1),
    lambda t: paddle.swapdims(t, 1, 2),
    lambda t: paddle.permute(t, [1, 2, 0]),
    lambda t: paddle.moveaxis(t, [0, 1], [1, 2]),
    lambda x: paddle.t(x),
    lambda t: (t.T, t.mT),
    lambda x: paddle.squeeze(x[None, :, None], [0]),
    lambda x: paddle.unsqueeze(x, [0, 2]),
    lambda x: paddle.unsqueeze(x, dim=1),
    lambda t: paddle.flatten(t, 1),
    lambda t: paddle.flatten(t, start_dim=0, end_dim=1),
    lambda t: paddle.ravel(t),
    lambda v: paddle.unflatten(v[1:], 0, [2, -1]),
    lambda y: paddle.expand(y, [2, -1]),
    lambda y: paddle.broadcast_to(y, [2, 3]),
    lambda y, x: paddle.expand_as(y, x),
    lambda y, x: paddle.broadcast_tensors([y, x]),
    lambda y, x: paddle.Tensor.broadcast_tensors([y, x]),
    lambda: (paddle.broadcast_shape([2, 1], [3]), paddle.Tensor.broadcast_shape([1], [4])),
    lambda: (paddle.broadcast_shapes([2, 1], [3], [4, 1, 1]), paddle.Tensor.broadcast_shapes([1])),
    lambda x: paddle.tile(x, [2, 1, 2]),
    lambda x: paddle.repeat_interleave(x, 2, 1),
    lambda x, columns: paddle.repeat_interleave(x, columns + 1, 0, output_size=4),
    lambda x: paddle.flip(x, [0, 1]),
    lambda x: paddle.reverse(x, [1]),
    lambda x: paddle.roll(x, 1),
    lambda x: paddle.roll(x, [1, -1], [0, 1]),
    lambda x: paddle.rot90(x, 3),
    lambda x: paddle.slice(x, [1], [1], [9]),
    lambda v: paddle.strided_slice(v, [0], [5], [0], [-2]),
    lambda x: paddle.narrow(x, 1, 1, 2),
    lambda x: paddle.crop(x, [1, -1], [1, 1]),
    lambda t: paddle.diagonal(t, 1, 0, 1),
    lambda x, w: paddle.concat([x, w], 1),
    lambda x, w: paddle.cat([x, w], dim=-1),
    lambda x, w: paddle.concatenate((x, w)),
    lambda x, w: paddle.stack([x, w], 2),
    lambda x, w: (paddle.Tensor.concat([x, w]), paddle.Tensor.stack([x, w])),
    lambda x, w, y: (paddle.hstack([x, w]), paddle.hstack([y, y[0]])),
    lambda x, y: (paddle.vstack([x, y]), paddle.row_stack([y, y])),
    lambda x, w, y: (paddle.dstack([x, w]), paddle.dstack([y, y])),
    lambda x, y: paddle.column_stack([x, y[:2]]),
    lambda y: paddle.atleast_1d(y[0]),
    lambda y: paddle.atleast_2d(y, y[0]),
    lambda x, y: paddle.atleast_3d(x, y, y[0]),
    lambda x, y: paddle.block_diag([x, y, y[0]]),
    lambda x: paddle.Tensor.block_diag([x, x]),
    lambda y, v: paddle.cartesian_prod([y, v[:2]]),
    lambda v: paddle.combinations(v[:4], 3),
    lambda y: paddle.combinations(y, with_replacement=True),
    lambda v: paddle.split(v, [2, -1, 1]),
    lambda x: paddle.split(x, 3, 1),
    lambda x: paddle.chunk(x, 3, 1),
    lambda v: v.split_with_sizes([3, 4]),
    lambda v: paddle.tensor_split(v, 3),
    lambda v: paddle.tensor_split(v, [2, -2]),
    lambda x: paddle.hsplit(x, [1]),
    lambda tall: paddle.vsplit(tall, 2),
    lambda t: paddle.dsplit(t, 2),
    lambda x: paddle.unbind(x, 1),
    lambda x: paddle.unstack(x),
    lambda tall: paddle.unfold(tall, 0, 2, 2),
    lambda v: paddle.as_strided(v, [2, 2], [1, 3]),
    lambda x, columns: paddle.gather(x, columns, 1),
    lambda x, places: paddle.gather(x, 1, places),
    lambda x, places: paddle.gather(x, dim=1, index=places),
    lambda x, pairs: paddle.gather_nd(x, pairs),
    lambda x, columns: paddle.index_select(x, columns, 1),
    lambda x, columns: paddle.index_select(x, dim=1, index=columns),
    lambda x, places: paddle.index_sample(x, places),
    lambda x, places: paddle.take(x, places + 2),
    lambda x, places: paddle.take_along_axis(x, places, 1),
    lambda x, places: paddle.take_along_dim(x, places, dim=1),
    lambda x, mask: paddle.masked_select(x, mask),
    lambda x, mask: paddle.masked_fill(x, mask, 2.0),
    lambda x, mask, v: paddle.masked_scatter(x, mask, v),
    lambda mask, x, y: paddle.where(mask, x, y),
    lambda mask, x, w: (paddle.where_(mask, x * 1, w), mask.where_(w * 1, x)),
    lambda x, columns, w: paddle.index_add(x, columns, 1, w[:, :2]),
    lambda x, columns: paddle.index_fill(x, columns, 1, 5.0),
    lambda x, rows, columns, y: paddle.index_put(x, (rows, columns), y[:2]),
    lambda x, distinct, w: paddle.put_along_axis(x, distinct, w[:, :2], 1),
    lambda tall, columns, x: paddle.scatter(tall, columns, x[:, :2]),
    lambda x, distinct, w: paddle.scatter(x, 1, distinct, w[:, :2]),
    lambda x, distinct: paddle.scatter(x, dim=1, index=distinct, value=2.0),
    lambda x, places, w: paddle.scatter_add(x, 1, places, w[:, :2]),
    lambda x, places, w: paddle.scatter_reduce(x, 1, places, w[:, :2], "amax"),
    lambda x, pairs, y: paddle.scatter_nd_add(x, pairs, y[:2]),
    lambda pairs, y: paddle.scatter_nd(pairs, y[:2], [2, 3]),
    lambda x, w: paddle.slice_scatter(x, w[:, :2], [1], [0], [3], [2]),
    lambda x, y: paddle.select_scatter(x, y[:2], 1, -1),
    lambda x, w, rows: paddle.multiplex([x, w], rows[:, None].int()),
    lambda x, rows: paddle.Tensor.multiplex([x, x * 2], rows[:, None].int()),
    lambda x, rows, mask: (x[1], x[:, ::-1], x[..., None], x[rows], x[mask], x[rows, rows]),
)
calls(
    lambda x, y: paddle.diagonal_scatter(x, y[:2], 1),
    lambda t, x: t.fill_diagonal_tensor(x[:, :2], 0, 0, 1),
    lambda t, x: (t * 1).fill_diagonal_tensor_(x[:, :2], 1, 0, 1),
    lambda x: (x * 1).fill_diagonal_(9.0, 1),
    lambda tall: (tall * 1).fill_diagonal_(9.0, wrap=True),
    lambda t: (t[:, :2] * 1).fill_diagonal_(9.0),
    lambda v: paddle.as_strided(v, [2, 2], [1, 1], 16),
    lambda v: paddle.unfold(v, 0, 3, 2),
    gradient="ours",
)
calls(lambda x: paddle.cast(x, "float32"), smooth=False)
calls(
    lambda f32: paddle.view(f32, "int32"),
    lambda f32: paddle.view(f32, paddle.uint8),
    lambda x: paddle.shape(x),
    lambda x: paddle.rank(x),
    lambda x: paddle.numel(x),
    lambda pairs: paddle.shard_index(pairs.reshape([4, 1]) * 4, 10, 2, 1),
    gradient=False,
)


@calls(gradient=False, compiled=False)
def views_share_memory(v):
    windows, strided, other = v.unfold(0, 2, 3), v.as_strided([2], [2]), paddle.zeros([1], v.dtype)
    windows[1, 0] = 5
    strided[1] = 6
    other.set_(v, [2], [3])
    other[0] = 7
    return v, other, v.clone().resize_([2, 2]), v.clone().resize_([3, 3], fill_zero=True)


@calls(gradient=False)
def the_parts_of_a_split_are_copies(x):
    whole = x * 1
    for part in (
        whole.split(3, 1),
        whole.chunk(2),
        whole.tensor_split(2),
        [F.dropout(whole, training=False)],
    ):
        part[0].zero_()
    return whole
