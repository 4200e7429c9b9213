"""Measure the real networks of ../shared/data into the atlas that is shipped, and score it."""

import csv
from pathlib import Path

import numpy as np
import polars as pl

import netogeny as ng

ROOT = Path(__file__).parents[1]
DATA = ROOT.parent / "shared" / "data"

TITLES = {
    "euroroad": "Europe's E-roads",
    "autobahn": "the German motorways",
    "opsahl-powergrid": "the western US power grid",
    "anaheim": "the streets of Anaheim",
    "chicagosketch": "Chicago's main roads",
    "winnipeg": "the streets of Winnipeg",
    "london-transport-multiplex-aggr": "London's railways",
    "eu-powergrid": "Europe's power grid",
    "austin": "the streets of Austin",
    "airlines": "US airline routes",
    "usair97": "US flights in 1997",
    "openflights-usa": "US flights in 2017",
    "as20000102": "the Internet in 2000",
    "as-oregon-2": "the Internet in 2001",
    "p2p-gnutella04": "the Gnutella peer-to-peer network",
    "netscience": "co-authors in network science",
    "jazz": "jazz bands",
    "pajek-erdos": "Erdős's co-authors and theirs",
    "pgpgiantcompo": "the PGP web of trust",
    "soc-sign-bitcoinalpha": "trust on Bitcoin Alpha",
    "opsahl-socnet": "messages among students",
    "celegans": "the neurons of C. elegans",
    "cora": "the Cora citations",
    "polblogs": "US political blogs",
    "polbooks": "US political books",
    "football": "US college football",
}
# Networks that the corpus lacks, with their model-labelled kinds.
MORE = {
    "as-22july06.gml.gz": ("the Internet in 2006", "internet", "M. Newman, from Route Views"),
    "sexual_contacts.dat.gz": ("escorts and clients", "two-mode", "Rocha, Liljeros & Holme (2010)"),
    "karate.gml": ("Zachary's karate club", "friendship", "Zachary (1977)"),
    "dolphins.gml": ("the Doubtful Sound dolphins", "friendship", "Lusseau et al. (2003)"),
    "Les_Miserables.gexf": ("the characters of Les Misérables", "collaboration", "Knuth (1993)"),
    "chesapeake.mtx": ("the Chesapeake Bay food web", "other", "Baird & Ulanowicz (1989)"),
}
CREDITS = {
    "opsahl-powergrid": "Watts & Strogatz (1998)",
    "usair97": "Batagelj & Mrvar, Pajek datasets (2006)",
    "openflights-usa": "OpenFlights.org (ODbL); Menczer, Fortunato & Davis (2020)",
    "pgpgiantcompo": "Boguñá, Pastor-Satorras, Díaz-Guilera & Arenas (2004)",
    "soc-sign-bitcoinalpha": "Kumar, Spezzano, Subrahmanian & Faloutsos (2016)",
    "cora": "McCallum et al. (2000); Sen et al. (2008)",
    "moreno-crime-crime": "Decker, Kohfeld, Rosenfeld & Sprague (1991); Kunegis (2013)",
}
# Networks whose names begin alike here describe one system, or come from one study.
NEAR_COPIES = [
    ("airlines", "usair97", "openflights-usa"),
    ("as20000102", "as-oregon-2", "as-22july06"),
    ("columbia",),
    ("moreno-crime",),
    ("maayan-vidal", "maayan-stelzl"),
]


def credit(row):
    if row["origin"].endswith("in the copy"):
        reidl = row["copy"].startswith("microgravitas")
        return "by way of " + ("F. Reidl's network corpus" if reidl else "Artime et al. (2024)")
    return CREDITS.get(row["name"], row["origin"])


def main():
    with (DATA / "corpus" / "index.csv").open() as index:
        rows = [
            (f"corpus/{r['name']}.txt.gz", TITLES.get(r["name"], r["name"]), r["kind"], credit(r))
            for r in csv.DictReader(index)
        ]
    rows += [(f"networks/{file}", *facts) for file, facts in MORE.items()]
    files, titles, kinds, credits = zip(*rows, strict=True)
    names = [Path(file).name.partition(".")[0] for file in files]
    families = [next((f[0] for f in NEAR_COPIES if n.startswith(f)), n) for n in names]
    networks = dict(zip(titles, (DATA / file for file in files), strict=True))
    table = ng.build_atlas(networks, kinds, families=families, rng=1).table
    table = table.with_columns(pl.col(pl.Float64).round_sig_figs(5), credit=pl.Series(credits))
    atlas = ng.Atlas(table)
    atlas.save(ROOT / "src" / "netogeny" / "atlas" / "atlas.csv")
    print(atlas.to_markdown())
    chance, right = atlas.held_out.chances[atlas.labels >= 0].max(axis=1), atlas.ranks == 1
    print("| chance given to the first kind | networks | mean chance | right |\n|---|--:|--:|--:|")
    for low, high in (0, 0.4), (0.4, 0.7), (0.7, 1):
        band = (low < chance) & (chance <= high)
        shares = f"{np.mean(chance[band]):.0%} | {np.mean(right[band]):.0%}"
        print(f"| {low:.0%} to {high:.0%} | {band.sum()} | {shares} |")


if __name__ == "__main__":
    main()
