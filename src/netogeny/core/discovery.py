"""Finding the modules that register themselves, so that adding one touches one file."""

import importlib
import pkgutil
from functools import cache
from types import ModuleType


@cache
def import_modules(package: str) -> dict[str, ModuleType]:
    """Import every module below a package, and give them by their names within it."""
    prefix = f"{package}."
    found = pkgutil.walk_packages(importlib.import_module(package).__path__, prefix)
    return {name.removeprefix(prefix): importlib.import_module(name) for _, name, _ in found}
