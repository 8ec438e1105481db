import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from port.pls import fold_labels

# Neighbours in the last bit, both zeros, and a range that overflows.
AWKWARD = [-1e308, -1.0, -0.0, 0.0, 5e-324, 2.5, np.nextafter(2.5, 3), 1e308]


@pytest.mark.regression
@given(st.lists(st.sampled_from(AWKWARD), min_size=3, max_size=200))
def test_rows_with_equal_y_are_dealt_in_their_own_order(y):
    order = np.argsort(y, kind="stable")
    assert fold_labels(y, 3)[order].tolist() == [place % 3 for place in range(len(y))]
