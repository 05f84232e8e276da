"""Draws each kernel's ratio as a dot, in one row for each target."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean

from matplotlib import rc_context
from matplotlib.figure import Figure

from vdialects.toolchain.platforms import PLATFORMS

_TICKS = (0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 4)
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "vdialects", "font.family": "sans-serif"}


def draw(ratios: Mapping[str, Sequence[float]], path: Path) -> None:
    figure = Figure(figsize=(8, 1 + 0.6 * len(ratios)), layout="constrained")
    axes = figure.add_subplot(xscale="log")
    for row, own in enumerate(ratios.values()):
        spread = [row + (number % 9 - 4) * 0.055 for number in range(len(own))]
        axes.plot(own, spread, ".", color="#3572a5", alpha=0.6)
        axes.plot([mean := geometric_mean(own)] * 2, [row - 0.3, row + 0.3], color="#c0392b")
        axes.text(mean, row - 0.33, f"{mean:.2f}", color="#c0392b", ha="center")
    axes.axvline(1, color="black", linewidth=0.8)
    labels = [f"{name}\n{'modelled' if PLATFORMS[name].model else 'timed'}" for name in ratios]
    axes.set_yticks(range(len(ratios)), labels)
    axes.set_ylim(len(ratios) - 0.5, -0.7)
    axes.set_xticks(_TICKS, [f"{tick:g}" for tick in _TICKS])
    axes.minorticks_off()
    axes.set_xlabel("Time of a long run, as a share of clang -O3's. The bar is the geometric mean.")
    with rc_context(_STYLE):
        figure.savefig(path, metadata={"Date": None})
