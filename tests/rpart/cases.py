"""Cases for comparing the lab with rpart, and the running of both on them."""

import csv
import subprocess
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from prunecv import lab


@dataclass(frozen=True)
class Case:
    """`source` is R code for the data. An order is a column and its levels, joined by bars."""

    name: str
    source: str
    target: str
    predictors: str
    criterion: str = "ssr"
    exposure: str = ""
    weights: str = ""
    orders: str = ""
    min_split: int = 20
    min_leaf: int = 7
    max_depth: int = 30

    @property
    def settings(self):
        orders = (each.split("|") for each in self.orders.split())
        return lab.Settings(
            target=self.target,
            predictors=self.predictors.split(),
            criterion=self.criterion,
            exposure=self.exposure or None,
            weights=self.weights or None,
            orders={name: levels for name, *levels in orders},
            min_split=self.min_split,
            min_leaf=self.min_leaf,
            max_depth=self.max_depth,
            fold_column="fold",
        )


_BANDS = "Group|<1l|1-1.5l|1.5-2l|>2l Age|<25|25-29|30-35|>35"
_CARS = "Country Disp Disp2 Eng.Rev Front.Hd Gear.Ratio HP Length Mileage Tank Type Weight"
_PATIENTS = "age eet g2 grade gleason ploidy"
_LUNG = "age sex ph.ecog ph.karno pat.karno meal.cal wt.loss"
_LIVER = "age sex ascites bili chol albumin copper trig platelet protime"
_MODELS = "Price MPG.city AirBags DriveTrain Passengers Rear.seat.room Luggage.room Weight"
FROM_R = (
    Case("airquality", "airquality", "Ozone", "Solar.R Wind Temp Month Day"),
    Case("airquality-temp", "airquality", "Temp", "Ozone Solar.R Wind Month Day"),
    Case("cu.summary", "cu.summary", "Price", "Mileage Type Country Reliability"),
    Case("cu.summary-classes", "cu.summary", "Reliability", "Price Country Mileage Type", "gini"),
    Case("car90", "car90", "Price", _CARS),
    Case("stagec", "stagec", "pgstat", _PATIENTS, "gini"),
    Case("stagec-rate", "stagec", "pgstat", _PATIENTS, "poisson", "pgtime"),
    Case("Insurance", "MASS::Insurance", "Claims", "District Group Age", "poisson", "Holders"),
    Case(
        *("Insurance-ordered", "MASS::Insurance", "Claims", "District Group Age", "poisson"),
        exposure="Holders",
        orders=_BANDS,
    ),
    Case(
        "ships",
        "subset(MASS::ships, service > 0)",
        "incidents",
        "type year period",
        "poisson",
        "service",
        min_split=10,
        min_leaf=3,
    ),
    Case(
        "solder", "rpart::solder.balance", "skips", "Opening Solder Mask PadType Panel", "poisson"
    ),
    Case("Pima.tr2", "MASS::Pima.tr2", "type", "npreg glu bp skin bmi ped age", "entropy"),
    Case("survey", "MASS::survey", "Height", "Sex Wr.Hnd NW.Hnd Fold Pulse Exer Smoke Age"),
    Case("biopsy", "MASS::biopsy[-1]", "class", "V1 V2 V3 V4 V5 V6 V7 V8 V9", "gini"),
    Case("lung", "transform(survival::lung, died = status - 1)", "died", _LUNG, "poisson", "time"),
    Case("pbc", "survival::pbc", "time", _LIVER),
    Case("housing", "MASS::housing", "Sat", "Infl Type Cont", "gini", weights="Freq"),
    Case(
        "states",
        "data.frame(state.x77)",
        "Life.Exp",
        "Income Illiteracy Murder HS.Grad Frost",
        weights="Population",
    ),
    Case("minn38", "MASS::minn38", "phs", "hs fol sex", "gini", weights="f"),
    Case("Cars93", "MASS::Cars93", "Type", _MODELS, "gini"),
    Case("quine", "MASS::quine", "Days", "Eth Sex Age Lrn", "poisson"),
    Case("transplant", "survival::transplant", "event", "age sex abo year futime", "gini"),
    Case("mgus2", "survival::mgus2", "death", "age sex dxyr hgb creat mspike", "poisson", "futime"),
    Case(
        *("esoph", "transform(esoph, n = ncases + ncontrols)", "ncases", "agegp alcgp tobgp"),
        criterion="poisson",
        exposure="n",
        orders="agegp|25-34|35-44|45-54|55-64|65-74|75+ alcgp|0-39g/day|40-79|80-119|120+",
    ),
)


def random_case(folder, seed):
    """Writes a file with related predictors of every kind, and gaps, weights or exposure."""
    random = np.random.RandomState(seed)
    records = random.randint(150, 500)
    hidden = random.randn(records)
    near = [hidden * random.choice([-1, 1]) + random.randn(records) for _ in range(5)]
    letters = np.array(list("abcdef"))
    columns = {
        "smooth": near[0].round(6),
        "coarse": near[1].round(),
        "kind": random.permutation(letters)[np.digitize(near[2], [-2, -1, 0, 1, 2])],
        "pair": letters[(near[3] > 0) * 1],
        "band": letters[np.digitize(near[4], [-1, 0, 1])],
        "noise": random.rand(records).round(6),
    }
    case = Case(f"random-{seed}", "", "y", " ".join(columns), orders="band|a|b|c|d")
    for name, values in columns.items():
        gaps = random.rand(records) < random.choice([0, 0.05, 0.3])
        columns[name] = np.where(gaps, "NA", values.astype(str))
    signal = hidden + near[2] / 2 + random.randn(records)
    criterion = ("ssr", "poisson", "gini", "entropy")[seed % 4]
    columns |= {"t": random.uniform(0.1, 2, records).round(6), "y": signal.round(6)}
    if criterion == "poisson":
        columns["y"] = random.poisson(np.exp(signal / 3) * random.choice([0.15, 1]) * columns["t"])
    elif criterion != "ssr":
        columns["y"] = letters[np.digitize(signal, [0, 1.5][: random.randint(1, 3)])]
    # These weights add up exactly, which keeps rpart's own rounding errors out of the comparison.
    columns |= {"w": random.randint(200, 3000, records) / 1024, "fold": np.arange(records) % 5}
    write(folder / f"{case.name}.csv", [columns, *zip(*columns.values(), strict=True)])
    return replace(
        case,
        criterion=criterion,
        exposure="t" * (criterion == "poisson"),
        weights="w" * (seed // 4 % 2),
        max_depth=random.choice([3, 30]),
    )


def write(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def run_rpart(folder, cases):
    write(folder / "cases.csv", [asdict(cases[0]), *(asdict(case).values() for case in cases)])
    subprocess.run(["Rscript", Path(__file__).with_name("fit.R"), folder], check=True)


def found_by_rpart(folder, case, what):
    with (folder / f"{case.name}-{what}.csv").open(newline="") as file:
        return list(csv.DictReader(file))
