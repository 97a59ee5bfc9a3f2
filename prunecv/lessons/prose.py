"""A lesson's Markdown into HTML, with TeX between dollar signs and no raw HTML."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from prunecv.lessons.pieces import Prose
from prunecv.render import mathml
from prunecv.render.html import html
from prunecv.worked.blocks import Code, Formula

_TABLE = '<div class="scroll" role="group" aria-label="Table" tabindex="0"><table class="words">'
# A browser would otherwise break the line between a formula and the punctuation after it.
_PUNCTUATED = re.compile(r"<math>(?:(?!</math>).)*</math>[.,:;?]")
_RULES = {
    "math_inline": lambda _, tokens, at, *__: mathml.inline(tokens[at].content),
    "math_block": lambda _, tokens, at, *__: str(html([Formula(tokens[at].content)])),
    "fence": lambda _, tokens, at, *__: str(html([Code(tokens[at].content.rstrip())])),
    "table_open": lambda *_: _TABLE,
    "table_close": lambda *_: "</table></div>",
}


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "typographer": True})
    parser.enable(["table", "smartquotes"]).use(anchors_plugin)
    # Otherwise "$500 and $1,200" would be a formula.
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False)
    for name, rule in _RULES.items():
        parser.add_render_rule(name, rule)
    return parser


_PARSER = _parser()


def parse(markdown: str) -> list[Token]:
    return _PARSER.parse(markdown)


def render(tokens: Sequence[Token]) -> Prose:
    rendered = _PARSER.renderer.render(tokens, _PARSER.options, {})
    return Prose(_PUNCTUATED.sub(r'<span class="whole">\g<0></span>', rendered))
