"""docs/profile.md, from the files in `results/profile/`."""

import csv

from pages.ablations import ROOT
from pages.tables import table
from pages.template import render

AGENTS = "kalman", "dadp-recovery", "rma", "dr"


def kept(task: str) -> str:
    columns = []
    for agent in AGENTS:
        text = (ROOT / f"results/profile/{agent}-{task.lower()}.csv").read_text(encoding="utf-8")
        columns.append(list(csv.DictReader(text.splitlines())))
    unshifted, *lines = zip(*columns, strict=True)
    rows = [["*Return with no shift*", *(f"{float(one['return']):,.0f}" for one in unshifted)]]
    for line in lines:
        first = line[0]
        level = ("x" if first["is_factor"] == "True" else "") + first["level"]
        if first["kept"]:
            shares = ((float(one[key]) for key in ("kept", "low", "high")) for one in line)
            cells = ("{:z.0f} [{:z.0f}, {:z.0f}]".format(*share) for share in shares)
            rows.append([f"{first['shift']} {level}", *cells])
    return table(rows, [task, *(f"`{agent}`" for agent in AGENTS)])


def page() -> str:
    return render("profile", kept)
