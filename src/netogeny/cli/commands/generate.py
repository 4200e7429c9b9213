from typing import Annotated

from cyclopts import Parameter

from netogeny.cli.commands.convert import convert
from netogeny.cli.common import Common
from netogeny.cli.network_output import Destination, Format, NodeTable
from netogeny.cli.source import is_spec


def generate(
    spec: Annotated[str, Parameter(help="A model, such as ba:n=1000,m=3. See netogeny models.")],
    /,
    *,
    output: Destination = "-",
    to: Format = None,
    node_table: NodeTable = None,
    common: Common = Common(),
) -> None:
    """Draw one network from a model, and write its edges in order of arrival.

    Example: netogeny generate ba:n=1000,m=3 --seed 1 -o network.csv
    """
    # A bare name is a model that lacks its parameters, not a file.
    source = spec if is_spec(spec) else f"{spec}:"
    if not is_spec(source):
        raise ValueError(f"generate needs a model, such as ba:n=1000,m=3; got {spec!r}")
    convert(source, output=output, to=to, node_table=node_table, common=common)
