"""Markdown into HTML, with TeX between dollar signs and no raw HTML."""

from collections.abc import Callable
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markupsafe import Markup
from math_core import LatexError
from mdit_py_plugins.dollarmath import dollarmath_plugin

from prunecv.render import mathml

MAX_FORMULA = 500

_TABLE = '<div class="scroll" role="group" aria-label="Table" tabindex="0"><table class="words">'


def converted(convert: Callable[[str], str], tex: str) -> str:
    if len(tex) > MAX_FORMULA:
        raise LatexError(f"It is longer than {MAX_FORMULA} characters.")
    return convert(tex)


def _formula(convert: Callable[[str], str], tex: str) -> str:
    """A formula that cannot be typeset is shown as it was typed."""
    try:
        return converted(convert, tex)
    except LatexError:
        return f"<code>{escape(tex)}</code>"


def _code(text: str) -> str:
    return f'<pre class="code" tabindex="0"><code>{escape(text.rstrip())}</code></pre>'


_RULES = {
    "math_inline": lambda _, tokens, at, *__: _formula(mathml.inline, tokens[at].content),
    "math_block": lambda _, tokens, at, *__: (
        f'<div class="formula"><div>{_formula(mathml.displayed, tokens[at].content)}</div></div>'
    ),
    "fence": lambda _, tokens, at, *__: _code(tokens[at].content),
    "code_block": lambda _, tokens, at, *__: _code(tokens[at].content),
    "table_open": lambda *_: _TABLE,
    "table_close": lambda *_: "</table></div>",
}


def _typed_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Short rows are padded, so 1 kB could make 60,000 cells. That stays a paragraph."""
    if not table(state, start, end, True):
        return False
    stop = next((at for at in range(start, end) if state.isEmpty(at)), end)
    text = state.getLines(start, stop, 0, False)
    cells = text.partition("\n")[0].count("|") * (stop - start)
    return cells <= len(text) and table(state, start, end, silent)


def new_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "typographer": True})
    parser.block.ruler.at("table", _typed_table, {"alt": ["paragraph", "reference"]})
    parser.enable(["table", "smartquotes"])
    # Otherwise "$500 and $1,200" would be a formula.
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False)
    for name, rule in _RULES.items():
        parser.add_render_rule(name, rule)
    return parser


# A question sits under the page's own headings, and may load nothing from another host.
NOT_IN_QUESTIONS = ("heading", "lheading", "image")
QUESTIONS = new_parser().disable(NOT_IN_QUESTIONS)


def passage(markdown: str) -> Markup:
    return Markup(QUESTIONS.render(markdown))


def line(markdown: str) -> Markup:
    return Markup(QUESTIONS.renderInline(markdown))


def faults(markdown: str) -> list[str]:
    """A sentence for each formula that cannot be typeset."""
    found = []
    for block in QUESTIONS.parse(markdown):
        for token in (block, *(block.children or ())):
            try:
                if token.type.startswith("math_"):
                    converted(mathml.inline, token.content)
            except LatexError as error:
                reason = str(error).lstrip("0123456789: ")
                found.append(f"the formula {token.content.strip()[:40]} is shown as text. {reason}")
    return found
