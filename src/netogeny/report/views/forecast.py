"""The forecast of a network's growth."""

from functools import partial
from typing import TYPE_CHECKING

from netogeny.growth.forecasting.forecast import Forecast
from netogeny.growth.forecasting.futures import MEASURES
from netogeny.report.blocks import Block, Figure, Section, Table, Text, layout
from netogeny.report.plots.forecasts import forecast
from netogeny.report.plots.growth import title_of

if TYPE_CHECKING:
    import polars as pl


@layout.register
def _forecast(found: Forecast) -> Section:
    figures = {
        name: Figure(
            partial(forecast, found, name), f"{title_of(name).capitalize()}, past and future."
        )
        for name in MEASURES
    }
    blocks: list[Block] = [
        Text(found.finding, "finding"),
        figures.pop("edges"),
        _by_measure(found.table, f"The median of {found.runs:,} runs, with its 95% band."),
    ]
    if found.gained_by_top:
        caption = (
            "Back-test: the last fifth of the history, forecast from the rest. Naive continues a "
            "straight line. The nodes that the forecast named went on to gain {:,} links, and "
            "those that had lately gained most {:,}."
        )
        blocks.append(_by_measure(found.backtest, caption.format(*found.gained_by_top)))
    blocks.append(Table.of(found.gainers, "The nodes most likely to gain links, with 95% bands."))
    blocks.append(Text(found.method, "note"))
    return Section("Forecast", [*blocks, Section("Plots", list(figures.values()), page_only=True)])


def _by_measure(table: "pl.DataFrame", caption: str) -> Table:
    return Table(table.columns, [(title_of(name), *row) for name, *row in table.rows()], caption)
