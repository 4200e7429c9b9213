"""Fuzz the file readers: any bytes must give a graph or a ValueError, and nothing else.

A graph that was read must come back the same from each format that keeps its edges.

    uv run --with atheris python verification/fuzz_readers.py -max_total_time=120

The options are libFuzzer's. The first byte of an input picks the format and the second the options.
A few failures of each kind are printed with their input, on lines that begin with FAILED.
"""

import io
import os
import sys
import tempfile
import traceback
import types
import warnings
from collections import Counter
from importlib import import_module
from pathlib import Path

os.environ["NUMBA_BOUNDSCHECK"] = "1"

import atheris

import netogeny as ng

# Numba cannot compile instrumented code, so in these modules only plain functions are.
COMPILED = [
    *(f"netogeny.io.strings.{name}" for name in ("intrinsics", "texts", "lines", "numbering")),
    *(f"netogeny.io.formats.{name}" for name in ("runs", "neighbours", "gml_syntax")),
]
import_module("netogeny.core.graph")
import_module("netogeny.core.primitives.intrinsics")
with atheris.instrument_imports(include=["netogeny"], exclude=COMPILED):
    from netogeny.io.formats import FORMATS, WRITTEN
    from netogeny.io.values import read_values

    for name in FORMATS:
        FORMATS[name].function("read", name)
    MODULES = [*map(import_module, COMPILED)]
for module in MODULES:
    for value in vars(module).values():
        if isinstance(value, types.FunctionType) and value.__module__ == module.__name__:
            atheris.instrument_func(value)

LOSSLESS = ["edgelist", "csv", "tsv", "gml", "graphml", "gexf", "pajek", "adjlist"]
KINDS = [None, "values", *(name for name in FORMATS if name not in ("parquet", "excel"))]
SAMPLES = [
    'Title\n\nfrom;to;weight;date\n"a;b";c;1,5;14.03.2020 10:00\nc;#d;2;15.03.2020\n',
    "% bip posweighted\n% 2 2 2\n1 1 3 7\n2 1 1 5\n",
    "1 2 {'weight': 3}\n2 3 {}\n",
    "# isolated: 7\n1 2 0 # note\n2 3 5\n",
    "3 2\n1 2 5\n2 3 5\n",
    "id,a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0\nTotal,2,2,2\n",
    "p,q,r,from,to\na,b,c,2001,NA\nb,c,a,2002,3\nc,a,b,2003,4\n",
    "dl n=3 format=edgelist1\nlabels embedded:\ndata:\na b 2\nb c\n",
    "c note\np sp 3 2\na 1 2 5\na 2 3 5\n",
    "degree,count\n1,60\n2,15\n",
    "*Vertices 3 1\n*Matrix\n1 1\n*Arcslist\n1 2 3\n",
    "3 1 011\n5 3 9\n6\n7 1 9\n",
    "%%MatrixMarket matrix array real general\n2 2\n0\n1\n1\n0\n",
]
failures = Counter()


def attempt(data):
    if len(data) < 2:
        return
    kind, flags = KINDS[data[0] % len(KINDS)], data[1]
    options = {"directed": bool(flags & 2), "bipartite": flags & 12 == 12 or None, "format": kind}
    if kind == "values":
        outcome(data, lambda: read_values(io.BytesIO(data[2:])))
        return
    graph = outcome(data, lambda: ng.read(io.BytesIO(data[2:]), **options))
    format = LOSSLESS[flags >> 4 & 7]
    if graph and graph.n_edges and graph.sides is None:
        stream = io.BytesIO()
        if outcome(data, lambda: ng.write(graph, stream, format=format) or True):
            back = outcome(data, lambda: ng.read(io.BytesIO(stream.getvalue()), format=format))
            if back is None or edges_of(back) != edges_of(graph.simple):
                report(f"{format} does not read back", stream.getvalue()[:300], data)


def edges_of(graph):
    return sorted(map(sorted, graph.labels[graph.edges].tolist()))


def outcome(data, action):
    """The result of `action`, or None after a refusal or a failure."""
    try:
        return action()
    except (SystemExit, KeyboardInterrupt):
        raise
    except BaseException as error:
        # Our own messages name the cause, as do SciPy's and expat's; NumPy's and Python's do not.
        ours = our_frame(error)
        meant = any(word in ours.line for word in ("raise", "mmread(", ".Parse("))
        if not (meant and isinstance(error, ValueError)):
            report(f"{Path(ours.filename).name}:{ours.lineno}", repr(error)[:100], data)
    return None


def our_frame(error):
    return [f for f in traceback.extract_tb(error.__traceback__) if "netogeny" in f.filename][-1]


def report(place, detail, data):
    failures[place] += 1
    if failures[place] <= 3:
        print(
            f"FAILED {place} {detail} {KINDS[data[0] % len(KINDS)]} {data[1]} {data[2:]!r}",
            flush=True,
        )


def seeds():
    graph = ng.read(io.StringIO(SAMPLES[0]), True)
    for number, kind in enumerate(KINDS):
        ng.write(graph, stream := io.BytesIO(), format=kind if kind in WRITTEN else "gml")
        for content in (stream.getvalue(), *map(str.encode, SAMPLES)):
            yield bytes([number, len(content) % 8 << 4]) + content


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    warnings.simplefilter("error", RuntimeWarning)
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds()):
            Path(corpus, str(number)).write_bytes(seed)
        limits = ["-max_len=1500", "-timeout=30", "-rss_limit_mb=4096", "-seed=1"]
        atheris.Setup([sys.argv[0], *limits, *sys.argv[1:], corpus], attempt)
        atheris.Fuzz()
