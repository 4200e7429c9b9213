"""Every public function has a full NumPy-style docstring, and every result type is public."""

import inspect
from typing import get_args

import pytest
from numpydoc.validate import validate

import netogeny as ng
from netogeny.core.result import Result

FUNCTIONS = [name for name in ng.__all__ if inspect.isfunction(getattr(ng, name))]
# Our summaries start on the line of the quotes, and need no longer description below them.
NOT_OUR_STYLE = {"GL01", "ES01"}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_numpydoc_finds_nothing_missing(name):
    errors = validate(f"netogeny.{name}")["errors"]
    assert [message for code, message in errors if code not in NOT_OUR_STYLE] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_type_of_its_result_is_public(name):
    returned = inspect.signature(getattr(ng, name)).return_annotation
    for kind in (returned, *get_args(returned)):
        if inspect.isclass(kind) and issubclass(kind, Result):
            assert getattr(ng, kind.__name__) is kind
