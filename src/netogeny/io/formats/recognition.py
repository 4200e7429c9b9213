"""Which format a file has, and which files of a zip archive hold the edges and the nodes."""

import io
import re
import zipfile
import zlib
from pathlib import PurePosixPath

from netogeny.io.formats import FORMATS, format_with
from netogeny.io.options import Column, question
from netogeny.io.tables.table import find_column
from netogeny.io.text import extension, load_bytes, require_expansion

# How each format begins, once comment lines are passed.
_OPENINGS = {
    "graphml": rb"<(\?xml|!DOCTYPE|!--|(\w+:)?(graphml|gexf)\b)",
    "pajek": rb"(?i:\*(vertices[ \t]+\d|(network|partition|vector)\b[^*]*\*vertices))",
    "gml": rb'([A-Za-z]\w*\s+("[^"]*"|[\d.]+)\s+|#.*\s+)*+graph\s*\[\s*(\]|[\w#]+\s)',
    "json": rb'\{\s*"|\[\s*[{\["]',
    "dl": rb"(?i:dl[\s,]+(n[rcm]? *=|n +\d+\s+(format|labels|data)|format *=))",
    "dot": rb'(/\*(?s:.*?)\*/\s*|//.*\s*)*+(?i:(strict\s+)?(di)?graph)\b\s*("[^"]*"|\w*)\s*\{',
    "dimacs": rb"(c\b[^\n]*\n\s*)*+p +[a-z]+[ \t]+\d+[ \t]+\d+\s+[aecn]\s",
}
_STRANGERS = {
    "LEDA": rb"LEDA\.GRAPH\s",
    "a Git LFS pointer, not the file itself": rb"version https://git-lfs",
}
# Their lines pass for edges.
_STRANGE_EXTENSIONS = {".tgf": "Trivial Graph Format", ".lgl": "LGL"}
_SIGNATURES = {b"PAR1\x15": "parquet", b"PK\3\4": "excel", b"\xd0\xcf\x11\xe0": "excel"}
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_PAPERWORK = re.compile(r"(?i)__MACOSX/|(^|/)(\.|readme|licen[cs]e|meta\.|gprops)|(/|\.pdf|\.md)$")

File = tuple[str, bytes]


def binary_format(data: bytes) -> str | None:
    return next((format for start, format in _SIGNATURES.items() if data.startswith(start)), None)


def find_format(data: bytes, name: str) -> str:
    """Trust what a file begins with, then its extension. Anything else is an edge list."""
    if binary := binary_format(data):
        return binary
    # These openings are ASCII, which UTF-16 only pads.
    head = data[:20_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if re.match(rb"(?i)%%?MatrixMarket", head):
        return "mtx"
    head = re.sub(rb"\A(\s*+[#%][^\r\n]*+)*+\s*", b"", head)
    for format, opening in _OPENINGS.items():
        if re.match(opening, head):
            return "gexf" if format == "graphml" and re.search(rb"<(\w+:)?gexf\b", head) else format
    suffix = extension(name)
    strangers = (stranger for stranger, opening in _STRANGERS.items() if re.match(opening, head))
    if stranger := next(strangers, _STRANGE_EXTENSIONS.get(suffix)):
        raise ValueError(f"it is {stranger}; the formats are {', '.join(FORMATS)}")
    format = format_with(suffix) or "edgelist"
    # Many edge lists are called .net, and a Pajek file would have begun as one.
    return "edgelist" if format == "pajek" and b"*" not in data else format


def unzipped(data: bytes, chosen: Column | None) -> list[File]:
    """Of a zip archive that is no workbook, the file of edges and any table of nodes."""
    if not data.startswith(b"PK\3\4"):
        return []
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if _WORKBOOK_PARTS.intersection(archive.namelist()):
            return []
        names = _members(
            [name for name in archive.namelist() if not _PAPERWORK.search(name)], chosen
        )
        require_expansion(len(data), sum(archive.getinfo(name).file_size for name in names))
        return [(name, load_bytes(io.BytesIO(archive.read(name)))) for name in names]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
        raise ValueError(f"it is not a whole Excel workbook or zip archive ({error})") from None


def _members(names: list[str], chosen: Column | None) -> list[str]:
    def called(pattern: str) -> list[str]:
        return [name for name in names if re.search(pattern, PurePosixPath(name.lower()).name)]

    nodes = [
        name
        for name in called("node|vertex|vertices|attr|people|actors")
        if name not in called("edge|link")
    ]
    others = [name for name in names if name not in nodes] or names
    known = [name for name in others if format_with(extension(name)) not in (None, "edgelist")]
    edges = called(r"edge|link|^out\.") or known or others
    if chosen is not None:
        edges = [names[find_column(names, chosen, "sheet")]]
    if not edges:
        raise ValueError("the archive holds no files")
    if len(edges) > 1:
        readings = {f"{name!r} holds the edges": {"sheet": name} for name in edges[:12]}
        raise question("the archive holds more than one network", readings)
    return edges + nodes * (len(nodes) == 1 and nodes != edges)
