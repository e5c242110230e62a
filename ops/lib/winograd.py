"""Winograd's F(4, 3): four results of a window of three, from six products in place of twelve.

The data and the filter are transformed, multiplied point by point, and transformed back. In two
dimensions, 36 products give 4 by 4 results, where the direct method takes 144. The transforms
interpolate at 0, +-NEAR, +-FAR and infinity, which loses less than the usual +-1 and +-2.
"""

import numpy as np

from ..dtypes import Array

NEAR, FAR = 0.625, 1.5
RESULTS, POINTS, TAPS = 4, 6, 9


def line_transform() -> Array:
    """The matrix from the 3 numbers of a window's row to its 6 points."""
    finite = np.array([0, NEAR, -NEAR, FAR, -FAR])
    divisors = (finite[:, None] - finite + np.eye(len(finite))).prod(1, keepdims=True)
    return np.vstack((np.vander(finite, 3, increasing=True) / divisors, (0, 0, 1)))


def filter_transform() -> Array:
    """The matrix from the 9 numbers of a window to its 36 points."""
    return np.kron(line_transform(), line_transform())
