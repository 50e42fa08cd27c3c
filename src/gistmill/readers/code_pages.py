"""Guess the encoding of text that is not Unicode.

Statistical detectors misread Latin text in which few characters are not ASCII, which is most
of it. So the Latin code pages are told apart here by spelling, and a detector does the rest.
"""

import re
from collections import Counter

_LATIN = ("cp1252", "mac_roman", "cp1250", "iso8859_2", "cp1254")  # the likeliest first
_OTHER_SCRIPTS = (
    "cp932 euc_jp gb18030 big5 cp950 cp949 cp1251 koi8_r cp866 cp1253 cp1255 cp1256 cp874".split()
)
_ALPHABETS = (
    "àâæçéèêëîïôœùûü",  # French
    "áéíñóúüàèìòùïç",  # Spanish, Catalan, Italian
    "áàâãçéêíóôõú",  # Portuguese
    "äöüßéèëïó",  # German, Dutch
    "åäöæøéüó",  # Scandinavian, Finnish
    "äöõüšž",  # Estonian
    "áðéíóúýþæöø",  # Icelandic, Faroese
    "ąćęłńóśźż",  # Polish
    "áčďéěíňóřšťúůýž",  # Czech
    "áäčďéíĺľňóôŕšťúýž",  # Slovak
    "áéíóöőúüű",  # Hungarian
    "čćđšž",  # Croatian, Slovene
    "ăâîşţ",  # Romanian
    "çğıİöşüâî",  # Turkish
)
_MISSPELLING = re.compile(
    r"""
      \ufffd | [\x80-\x9f]                                # no character at all
    | (?<=[a-z]) [À-ÖØ-ÞŠŽŸŒ]                             # a capital after a small letter
    | (?<![^\W\d]) [À-ÖØ-ÞŠŽŸŒ] (?=[A-Z][a-z])            # or before a capitalised word
    | (?<=[^\W\d]) [^\w\x00-\x7f’‘´–—…·“”\xa0\xad] (?=[^\W\d])  # a symbol inside a word
    | [¹³¼¾ºªˆˇƒ] (?=[a-z])                               # or a raised sign at its head
    | (?<=[a-z]) [ˆˇ‡] | (?<=[ ]) [ˆÐÑ] (?=[ ])           # Mac Roman's à, á and dashes
    """,
    re.VERBOSE,
)
_NON_ASCII_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*+[ -~]?")
_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")
_SAMPLE_WORDS = 2_000


def guess_code_page(data: bytes) -> str:
    """The name of the codec that makes the most sense of `data`."""
    sample = b" " + b" ".join(_NON_ASCII_WORD.findall(data)[:_SAMPLE_WORDS])
    if _is_another_script(sample) and (encoding := _detect(data)):
        return encoding
    return min(_LATIN, key=lambda encoding: _oddness(sample.decode(encoding, "replace"), encoding))


def _is_another_script(sample: bytes) -> bool:
    """Latin text has accents here and there. Other scripts have varied runs of high bytes."""
    runs = _HIGH_BYTES.findall(sample.replace(b"\xa0", b" "))
    in_long_runs = sum(len(run) for run in runs if len(set(run)) >= 3)
    return in_long_runs >= 8 and in_long_runs > 0.4 * sum(map(len, runs))


def _detect(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # Stretches of ASCII, such as markup or English terms, would only dilute the evidence.
    sample = re.sub(rb"(?<=[\x00-\x7f])[\x00-\x7f]{6,}+", b" ", data)
    # The second try allows for a file that is cut off within a character.
    for candidate in (sample, sample[:-1]):
        matches = from_bytes(candidate, cp_isolation=_OTHER_SCRIPTS, preemptive_behaviour=False)
        if best := matches.best():
            return best.encoding
    return None


def _oddness(text: str, encoding: str) -> float:
    """How much of a reading no writer would have typed."""
    letters = Counter(c.lower() if c != "İ" else c for c in text if c.isalpha() and c > "º")
    foreign = min(
        sum(count for letter, count in letters.items() if letter not in alphabet)
        for alphabet in _ALPHABETS
    )
    misspellings = len(_MISSPELLING.findall(text))
    if "á" in letters:  # so not Estonian, and Portuguese has only "õe": this is Hungarian's ő
        misspellings += len(re.findall("õ(?!e)", text))
    if encoding == "cp1252":
        return misspellings + foreign / 2
    # A rarer code page has to be clearly better, since Western text borrows names freely.
    return misspellings + foreign / 2 + 0.75 + letters.total() / 40
