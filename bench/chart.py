"""Draws tightness against time from the CSV file that hiz-bench writes."""

from __future__ import annotations

import argparse
import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

TIME = "us"
TIGHTNESS = "x rasterised"
COLUMNS = {"renderer", "section", "subject", "method", "unit", "value", "doubt"}
# The first word of a method's name gives its colour and marker.
STYLES = {"Hi-Z": ("#0072b2", "o"), "N-buffer": ("#d55e00", "s")}
BASELINE_STYLE = ("#666666", "^")
# Neighbours in the table lie close together, so their numbers take turns on each side.
LABEL_OFFSETS = ((10, 0), (-10, 0), (10, 0), (-10, 0), (0, 9), (0, -10))


@dataclass(frozen=True)
class Point:
    method: str
    time: float
    tightness: float


def read_rows(path: Path) -> list[dict[str, str]]:
    """The rows of the tightness table whose results passed their checks."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        reader = csv.DictReader(file, restval="")
        if missing := COLUMNS - set(reader.fieldnames or ()):
            raise ValueError(f"not from hiz-bench --csv: no column {min(missing)!r}")
        return [r for r in reader if r["section"] == "tightness" and r["doubt"] != "wrong"]


def points_by_scene(rows: list[dict[str, str]]) -> dict[str, list[Point]]:
    cells: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for row in rows:
        cells[row["subject"], row["method"]][row["unit"]] = float(row["value"])
    scenes: dict[str, list[Point]] = defaultdict(list)
    for (scene, method), values in cells.items():
        if TIME in values and TIGHTNESS in values:
            scenes[scene].append(Point(method, values[TIME], values[TIGHTNESS]))
    if not scenes:
        raise ValueError("no tightness figures: run hiz-bench with its tightness section")
    return scenes


def draw_scene(axes: Axes, scene: str, points: list[Point]) -> None:
    """Numbers the points and names them in a legend, since several may nearly coincide."""
    axes.axhline(1.0, color="#bbbbbb", linewidth=1, zorder=0)
    for number, point in enumerate(points, start=1):
        colour, marker = STYLES.get(point.method.split()[0], BASELINE_STYLE)
        place = (point.time, point.tightness)
        axes.scatter(*place, color=colour, marker=marker, label=f"{number}  {point.method}")
        axes.annotate(
            str(number),
            place,
            xytext=LABEL_OFFSETS[number % len(LABEL_OFFSETS)],
            textcoords="offset points",
            ha="center",
            va="center",
            color=colour,
        )
    axes.set(title=scene, xscale="log", xlabel="time per view (µs)")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.margins(0.1)
    axes.spines[["top", "right"]].set_visible(False)


def draw(renderer: str, scenes: dict[str, list[Point]]) -> Figure:
    figure = Figure(figsize=(2.4 + 3.8 * len(scenes), 3.8), layout="constrained")
    for index, (scene, points) in enumerate(scenes.items(), start=1):
        axes = figure.add_subplot(1, len(scenes), index)
        draw_scene(axes, scene, points)
        axes.legend(loc="upper right", frameon=False, fontsize="small")
    figure.supylabel("boxes kept / rasterised boxes", fontsize="medium")
    figure.suptitle(f"Tightness against time on {renderer}: lower left is better")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="from hiz-bench --csv")
    parser.add_argument("chart", type=Path, help="the SVG file to write")
    arguments = parser.parse_args()
    # The same results give the same bytes.
    matplotlib.rcParams["svg.hashsalt"] = "hiz"
    try:
        rows = read_rows(arguments.results)
        scenes = points_by_scene(rows)
        draw(rows[0]["renderer"], scenes).savefig(arguments.chart, metadata={"Date": None})
    except OSError as error:
        parser.error(str(error))
    except ValueError as error:
        parser.error(f"{arguments.results}: {error}")


if __name__ == "__main__":
    main()
