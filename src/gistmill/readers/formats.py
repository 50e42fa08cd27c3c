"""Choose a reader by a file's content. Readers are imported only when one is needed."""

import io
import re
import zipfile
from pathlib import PurePath

from gistmill.document import Document
from gistmill.errors import UnreadableError
from gistmill.readers.encoding import decode
from gistmill.readers.markdown.signs import looks_like_markdown

_CONVERT = "save it as PDF, DOCX, HTML or text"
_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": ("it is an old or password-protected Office file", _CONVERT),
    b"{\\rtf": ("it is an RTF file", _CONVERT),
    b"\x1f\x8b": ("it is a gzip archive", "unpack it first"),
    b"\x89PNG": ("it is an image", "run OCR on it first"),
    b"\xff\xd8\xff": ("it is an image", "run OCR on it first"),
    b"SQLite format 3\0": ("it is a database", ""),
}
_PDF = re.compile(rb"(?:\A|[\r\n\0]|\xef\xbb\xbf)\s*%PDF-\d\.\d\s*[\r\n%]|\A%PDF-")
_PROLOG = r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+"
_HTML_PAGE = re.compile(
    rf"{_PROLOG}<(?:!doctype\s+html|html|head|body|meta|title)[\s>]", re.I | re.S
)
_HTML_FRAGMENT = re.compile(
    rf"{_PROLOG}<(?:p|div|h[1-6]|article|section|main|nav|header|[uo]l|table|script|style)[\s>]",
    re.I | re.S,
)
_XML = re.compile(r"\s*<(?:\?xml|!DOCTYPE)\s")
_CHARSET = re.compile(rb"<(?:meta|\?xml)[^>]{0,200}?(?:charset|encoding)=[\"']?([\w-]+)", re.I)
_HEAD = 8192


def read_document(data: bytes, name: str = "") -> Document:
    """The document in a file. Its name only breaks the tie between plain text and markup."""
    if not data:
        raise UnreadableError("it is empty")
    document = _read_binary(data) or _read_text(data, PurePath(name).suffix.lower())
    if not document.text.strip():
        raise UnreadableError("it holds no text")
    return document


def _read_binary(data: bytes) -> Document | None:
    if data.startswith(b"PK\x03\x04"):
        return _read_zip(data)
    for signature, (cause, remedy) in _UNSUPPORTED.items():
        if data.startswith(signature):
            raise UnreadableError(cause, remedy)
    if _PDF.search(data[:1024]):
        from gistmill.readers.pdf.reader import read_pdf

        return read_pdf(data)
    return None


def _read_zip(data: bytes) -> Document:
    try:
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except zipfile.BadZipFile as error:
        raise UnreadableError("it is cut off or damaged", "get a fresh copy") from error
    if any(name.startswith("word/") for name in names):
        from gistmill.readers.docx.reader import read_docx

        return read_docx(data)
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise UnreadableError("it is an office or e-book format other than DOCX", _CONVERT)
    raise UnreadableError("it is a zip archive", "unpack it first")


def _read_text(data: bytes, suffix: str) -> Document:
    declared = _CHARSET.search(data[:_HEAD])
    text = decode(data, declared[1].decode() if declared else None)
    head = text[:_HEAD]
    if not _HTML_PAGE.match(head) and _XML.match(head):
        raise UnreadableError("it is XML of a kind that gistmill does not read", _CONVERT)
    if _is_html(text, suffix):
        from gistmill.readers.html.reader import read_html

        return read_html(text)
    if suffix in (".md", ".markdown") or looks_like_markdown(text):
        from gistmill.readers.markdown.reader import read_markdown

        return read_markdown(text)
    return Document(text)


def _is_html(text: str, suffix: str) -> bool:
    head = text[:_HEAD]
    if _HTML_PAGE.match(head) or (suffix in (".html", ".htm", ".xhtml") and "</" in text):
        return True
    # A Markdown file may open with a block of HTML.
    is_fragment = _HTML_FRAGMENT.match(head) and suffix not in (".md", ".markdown")
    return bool(is_fragment) and not looks_like_markdown(text)
