"""Small DOCX files, written as WordprocessingML."""

import io
import zipfile
from xml.sax.saxutils import escape

TRANSITIONAL = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
)
STRICT = (
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
    "http://purl.oclc.org/ooxml/officeDocument/relationships",
)
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
MAIN_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"


def simple_docx(paragraphs: list[str]) -> bytes:
    return docx("".join(paragraph(run(text)) for text in paragraphs))


def run(text: str, properties: str = "") -> str:
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*content: str, style: str = "", properties: str = "") -> str:
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{named}{properties}</w:pPr>{''.join(content)}</w:p>"


def table(*rows: list[str]) -> str:
    """Each cell is given as its XML."""
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def docx(
    body: str,
    *,
    pages: int | None = None,
    main: str = "word/document.xml",
    dialect: tuple[str, str] = TRANSITIONAL,
    prolog: str = "",
    **parts: str,
) -> bytes:
    """A package around `body`. Other keywords, such as `styles`, give the content of a part."""
    words, relations = dialect
    namespaces = (
        f'xmlns:w="{words}" xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
        'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    )
    folder, name = main.split("/")
    related = {"officeDocument": main, "extended-properties": "docProps/app.xml"}
    files = {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types">'
        f'<Override PartName="/{main}" ContentType="{MAIN_TYPE}"/></Types>',
        "_rels/.rels": _relationships(relations, related),
        "docProps/app.xml": f"<Properties><Pages>{pages or 1}</Pages></Properties>",
        main: f"{prolog}<w:document {namespaces}><w:body>{body}</w:body></w:document>",
        f"{folder}/_rels/{name}.rels": _relationships(relations, {k: f"{k}.xml" for k in parts}),
    }
    for kind, content in parts.items():
        files[f"{folder}/{kind}.xml"] = f"<w:{kind} {namespaces}>{content}</w:{kind}>"
    return zipped(files)


def zipped(files: dict[str, str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _relationships(namespace: str, targets: dict[str, str]) -> str:
    entries = "".join(
        f'<Relationship Id="{kind}" Type="{namespace}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{PACKAGE}/relationships">{entries}</Relationships>'
