"""Read Markdown as text without markup, in which line N is line N of the file."""

import re
from collections.abc import Iterator

from markdown_it.token import Token

from gistmill.document import Document, Role, one_line
from gistmill.readers.builder import DocumentBuilder
from gistmill.readers.markdown.inline import closed_tags, plain_paragraphs
from gistmill.readers.markdown.parser import make_parser
from gistmill.readers.paragraphs import Paragraph, is_prose_not_code

_FRONT_MATTER = re.compile(
    r"(?:---|\+\+\+) *\n(?P<fields>(?:#.*\n)*[\w-]+ *[:=](?s:.*?))\n(?:---|\+\+\+|\.\.\.) *$", re.M
)
_TITLE_FIELD = re.compile(r"^title *[:=](.*(?:\n +.*)*)", re.M | re.I)
_UNSEEN_HTML = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1\s*>|\Z)", re.S | re.I)
# A task's box, the label of an alert or admonition, and a heading's anchor.
_EXTENSION_MARK = re.compile(r"\A(?:\[[ xX]\] |\[![A-Za-z]+\]|!!! \w+)|\{#[\w-]+\}\Z")


def read_markdown(text: str) -> Document:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    page = _Page()
    title = None
    if front_matter := _FRONT_MATTER.match(text):
        page.place(1, Paragraph(front_matter["fields"], Role.ASIDE))
        title = _declared_title(front_matter["fields"])
        text = _line_ends_of(front_matter) + text[front_matter.end() :]
    for line, paragraph, is_title in _Reader(text).paragraphs():
        page.place(line, paragraph)
        if is_title and not title:
            title = one_line(paragraph.text)
    return page.build(title or None, last_line=text.count("\n"))


def _declared_title(fields: str) -> str | None:
    field = _TITLE_FIELD.search(fields)
    return one_line(field[1]).lstrip(">|- ").strip("\"'") if field else None


def _line_ends_of(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


class _Reader:
    def __init__(self, source: str) -> None:
        self._source = source
        self._parser = make_parser(source)
        self._closed_tags = closed_tags(source)
        self._links: dict[str, object] = {}  # the parser gathers link definitions here

    def paragraphs(self) -> Iterator[tuple[int, Paragraph, bool]]:
        """Each paragraph with the line that it starts on, and whether it is a top heading."""
        tokens = self._parser.parse(self._source, self._links)
        parents: list[str] = []
        line = 0
        for token in tokens:
            line = token.map[0] if token.map else line
            if token.nesting > 0:
                parents.append(token.tag)
            elif token.nesting < 0:
                parents.pop()
            else:
                is_h1 = parents[-1:] == ["h1"] or (
                    token.type == "html_block" and "<h1" in token.content
                )
                for paragraph in self._read(token, _role_under(parents)):
                    yield line, paragraph, is_h1 and paragraph.role is Role.HEADING
                    line += paragraph.text.count("\n")

    def _read(self, token: Token, role: Role) -> Iterator[Paragraph]:
        content = token.content
        if token.type == "fence":
            yield Paragraph(f"\n{content}", Role.ASIDE)  # the code starts below its fence
        elif token.type == "html_block":
            yield from self._read_inline(_UNSEEN_HTML.sub(_line_ends_of, content), role)
        elif token.type == "code_block" and is_prose_not_code(content):
            yield from self._read_inline(content, role)
        elif token.type == "code_block" or (content.startswith("$$") and content.endswith("$$")):
            yield Paragraph(content, Role.ASIDE)
        elif _EXTENSION_MARK.search(content):
            yield from self._read_inline(_EXTENSION_MARK.sub("", content), role)
        else:
            yield from plain_paragraphs(token.children or (), role, self._closed_tags)

    def _read_inline(self, source: str, role: Role) -> Iterator[Paragraph]:
        [inline] = self._parser.parseInline(source, self._links)
        return plain_paragraphs(inline.children or (), role, self._closed_tags)


def _role_under(parents: list[str]) -> Role:
    if "table" in parents:
        return Role.ASIDE
    if parents and parents[-1].startswith("h"):
        return Role.HEADING
    return Role.ITEM if "li" in parents else Role.PROSE


class _Page:
    """Writes each paragraph on the line that it came from, counting from 0."""

    def __init__(self) -> None:
        self._builder = DocumentBuilder()
        self._line = 0
        self._last_role: Role | None = None

    def place(self, line: int, paragraph: Paragraph) -> None:
        text = paragraph.text.strip()
        if not text:
            return
        line += paragraph.text.count("\n", 0, paragraph.text.index(text[0]))
        if line > self._line:
            self._builder.write("\n" * (line - self._line))
        elif self._last_role:
            self._builder.write(" | " if self._last_role is paragraph.role is Role.ASIDE else " ")
        self._builder.add(text, paragraph.role, gap="")
        self._line = max(line, self._line) + text.count("\n")
        self._last_role = paragraph.role

    def build(self, title: str | None, last_line: int) -> Document:
        self._builder.write("\n" * (last_line - self._line))
        return self._builder.build(title)
