"""The home page and the health check."""

from contextlib import suppress

from flask import Blueprint, render_template

from prunecv.blocks.figures import Plot
from prunecv.catalogue.calculators import CALCULATORS
from prunecv.lessons import lessons, outline
from prunecv.store.database import UNAVAILABLE
from prunecv.store.health import is_reachable
from prunecv.web import who
from prunecv.web.access import allow, anyone
from prunecv.web.calculators import address
from prunecv.web.review import todays_list

blueprint = Blueprint("home", __name__)

SHOWCASE = (
    "leaves,fold 1,fold 2,fold 3,fold 4\nsize,40,40,40,40\n"
    "2,12,14,11,13\n3,9,11,8,10\n5,7,9,6,8\n7,6,10,7,7\n10,8,11,7,10"
)


@blueprint.get("/")
@allow(anyone)
def index() -> str:
    calculator = CALCULATORS["folds"]
    report = calculator.calculate(SHOWCASE).report()
    today = None
    with suppress(*UNAVAILABLE):
        today = todays_list()
    return render_template(
        "home/index.html",
        today=today,
        is_studying=today and (today.sitting or today.records.has_begun),
        first_lesson=next(iter(lessons().values())),
        report=report,
        plot=[block for block in report.blocks if isinstance(block, Plot)],
        showcase=address(calculator, SHOWCASE, {}),
        lessons=len(lessons()),
        topics=outline.by_topic(),
    )


@blueprint.get("/healthz")
@allow(anyone)
def health() -> tuple[dict[str, str], int]:
    if not is_reachable(who.store()):
        return {"status": "database unavailable"}, 503
    return {"status": "ok"}, 200
