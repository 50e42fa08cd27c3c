"""Read the paragraphs of a story, Word's term for the body, a footnote or a text box."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gistmill.document import Role, one_line
from gistmill.readers.docx.package import Element, attribute, child, name_of
from gistmill.readers.docx.styles import Format, Styles, is_on, role_of
from gistmill.readers.paragraphs import Cell, Paragraph
from gistmill.readers.superscripts import Run, join_runs

PAGE_BREAK = "\f"  # XML cannot hold this character, so it is free to mark a place in the text

_LEFT_OUT = frozenset("del moveFrom pPr rPr rt sdtPr".split())
_CHARACTERS = {"br": " ", "cr": " ", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_EQUATION_SIGNS = {"m:sup": "^", "m:den": "/", "m:rad": "√"}
_SYMBOL_FONT = dict(
    zip(
        "abgdehqklmnprstcwDSW\xa3\xb3\xb1\xb4\xb0\xae\xbb\xb9-<>=+",
        "αβγδεηθκλμνπρστχωΔΣΩ≤≥±×°→≈≠−<>=+",
        strict=True,
    )
)
_GENERATED_LIST = re.compile(r"\s*(?:TOC|INDEX|BIBLIOGRAPHY|ADDIN (?:EN\.REFLIST|ZOTERO_BIBL))\b")
_LONGEST_BOLD_HEADING = 12  # words


@dataclass
class _Field:
    """A field being read: first comes its code, and then the result that Word shows."""

    is_in_code: bool = True
    code: str = ""
    is_hidden: bool = False  # by lying within the code of another field
    is_list: bool = False


@dataclass
class _Draft:
    runs: list[Run] = field(default_factory=list)
    text_boxes: list[Element] = field(default_factory=list)
    is_all_bold: bool = True
    is_generated_list: bool = False


class Story:
    """The XML parser limits nesting to 256 levels, which bounds the recursion here."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._fields: list[_Field] = []
        self._draft = _Draft()
        self._rows = 0
        self.title = ""
        self.notes: list[tuple[str, str | None]] = []  # the kind and id of each note referred to

    def paragraphs(self, container: Element) -> Iterator[Paragraph]:
        yield from self._blocks(container, None)
        yield from self._finish({}, None)

    def _blocks(self, container: Element, cell: Cell | None) -> Iterator[Paragraph]:
        for element in _shown_children(container):
            match name_of(element):
                case "p":
                    yield from self._paragraph(element, cell)
                case "tr":
                    yield from self._row(element)
                case _:
                    yield from self._blocks(element, cell)

    def _row(self, row: Element) -> Iterator[Paragraph]:
        if child(row, "trPr", "del") is not None:
            return
        self._rows += 1
        number = self._rows
        cells = [each for each in row if name_of(each) in ("tc", "sdt", "customXml")]
        for column, content in enumerate(cells):
            # A row of one cell is a frame around text, and holds no data.
            cell = Cell(number, column) if len(cells) > 1 else None
            yield from self._blocks(content, cell)
            yield from self._finish({}, cell)

    def _paragraph(self, paragraph: Element, cell: Cell | None) -> Iterator[Paragraph]:
        formatting = self._styles.of_paragraph(paragraph)
        self._read_inline(paragraph, formatting)
        mark = child(paragraph, "pPr", "rPr")
        # With its mark deleted, a paragraph runs on into the next.
        if child(mark, "del") is None and child(mark, "moveFrom") is None:
            yield from self._finish(formatting, cell)

    def _finish(self, formatting: Format, cell: Cell | None) -> Iterator[Paragraph]:
        draft, self._draft = self._draft, _Draft()
        text = re.sub(r"[^\S\f]+", " ", join_runs(draft.runs)).strip(" ")
        role = Role.ASIDE if draft.is_generated_list else role_of(formatting)
        if role is Role.PROSE and not cell and draft.is_all_bold and _could_be_heading(text):
            role = Role.HEADING
        if formatting.get("name") == "title" and not self.title:
            self.title = one_line(text)
        if text:
            yield Paragraph(text, role, cell)
        for text_box in draft.text_boxes:
            yield from self._blocks(text_box, None)

    def _read_inline(self, parent: Element, formatting: Format) -> None:
        for element in _shown_children(parent):
            match name := name_of(element):
                case "r":
                    self._read_inline(element, self._styles.of_run(element, formatting))
                case "t" | "m:t":
                    self._write("".join(map(str, element.itertext())), formatting)
                case "sym":
                    self._write(_symbol(element), formatting)
                case "fldChar" | "instrText":
                    self._follow_field(element)
                case "lastRenderedPageBreak":
                    self._draft.runs.append(Run(PAGE_BREAK))
                case "footnoteReference" | "endnoteReference":
                    self.notes.append((name.removesuffix("Reference"), attribute(element, "id")))
                case "txbxContent":
                    self._draft.text_boxes.append(element)
                case _:
                    if name in _CHARACTERS:
                        self._write(_CHARACTERS[name], formatting)
                    elif name in _EQUATION_SIGNS and len(element):
                        self._write(_EQUATION_SIGNS[name], formatting)
                    self._read_inline(element, formatting)

    def _write(self, text: str, formatting: Format) -> None:
        within = self._fields[-1] if self._fields else _Field(is_in_code=False)
        is_withdrawn = is_on(formatting, "vanish") or is_on(formatting, "strike")
        if is_withdrawn or within.is_in_code or within.is_hidden:
            return
        self._draft.runs.append(Run(text, formatting.get("vertAlign") == "superscript"))
        if text.strip():
            self._draft.is_all_bold &= is_on(formatting, "b")
            self._draft.is_generated_list |= within.is_list

    def _follow_field(self, element: Element) -> None:
        step = attribute(element, "fldCharType")
        outer = self._fields[-1] if self._fields else _Field(is_in_code=False)
        if step == "begin":
            is_hidden = outer.is_in_code or outer.is_hidden
            self._fields.append(_Field(is_hidden=is_hidden, is_list=outer.is_list))
        elif step == "separate":
            outer.is_in_code = False
            outer.is_list |= bool(_GENERATED_LIST.match(outer.code))
        elif step == "end":
            del self._fields[-1:]
        else:
            outer.code = (outer.code + (element.text or ""))[:100]


def _shown_children(parent: Element) -> list[Element]:
    if name_of(parent) == "mc:AlternateContent":  # each child is the same content in another form
        return [each for each in parent if next(each.iter("{*}t"), None) is not None][:1]
    if name_of(parent) == "sdt" and child(parent, "sdtPr", "showingPlcHdr") is not None:
        return []  # an empty control, showing its prompt
    return [each for each in parent if name_of(each) not in _LEFT_OUT]


def _symbol(element: Element) -> str:
    """The Symbol font is how many documents write μ and ≤. Other symbol fonts hold ornaments."""
    code = attribute(element, "char") or ""
    if attribute(element, "font") != "Symbol" or not re.fullmatch(r"[0-9A-Fa-f]{4}", code):
        return " "
    return _SYMBOL_FONT.get(chr(int(code[2:], 16)), "\ufffd")


def _could_be_heading(text: str) -> bool:
    is_sentence = text.rstrip("\f\"'”’) ").endswith((".", "!", ",", ";", "。", "！"))
    return len(text.split()) <= _LONGEST_BOLD_HEADING and len(text) <= 100 and not is_sentence
