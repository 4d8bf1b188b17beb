import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal

from mathlib import log_sigmoid, relu, sigmoid

pytestmark = pytest.mark.filterwarnings("error")


def test_elementwise_functions_at_the_extremes():
    z = [-inf, -800, 0, 800, inf, nan]
    assert_array_equal(sigmoid(z), [0, 0, 0.5, 1, 1, nan])
    assert_allclose(log_sigmoid(z), [-inf, -800, -np.log(2), 0, 0, nan])
    assert_array_equal(relu(z), [0, 0, 0, 800, inf, nan])
