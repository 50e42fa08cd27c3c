"""Turn the bytes of a text file into text, whatever program saved it."""

import codecs
import re
import unicodedata

from gistmill.errors import UnreadableError
from gistmill.readers.code_pages import guess_code_page

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
# As in browsers, these labels stand for the wider encodings that programs really write.
_WIDER = {"shift_jis": "cp932", "gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949"}
# Labels that are written by default, and so say nothing about bytes that are not UTF-8.
_EMPTY_LABELS = ("ascii", "iso8859-1")

_SAMPLE_SIZE = 65_536
_PADDING = "\0\x1a"
# Backspace, bell, escape and the white space controls all occur in logs and manual pages.
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_ESCAPED_BYTE = re.compile(r"[\udc80-\udcff]")
# In Windows-1252 a word's last accent and the punctuation after it can form a valid sequence,
# as in CAFÉ’S, „Fuß“ and « été ».
_UTF8_BY_ACCIDENT = re.compile(
    rb"(?:[A-Z][\xc7-\xcd\xd1-\xdc]|[A-Za-z](?:\xdf|[\xe8\xe9][\x85\xa0]))"
    rb"[\x85\x92-\x94\x96\x97\x99\xa0\xab\xae\xbb]"
)


def decode(data: bytes, declared: str | None = None) -> str:
    """The text in `data`, in NFC and with `\\n` for every line end.

    `declared` is the charset that the file claims. It yields to what the bytes themselves show.
    """
    if encoding := _marked_encoding(data) or _unmarked_utf16(data):
        text = _decode_whole_characters(data, encoding, "replace")
    else:
        data = data.rstrip(_PADDING.encode())
        _refuse_binary(data[:_SAMPLE_SIZE].decode("latin-1"))
        utf8 = None if _is_iso_2022(data, declared) else _as_utf8(data)
        text = utf8 or _as_declared(data, declared) or _as_guessed(data)
    text = text.lstrip("\ufeff").rstrip(_PADDING)
    _refuse_binary(text[:_SAMPLE_SIZE])
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def _marked_encoding(data: bytes) -> str | None:
    return next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), None)


def _unmarked_utf16(data: bytes) -> str | None:
    """Spaces and other ASCII characters leave zero bytes, nearly all on one side of the pairs."""
    sample = data[:_SAMPLE_SIZE].rstrip(b"\0")
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) <= max(4 * min(even, odd), len(sample) // 40):
        return None
    encoding = "utf-16-be" if even > odd else "utf-16-le"
    text = _decode_whole_characters(sample, encoding, "replace")
    # ASCII with a stray zero byte would read as ideographs with no ASCII among them.
    is_text = "\ufffd" not in text and re.search(r"[ \n]|[!-~]{2}", text)
    return encoding if is_text else None


def _is_iso_2022(data: bytes, declared: str | None) -> bool:
    """These encodings use seven bits only, and so would pass for UTF-8."""
    return "2022" in (declared or "") and data.isascii()


def _as_utf8(data: bytes) -> str | None:
    """Read UTF-8 in which a few bytes may have been pasted from Windows-1252."""
    if data.isascii():
        return data.decode()
    text = _decode_whole_characters(data, "utf-8", "surrogateescape")
    strays = len(_ESCAPED_BYTE.findall(text))
    sound = len(text) - len(text.encode("ascii", "ignore")) - strays
    if 0 < sound <= len(_UTF8_BY_ACCIDENT.findall(data)):
        return None
    if not sound:
        # "caf\xe9" ends like a cut character, but two bytes of one are no accident.
        return text if not strays and len(data) - len(text) > 1 else None
    # East Asian encodings form valid sequences by chance, but fewer than they break.
    if sound < strays:
        return None
    return _ESCAPED_BYTE.sub(_as_windows_1252, text)


def _as_windows_1252(stray: re.Match[str]) -> str:
    return stray[0].encode(errors="surrogateescape").decode("cp1252", "replace")


def _as_declared(data: bytes, declared: str | None) -> str | None:
    if not declared:
        return None
    try:
        name = codecs.lookup(declared).name
        if name in _EMPTY_LABELS or name.startswith("utf"):
            return None
        return data.decode(_WIDER.get(name, name))
    except (LookupError, ValueError):
        return None


def _as_guessed(data: bytes) -> str:
    return _decode_whole_characters(data, guess_code_page(data), "replace")


def _decode_whole_characters(data: bytes, encoding: str, errors: str) -> str:
    """Decode all but a last character that was cut short."""
    return codecs.getincrementaldecoder(encoding)(errors).decode(data, final=False)


def _refuse_binary(sample: str) -> None:
    # Compressed data is a tenth control characters, and other binary formats are more.
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 40:
        raise UnreadableError("it holds binary data, not text", "export it as text, PDF or DOCX")
