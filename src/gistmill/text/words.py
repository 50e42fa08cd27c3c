"""Count words the way the `--words` ceiling does."""

import re

HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
KANA = "\u3040-\u30ff\uff66-\uff9f"
HANGUL = "\uac00-\ud7af"
THAI = "\u0e01-\u0e4e"

_UNSPACED_CHARACTER = re.compile(f"[{HAN}{KANA}]")
_SPACED_WORD = re.compile(f"[^\\W{HAN}{KANA}]+")


def count_words(text: str) -> int:
    """Words between white space. Two Chinese or Japanese characters count as one word."""
    chunks = text.split()
    if text.isascii() or not _UNSPACED_CHARACTER.search(text):
        return len(chunks)
    return sum(map(_words_in_chunk, chunks))


def _words_in_chunk(chunk: str) -> int:
    characters = len(_UNSPACED_CHARACTER.findall(chunk))
    return (characters + 1) // 2 + len(_SPACED_WORD.findall(chunk)) if characters else 1


def counted(number: int, noun: str) -> str:
    """ "1 file", "2 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
