"""The list of models."""

from typing import Any

from netogeny.models.catalogue import Catalogue
from netogeny.report.blocks import Section, Table, Text, layout


@layout.register
def _catalogue(catalogue: Catalogue) -> Section:
    usage = Text("Write a model as name:parameter=value,..., for example ba:n=1000,m=3.")
    return Section("Models", [usage, *map(_model, catalogue.models)])


def _model(model: dict[str, Any]) -> Section:
    rows = [
        (p["name"], p["meaning"], p["range"], "required" if p["required"] else p["default"])
        for p in model["parameters"]
    ]
    table = Table(["parameter", "meaning", "range", "default"], rows)
    title = f"{model['title']} (spec {model['name']}, class {model['class']})"
    return Section(title, [Text(model["summary"]), table])
