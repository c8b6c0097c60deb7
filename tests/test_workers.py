import os
from functools import partial
from operator import truediv

import pytest

from bridgebench.workers import workers


def test_results_come_in_order_and_a_jobs_error_is_raised_here():
    with workers() as crew:
        crew.hire(2)
        results = crew.start([partial(truediv, 1, number) for number in range(1, 200)], in_flight=3)
        assert list(results) == [1 / number for number in range(1, 200)]
        with pytest.raises(ZeroDivisionError):
            list(crew.start([partial(truediv, 1, 0)] * 5))


def test_inner_blocks_share_the_processes_and_the_outer_one_ends_them():
    with workers() as outer:
        with workers() as inner:
            inner.hire(2)
        assert inner is outer
        assert list(outer.start([partial(abs, -1)] * 3)) == [1] * 3
    with workers() as later:
        assert later is not outer and list(later.start([os.getpid])) == [os.getpid()]
