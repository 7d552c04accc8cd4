"""What the installed package says of itself."""

import inspect
from importlib import metadata

import headcount


def test_every_public_name_has_a_docstring():
    things = [getattr(headcount, name) for name in [*headcount.__all__, "open"]]
    for kind in [each for each in things if inspect.isclass(each)]:
        members = (name for name in vars(kind) if not name.startswith("_"))
        things += [getattr(kind, name) for name in members]
    described = [each for each in things if callable(each) or inspect.isdatadescriptor(each)]
    assert [each for each in described if not each.__doc__] == []


def test_the_wheel_is_abi3_and_needs_nothing_else():
    assert "-abi3-" in metadata.distribution("headcount").read_text("WHEEL")
    assert not metadata.requires("headcount")
