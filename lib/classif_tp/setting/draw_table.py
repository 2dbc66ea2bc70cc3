"""The teacher's own table, made into numbers that an analysis of the bank can use."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from classif_tp import spreadsheet
from classif_tp.errors import Refusal
from classif_tp.spreadsheet import Lines, fold

FILE = "data/table.csv"
MIN_ROWS, MIN_CLASS, MAX_LEVELS, MAX_VARIABLES = 100, 20, 10, 200
MAX_MISSING = 0.2
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "nd", "n.d.", "?", "-", "."}
IDENTIFIER = re.compile(r"(?i)(?:^|[\W_])(?:id|identifi\w+|n°|numéro|index)(?:$|[\W_])")
# By its decimal mark. The other mark may group the thousands.
NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:\d+|[1-9]\d{{0,2}}(?:[{other}]\d{{3}})+|(?=[{mark}]\d))"
        rf"(?:[{mark}]\d*)?(?:e[-+]?\d\d?)?"
    )
    for mark, other in [(".", ","), (",", ".")]
}


@dataclass(frozen=True)
class OwnTable:
    """Numbers with the label last, and lines that say how they were made."""

    numbers: pd.DataFrame
    notes: list[str]

    def save(self, root: Path) -> None:
        """Write it among a pack's data."""
        (root / FILE).parent.mkdir(exist_ok=True)
        self.numbers.to_csv(root / FILE, index=False, float_format="%.12g")


def read(path: Path, label: str) -> OwnTable:
    """A CSV file whose column `label` holds two classes."""
    try:
        if path.suffix.lower() in (".xls", ".xlsx", ".ods", ".rds", ".rdata"):
            raise ValueError("save it as CSV")
        if not (lines := spreadsheet.read(path, [label])):
            raise ValueError(
                f"no line has the heading {label!r} among others, separated by commas, "
                "semicolons or tabs"
            )
        return _table(_cells(lines), label)
    except (ValueError, csv.Error) as error:
        raise Refusal(f"{path} cannot be used: {error}.") from None


def _cells(lines: Lines) -> pd.DataFrame:
    """Folded text, by line and heading; a missing value is NaN."""
    (_, header), *rows = lines
    # A spreadsheet would run a heading that starts with a sign.
    names = [" ".join(name.split()).lstrip("\ufeff=+-@") for name in header]
    for name, count in Counter(map(fold, names)).items():
        if name and count > 1:
            raise ValueError(f"two columns have the heading {name!r}")
    for number, cells in rows:
        if len(cells) > len(header):
            raise ValueError(f"line {number} has more cells than the header")
    table = {n: list(map(fold, cells)) for n, cells in rows if cells != header}
    text = pd.DataFrame.from_dict(table, "index", object, names)
    return text.mask(text.isin(MISSING)).drop(columns="", errors="ignore")


def _table(text: pd.DataFrame, label: str) -> OwnTable:
    label = next(name for name in text if fold(name) == fold(label).lstrip("=+-@"))
    y, size = _classes(text[label].dropna()), len(text)
    text = text.loc[y.index].drop(columns=label)
    mark = _decimal_mark(text)
    columns, left = [], []
    for name in text:
        made = _variables(text[name], mark)
        if isinstance(made, str):
            left.append(f"Left out the column {name}: {made}.")
        else:
            columns += made
    if not 1 <= len(columns) <= MAX_VARIABLES:
        raise ValueError(f"it gives {len(columns)} variables, not 1 to {MAX_VARIABLES}")
    numbers = pd.concat([*columns, y], axis=1).dropna()
    ones = int(numbers[y.name].sum())
    if len(numbers) < MIN_ROWS or min(ones, len(numbers) - ones) < MIN_CLASS:
        raise ValueError(
            f"it has {len(numbers)} complete observations, {ones} of them with "
            f"{y.name}. It needs {MIN_ROWS}, and {MIN_CLASS} in each class"
        )
    notes = [
        f"{FILE} has {len(numbers)} observations, {ones} of class 1 ({y.name}).",
        f"Its variables: {', '.join(numbers.columns[:-1])}.",
        *left,
    ]
    if dropped := size - len(numbers):
        notes.append(f"Lines left out for a missing value: {dropped}.")
    return OwnTable(numbers, notes)


def _classes(labels: pd.Series) -> pd.Series:
    """Class 1 is the label 1, or else the rarer one."""
    labels = labels.str.replace(r"^(\d+)[.,]0+$", r"\1", regex=True)
    counts = labels.value_counts().sort_index().sort_values(kind="stable")
    if len(counts) != 2:
        rarest = [
            f"{one!r} (line {labels.eq(one).idxmax()})" for one in counts.index[:4]
        ]
        raise ValueError(
            f"the column {labels.name} must hold two classes, and holds {len(counts)}: "
            f"{', '.join(rarest) or 'it is empty'}{'…' * (len(counts) > 4)}"
        )
    one = "1" if set(counts.index) == {"0", "1"} else counts.index[0]
    return labels.eq(one).astype(float).rename(f"{labels.name} = {one}")


def _bare(column: pd.Series) -> pd.Series:
    return column.dropna().str.strip("%€$£").str.replace("−", "-")


def _decimal_mark(text: pd.DataFrame) -> str:
    """The mark under which more of the cells are numbers."""
    columns = [_bare(text[name]) for name in text]
    points, commas = (
        sum(column.str.fullmatch(NUMBER[mark]).sum() for column in columns)
        for mark in ".,"
    )
    if points != commas:
        return "." if points > commas else ","
    for column in columns:
        numbers = column[column.str.fullmatch(NUMBER["."])]
        marked = numbers[numbers.str.contains("[.,]")]
        # Three decimals after a point, on every line, are not in doubt.
        if len(marked) and not numbers.str.contains(".", regex=False).all():
            raise ValueError(
                f"on line {marked.index[0]}, the sign in {marked.iloc[0]} may mark "
                "decimals or thousands. Save it with no mark for thousands, or with "
                "another number of decimals"
            )
    return "."


def _variables(column: pd.Series, mark: str) -> list[pd.Series] | str:
    """A column as numbers or as indicators of its levels, or why it is of no use."""
    name, bare = str(column.name), _bare(column)
    if column.isna().mean() > MAX_MISSING:
        return f"over {MAX_MISSING:.0%} of its values are missing"
    if bare.nunique() < 2:
        return "it is constant"
    if IDENTIFIER.search(name) and bare.nunique() > MAX_LEVELS:
        return "it looks like an identifier"
    numeric = bare.str.fullmatch(NUMBER[mark])
    if numeric.all():
        other = "," if mark == "." else "."
        values = bare.str.replace(other, "").str.replace(",", ".").astype(float)
        # The rank of a line would give its class away in a sorted file.
        if values.sort_values().diff().eq(1).mean() > 0.9:
            return "it numbers the lines"
        return [values]
    if bare.nunique() <= MAX_LEVELS:
        known = column.dropna()
        levels = sorted(set(known))[1:]
        return [known.eq(one).astype(float).rename(f"{name} = {one}") for one in levels]
    if numeric.mean() > 0.5:
        at = numeric.idxmin()
        raise ValueError(
            f"on line {at}, {column[at]!r} is not a number like the rest of the column "
            f"{name}. Correct it, or leave the cell empty"
        )
    return f"it is text, with over {MAX_LEVELS} levels"
