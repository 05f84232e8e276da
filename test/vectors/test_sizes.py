"""Fixed and scalable sizes stay apart."""

import operator

import pytest

from vdialects.dialects.kinds import f32, fixed, i1, scalable
from vdialects.dialects.sizes import Size

FIXED, SCALABLE = f32.with_lanes(fixed(8)), f32.with_lanes(scalable(4))


def test_a_kind_tells_its_sizes():
    assert (FIXED.bit_size, SCALABLE.bit_size) == (Size(256), Size(0, 128))
    assert (i1.byte_size, SCALABLE.byte_size.at(4)) == (Size(1), 64)
    assert str(FIXED.byte_size + SCALABLE.byte_size) == "32 + 16 x vscale"


@pytest.mark.parametrize("compare", [operator.lt, operator.le, operator.gt, operator.ge])
def test_an_order_that_depends_on_vscale_is_an_error(compare):
    for other in (FIXED.bit_size, 256):
        with pytest.raises(TypeError):
            compare(SCALABLE.bit_size, other)


def test_an_order_that_holds_for_every_vscale_is_given():
    assert Size(64) < SCALABLE.bit_size <= SCALABLE.bit_size
    assert not Size(0, 2) > Size(1, 2)
    assert not FIXED.bit_size.known_at_most(SCALABLE.bit_size)
    assert FIXED.bit_size.known_at_most(SCALABLE.bit_size, least_vscale=2)


def test_a_scalable_size_is_no_number():
    assert int(FIXED.bit_size) == 256
    with pytest.raises(TypeError, match="128 x vscale is no fixed size"):
        int(SCALABLE.bit_size)
