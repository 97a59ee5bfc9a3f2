"""A question and its given values, into one exercise. Nothing here is random."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace

from prunecv.blocks import Block, Step, Written, notation
from prunecv.blocks.figures import Picture
from prunecv.questions import names, templates
from prunecv.questions.expanding import at_key, turns, value_of
from prunecv.questions.formulas import FormulaError, LimitError, Scope
from prunecv.questions.formulas.display import Show
from prunecv.questions.images import MOST_IMAGES
from prunecv.questions.links import CalculatorLink
from prunecv.questions.model import Exercise, Part, method_title
from prunecv.questions.parts import Asked, PartMaker
from prunecv.questions.schema import Form, PartTable, QuestionFile, StepTable
from prunecv.questions.wrong_answers import Writer

_MOST_STEPS, _MOST_CHARACTERS = 40, 150_000


@dataclass(frozen=True)
class Draft:
    """An exercise as far as its parts, which is enough to tell whether its numbers will do.

    `forms` has the form that is asked, if there is one, and then the question itself.
    """

    forms: Sequence[Form]
    scope: Scope
    maker: PartMaker

    @property
    def parts(self) -> list[Part]:
        return [each.part for each in self.maker.asked]


def required(file: QuestionFile, given: Scope) -> tuple[list[Form], Scope]:
    """The forms in force, and a scope with their `let`s, once every `require` has been met."""
    scope = names.with_pending(file.let, given)
    names.meet("require", file.require, scope)
    if not file.form:
        return [file], scope
    for number, form in enumerate(file.form, start=1):
        with at_key(f"form {number}"):
            is_chosen = turns("", form.when, scope)
        if is_chosen:
            inner = names.with_pending(form.let, scope)
            names.meet("require", form.require, inner)
            return [form, file], inner
    raise FormulaError("no form’s “when” holds for these numbers")


def draft(
    forms: Sequence[Form], shared: Sequence[PartTable], scope: Scope, writer: Writer, seed: str
) -> Draft:
    """`shared` has the parts that follow those of any form."""
    if len(forms) > 1 and scope.parent is not None:
        names.settle(scope.parent)
    names.settle(scope)
    maker = PartMaker(scope.inner({}), writer, seed)
    tables = [*(forms[0].part if len(forms) > 1 else ()), *shared]
    for number, table in enumerate(tables, start=1):
        with at_key(f"part {number}") if any(form.part for form in forms) else nullcontext():
            maker.add(table)
    if not maker.asked:
        raise FormulaError("no part is asked with these numbers")
    return Draft(forms, scope, maker)


def finished(made: Draft) -> Exercise:
    writer, asked = made.maker.writer, made.maker.asked
    prompt, caution, calculator = (
        next(filter(None, (getattr(form, key) for form in made.forms)), "")
        for key in ("prompt", "caution", "calculator")
    )
    tables = [table for form in made.forms for table in form.step]
    steps = [
        *_own_steps(asked, made.maker.scope, writer),
        *_steps(tables, made.maker.scope, writer),
    ]
    exercise = Exercise(
        prompt=_blocks("prompt", prompt, made.scope, writer, notation.short),
        parts=tuple(made.parts),
        steps=tuple(steps),
        caution=writer.line("caution", caution, made.maker.scope).words,
        link=_link(calculator, made.scope),
        exam=tuple(at for at, each in enumerate(asked) if each.is_for_exam) or (0,),
    )
    _check_size(exercise, made.scope)
    return exercise


def _blocks(
    key: str, template: str, scope: Scope, writer: Writer, show: Show = notation.near
) -> tuple[Block, ...]:
    if not template or writer.is_literal:
        return (Written(template),) if template else ()
    with at_key(key):
        return tuple(templates.blocks(template, scope, show))


def _own_steps(asked: Sequence[Asked], answers: Scope, writer: Writer) -> Iterator[Step]:
    """A part's own hint and solution make a step. There its name stands for its own answer."""
    for number, each in enumerate(asked, start=1):
        if each.table.hint or each.table.solution:
            scope, name = each.scope, each.table.name
            if name and each.table.each:
                first = next(at for at, other in enumerate(asked) if other.table is each.table)
                scope = scope.inner({name: answers[name][number - 1 - first]})
            with at_key(f"part {number}"):
                yield Step(
                    each.part.step or method_title(number if len(asked) > 1 else None),
                    _blocks("hint", each.table.hint, scope, writer),
                    _blocks("solution", each.table.solution, scope, writer),
                )


def _steps(tables: Sequence[StepTable], scope: Scope, writer: Writer) -> list[Step]:
    steps: list[Step] = []
    for number, table in enumerate(tables, start=1):
        with at_key(f"step {number}"):
            for _, turn in turns(table.each, table.when, scope):
                *before, last = _offered_steps(table.source, turn)
                last = replace(
                    last,
                    title=writer.line("title", table.title, turn).words or last.title,
                    idea=(*last.idea, *_blocks("hint", table.hint, turn, writer)),
                    working=(
                        *_blocks("lead", table.lead, turn, writer),
                        *last.working,
                        *_blocks("solution", table.solution, turn, writer),
                    ),
                )
                steps += [*before, last]
                if len(steps) > _MOST_STEPS:
                    raise LimitError(f"a solution can have at most {_MOST_STEPS} steps")
    return steps


def _offered_steps(formula: str, scope: Scope) -> Sequence[Step]:
    """The steps that a function makes. The table's own keys add to the last of them."""
    with at_key("from"):
        made = value_of(formula, scope) if formula else Step("", (), ())
        steps = made if isinstance(made, list | tuple) else [made]
        if not (steps and all(isinstance(each, Step) for each in steps)):
            raise FormulaError("it must call a function that gives a step, or a list of steps")
    return steps


def _link(formula: str, scope: Scope) -> CalculatorLink | None:
    with at_key("calculator"):
        link = value_of(formula, scope) if formula else None
        if not isinstance(link, CalculatorLink | None):
            raise FormulaError("it must call a function that gives a link, or be None")
    return link


def _shown(exercise: Exercise) -> Iterator[Block]:
    yield from exercise.prompt
    yield from (block for step in exercise.steps for block in (*step.idea, *step.working))


def pictures_in(exercise: Exercise) -> list[Picture]:
    return [block for block in _shown(exercise) if isinstance(block, Picture)]


def _check_size(exercise: Exercise, scope: Scope) -> None:
    """A block at a time, since one table can be shown many times over."""
    size = 0
    if len(pictures_in(exercise)) > MOST_IMAGES:
        raise LimitError(f"an exercise can show at most {MOST_IMAGES} images")
    for piece in (*_shown(exercise), *exercise.parts):
        size += len(repr(piece))
        if size > _MOST_CHARACTERS:
            raise LimitError("the exercise comes out too long")
    scope.budget.spend(size // 10)
