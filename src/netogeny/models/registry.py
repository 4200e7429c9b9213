"""Models by name, and specs such as ``ba:n=100000,m=5``."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from netogeny.core.checks import OneOf
from netogeny.core.discovery import import_modules
from netogeny.models.base import Model, parameters

M = TypeVar("M", bound=type[Model])

_families: dict[str, type[Model]] = {}


def register_model(name: str, title: str | None = None) -> Callable[[M], M]:
    """Make a `Model` subclass known to specs, studies, `compare` and `identify`.

    Parameters
    ----------
    name : str
        The model's name in a spec, such as ``"ba"``.
    title : str, optional
        What reports call it. The default is the name of the class.

    Returns
    -------
    callable
        A class decorator.

    See Also
    --------
    Model : What the subclass has to define.
    register_measure : The same for a measure.

    Examples
    --------
    >>> from netogeny import BarabasiAlbert
    >>> _ = register_model("ba", "Barabási-Albert")(BarabasiAlbert)
    >>> parse_model("ba:n=10,m=2").title
    'Barabási-Albert'
    """

    def register(family: M) -> M:
        family.name, family.title = name, title or family.__name__
        _families[name] = family
        return family

    return register


def families() -> dict[str, type[Model]]:
    """Every registered family by name, in alphabetical order."""
    import_modules("netogeny.models")
    return dict(sorted(_families.items()))


def family_named(name: str) -> type[Model]:
    """Look a family up, or raise an error that suggests the nearest name."""
    return _families.get(name) or families()[OneOf(families())("model", name)]


def build_model(name: str, settings: Mapping[str, Any]) -> Model:
    """Make a model from its name and parameters, naming any that is unknown or missing."""
    family = family_named(name)
    known = parameters(family)
    for key in settings:
        OneOf([parameter.name for parameter in known])(f"a parameter of {name}", key)
    if missing := [p.name for p in known if p.required and p.name not in settings]:
        raise ValueError(f"model {name} needs {', '.join(f'{key}=' for key in missing)}")
    return family(**settings)


def parse_model(spec: str) -> Model:
    """Make a model from its spec, the form that the command line takes.

    Parameters
    ----------
    spec : str
        The model's name, a colon, and ``parameter=value`` pairs between commas. A list is
        written with spaces or slashes, as in ``degrees=3/2/2/1``.

    Returns
    -------
    Model
        The model, whose `spec` gives the text back.

    See Also
    --------
    register_model : Add a name of your own.

    Examples
    --------
    >>> parse_model("er:n=1e3,c=4").n
    1000
    """
    name, _, rest = spec.partition(":")
    settings: dict[str, Any] = {}
    for setting in filter(str.strip, rest.split(",")):
        key, equals, text = (part.strip() for part in setting.partition("="))
        if not equals or key in settings:
            raise ValueError(
                f"a spec sets each parameter once, as in ba:n=1000,m=3; got {setting!r} in {spec!r}"
            )
        values = [_value(word) for word in text.replace("/", " ").split()]
        settings[key] = values[0] if len(values) == 1 else values
    return build_model(name.strip().lower(), settings)


def as_model(model: Model | str) -> Model:
    """Take a model or its spec."""
    if isinstance(model, str):
        return parse_model(model)
    if not isinstance(model, Model):
        raise TypeError(f"expected a model or a spec such as 'ba:n=1000,m=3'; got {model!r}")
    return model


def as_candidate(given: type[Model] | Model | str) -> type[Model] | Model:
    """Take a family to fit, as a class or a name, or else a model or its spec."""
    if isinstance(given, str) and ":" not in given:
        return family_named(given)
    candidate = given if isinstance(given, type) and issubclass(given, Model) else as_model(given)
    if not hasattr(candidate, "name"):
        raise ValueError(f"a candidate must be passed to register_model first; got {given!r}")
    return candidate


def _value(word: str) -> Any:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(word)
    return {"true": True, "false": False}.get(word.lower(), word)
