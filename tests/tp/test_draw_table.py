"""`tp new --draw --table`: a teacher's table, however it was saved."""

import numpy as np
import pandas as pd
import pytest

from classif_tp.errors import Refusal
from classif_tp.setting import draw_table

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "Rang": range(1, 121),
        "Nom": [f"Élève {n}" for n in range(120)],
        "Dose": RNG.normal(size=120).round(2),
        "Revenu": RNG.integers(900, 5000, 120),
        "Région": ["Est", "Nord", "Sud"] * 40,
        "État": ["sain", "sain", "sain", "malade"] * 30,
    }
)
CLEAN = TABLE.to_csv(index=False)
FRENCH = TABLE.assign(Revenu=[f"{n:_} €".replace("_", "\u00a0") for n in TABLE.Revenu])
SAVED = {
    "clean": CLEAN.encode(),
    "by R": TABLE.to_csv(quoting=2).encode(),
    "by a French Excel": (
        "Enquête;;\r\n;;\r\n" + FRENCH.to_csv(index=False, sep=";", decimal=",") + ";;"
    ).encode("cp1252"),
    "with thousands": TABLE.assign(Revenu=TABLE.Revenu.map("{:,}".format))
    .to_csv(index=False, sep="\t")
    .encode("utf-16"),
    "typed": CLEAN.replace("malade", " Malade ", 7).encode("utf-8-sig"),
    "with gaps": (CLEAN + "121,X,NA,1000,Est,sain\n122,Y,1.5,1000,Est,\n").encode(),
}


def read(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content)
    return draw_table.read(tmp_path / "t.csv", "état")


@pytest.mark.parametrize("how", SAVED)
def test_a_table_gives_the_same_numbers_however_it_was_saved(tmp_path, how):
    table = read(tmp_path, SAVED[how])
    table.save(tmp_path)
    assert pd.read_csv(tmp_path / draw_table.FILE).to_dict("list") == {
        "Dose": list(TABLE.Dose),
        "Revenu": list(TABLE.Revenu),
        "Région = nord": [0, 1, 0] * 40,
        "Région = sud": [0, 0, 1] * 40,
        "État = malade": [0, 0, 0, 1] * 30,
    }
    notes = " ".join(table.notes)
    assert "column Rang" in notes and "column Nom" in notes
    assert ("missing value: 2." in notes) == (how == "with gaps")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (CLEAN.replace("État", "Y"), "no line has the heading 'état'"),
        (CLEAN.replace("malade", "malde", 1), r"holds 3: 'malde' \(line 5\)"),
        (CLEAN + "121,X,12 mg,1000,Est,sain", "line 122, '12mg' is not a number"),
        (CLEAN + "121,X,1,5,1000,Est,sain", "line 122 has more cells"),
        (CLEAN.replace("Revenu", "dose"), "two columns"),
        (TABLE[:60].to_csv(), "60 complete observations"),
        (TABLE.assign(Dose="1,234").to_csv(), "decimals or thousands"),
        (TABLE.assign(Dose=["1.234", "987"] * 60).to_csv(), "decimals or thousands"),
        (CLEAN.partition("\n")[0], "it is empty"),
    ],
    ids=range(9),
)
def test_a_table_that_cannot_be_used_is_refused_with_the_cause(tmp_path, text, said):
    with pytest.raises(Refusal, match=said):
        read(tmp_path, text.encode())
