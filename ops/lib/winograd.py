"""Winograd's F(4, 3): four results of a window of three, from six products in place of twelve.

The data and the filter are transformed, multiplied point by point, and transformed back. In two
dimensions, 36 products give 4 by 4 results, where the direct method takes 144. The transforms
interpolate at 0, +-NEAR, +-FAR and infinity, which loses less than the usual +-1 and +-2.

With a stride of 2, the outer taps meet only the even inputs, for which F(4, 2) takes five products.
The middle tap takes four more, so 81 products replace 144. Its points, 0, 1, -1/2, -2
and infinity, lose half as much as the usual ones.
"""

import numpy as np

from ..dtypes import Array

NEAR, FAR = 0.625, 1.5
RESULTS, POINTS, TAPS = 4, 6, 9


def pair_transforms() -> tuple[Array, Array, Array]:
    """F(4, 2): the matrices from 5 inputs and from 2 taps to 5 points, and back to 4 results."""

    def at_points(terms: int) -> Array:
        finite = np.vander((0, 1, -0.5, -2), terms, increasing=True)
        return np.vstack((finite, np.eye(terms)[-1]))

    inputs = np.linalg.inv(at_points(5)).T
    return np.where(abs(inputs) < 1e-9, 0, inputs), at_points(2), at_points(RESULTS).T


def line_transform() -> Array:
    """The matrix from the 3 numbers of a window's row to its 6 points."""
    finite = np.array([0, NEAR, -NEAR, FAR, -FAR])
    divisors = (finite[:, None] - finite + np.eye(len(finite))).prod(1, keepdims=True)
    return np.vstack((np.vander(finite, 3, increasing=True) / divisors, (0, 0, 1)))


def filter_transform() -> Array:
    """The matrix from the 9 numbers of a window to its 36 points."""
    return np.kron(line_transform(), line_transform())
