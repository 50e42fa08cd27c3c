"""`gistmill ask` and `gistmill summarize`."""

from typing import TYPE_CHECKING, Any

import click

import gistmill
from gistmill.cli.options import (
    answer_options,
    expand_option,
    format_option,
    method_option,
    sources_argument,
)
from gistmill.cli.output import show, show_json, terminal_width, warn

if TYPE_CHECKING:
    from gistmill.answer import Answer

_FORMATS = ("text", "markdown", "html", "json")
_NO_ANSWER = 1


@click.command()
@click.argument("question")
@sources_argument
@answer_options
@method_option
@expand_option
@click.option("--always-answer", is_flag=True, help="Give the nearest sentences; never decline.")
@click.option("--explain", is_flag=True, help="Say why each sentence was chosen.")
@format_option(*_FORMATS)
def ask(question: str, sources: tuple[str, ...], form: str, **options: Any) -> None:
    """Answer a question with cited sentences.

    A SOURCE is a file (text, Markdown, PDF, DOCX, HTML), a folder, or - for standard input.
    Without --words or --sentences, the answer is as long as the question needs, up to 250 words.
    """
    _present(gistmill.ask(question, sources, **options), form)


@click.command()
@sources_argument
@answer_options
@method_option
@format_option(*_FORMATS)
def summarize(sources: tuple[str, ...], form: str, **options: Any) -> None:
    """Give a general summary, with cited sentences."""
    _present(gistmill.summarize(sources, **options), form)


def _present(answer: "Answer", form: str) -> None:
    from gistmill.render.html import render_html
    from gistmill.render.markdown import render_markdown
    from gistmill.render.sources import remarks
    from gistmill.render.text import render_text

    if form == "json":
        show_json(answer.to_dict())
    elif form == "text":
        show(render_text(answer, terminal_width()))
    else:
        show(render_html(answer) if form == "html" else render_markdown(answer))
    for remark in remarks(answer):
        warn(remark)
    if answer.status == "no_answer":
        raise click.exceptions.Exit(_NO_ANSWER)
