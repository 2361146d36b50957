"""Names for the kinds of array that pass between modules."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]
    Ints = NDArray[np.int64]
    Flags = NDArray[np.bool_]
else:  # so that help and completion need not wait for numpy
    Floats = Ints = Flags = Any
