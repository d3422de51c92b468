import re

import pytest
from django.urls import NoReverseMatch, reverse

from pbp import links
from tests.web import routes

VALUES = {"int": 12, "slug": "a-b_c", "str": "1.roll.2.0"}


def test_every_route_gives_the_address_that_django_would():
    for name, route in routes.patterns():
        args = [VALUES[kind] for kind in re.findall(r"<(\w+):", route)]
        assert links.to(name, *args) == reverse(name, args=args)


def test_a_value_cannot_leave_its_place_in_an_address():
    assert links.to("move", "x", 1, "a/b?c#%s") == "/c/x/t/1/move/a%2Fb%3Fc%23%25s/"


@pytest.mark.parametrize("args", [("nowhere",), ("thread", "barrow")])
def test_a_wrong_name_or_count_is_an_error(args):
    with pytest.raises(NoReverseMatch):
        links.to(*args)
