"""A problem's figure. It is described when numbers are drawn, and painted if shown."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from classif_tp.language import _, decimal

Point = tuple[float, float]


@dataclass(frozen=True)
class Plane:
    """Points A, B, … of two classes, a new point, and a line's (β₀, β₁, β₂)."""

    points: Sequence[Point]
    labels: Sequence[int]
    new: Point | None = None
    line: tuple[float, float, float] | None = None

    def describe(self) -> str:
        """All that the figure shows, for a reader who cannot see it."""
        named = zip(ascii_uppercase, self.points, self.labels, strict=False)
        points = [f"{name} {_pair(point)}, y = {y}" for name, point, y in named]
        points += [f"x {_pair(self.new)}"] if self.new else []
        return _("Points of the plane: {points}.").format(points=". ".join(points))

    def paint(self, ax: Any) -> None:
        """With the book's colours and markers, on a square grid of integers."""
        styles = [("o", "white", "#2166ac"), ("^", "#c8322b", "#c8322b")]
        for y in sorted(set(self.labels)):
            marker, face, edge = styles[y == 1]
            own = [p for p, c in zip(self.points, self.labels, strict=True) if c == y]
            style = {"mfc": face, "mec": edge, "mew": 1.5, "label": f"$y = {y}$"}
            ax.plot(*zip(*own, strict=True), marker, **style)
        named = list(zip(ascii_uppercase, self.points, strict=False))
        if self.new:
            ax.plot(*self.new, "kx", mew=2)
            named.append(("$x$", self.new))
        for name, point in named:
            ax.annotate(name, point, (4, 4), textcoords="offset points")
        axes = [[round(point[j]) for _name, point in named] for j in (0, 1)]
        side = max(max(values) - min(values) for values in axes)
        for name, values in zip("xy", axes, strict=True):
            low = (min(values) + max(values) - side + 1) // 2
            ax.set(**{f"{name}ticks": range(low, low + side + 1)})
            ax.set(**{f"{name}lim": (low - 0.6, low + side + 0.8)})
        if self.line:
            b0, b1, b2 = map(float, self.line)
            u, v = (-b0 * b / (b1**2 + b2**2) for b in (b1, b2))
            ax.axline((u, v), (u - b2, v + b1), color="black", lw=1, zorder=1.8)
        ax.set(xlabel="$x_1$", ylabel="$x_2$")
        ax.figure.legend(loc="outside upper center", ncols=2, frameon=False)


@dataclass(frozen=True)
class Curve:
    """An ROC curve, through its corners."""

    points: Sequence[Point]

    def describe(self) -> str:
        """All that the figure shows, for a reader who cannot see it."""
        points = ", ".join(map(_pair, self.points))
        return _("An ROC curve through the points {points}.").format(points=points)

    def paint(self, ax: Any) -> None:
        """On a grid of tenths."""
        ax.plot(*zip(*self.points, strict=True), "ko-", ms=4, clip_on=False, zorder=3)
        ticks = [i / 10 for i in range(11)]
        names = [decimal(f"{t:g}") * (i % 2 == 0) for i, t in enumerate(ticks)]
        ax.set_xticks(ticks, names)
        ax.set_yticks(ticks, names)
        ax.set(xlim=(0, 1), ylim=(0, 1))
        ax.set(xlabel=_("False positive rate"), ylabel=_("True positive rate"))


def png(figure: Plane | Curve) -> bytes:
    """The figure, three inches square."""
    from matplotlib.figure import Figure
    from PIL import Image

    canvas = Figure(figsize=(3, 3), dpi=200, layout="constrained")
    ax = canvas.add_subplot(aspect="equal", axisbelow=True)
    ax.grid(color="0.8")
    figure.paint(ax)
    canvas.savefig(full := io.BytesIO(), format="png")
    # A palette makes the file a third of the size.
    Image.open(full).convert("RGB").quantize(64).save(file := io.BytesIO(), "png")
    return file.getvalue()


def _pair(point: Point) -> str:
    return f"({_(', ').join(decimal(f'{float(x):g}') for x in point)})"
