"""A sentence as the exact checks see it, with one spelling for each number and unit."""

import re
import unicodedata
from collections.abc import Iterable

from gistmill.text.languages import ENGLISH, FUNCTION_WORDS
from gistmill.text.terms import stemmer

Words = list[str]

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = {w: n for n, w in enumerate(_SMALL)} | {w: 10 * n for n, w in enumerate(_TENS, 2)}
_SCALE = "(?: (?:hundred|thousand|million|billion|trillion))*"
_UNIT_NAMES = {
    name: names.split()[0]
    for names in """% percent,mg milligram,g gram,kg kilogram,mcg microgram μg,ng,ml millilitre
        milliliter,l litre liter,dl,mmol,mm millimetre millimeter,cm centimetre centimeter,m metre
        meter,km kilometre kilometer,second,minute min,hour h hourly,day daily,week weekly,month
        monthly,year yearly annually,decade""".split(",")
    for name in names.split()
}
_REWRITES = (
    (r"\[\d[\d,\s–-]*\]", ""),  # citation marks
    (r"n['’]t\b|(?<=\bcan)not\b", " not"),
    (r"\b([A-Z])\.([A-Z])\.(?:([A-Z])\.)?", r"\1\2\3"),
    (r"(?i)\btwice\b", "2 times"),
    (r"(?<=\d)(?=(?:[mk]?g|mcg|ml|mmol|[ck]m|mm)\b)", " "),
)
_SPELLED = re.compile(rf"\b({'|'.join(_TENS)})[- ]({'|'.join(_SMALL[1:10])})\b|\b\w+", re.I)
_NUMBER = rf"(?:[<>≤≥]=? ?|(?<![\w)%])[-−])?\d+(?:[.,]\d+)*{_SCALE}"
_TOKEN = re.compile(rf"{_NUMBER}(?![^\W_])|[^\W_]+|[,;:()%]")


def words_of(text: str) -> Words:
    """Numbers are in digits, but for "one", which is also a pronoun."""
    text = unicodedata.normalize("NFKC", text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return _TOKEN.findall(_SPELLED.sub(_in_digits, text))


def value_of(word: str) -> str | None:
    """The same for "1,000" and "1000", and for "2" and "2.0"."""
    if not re.fullmatch(_NUMBER, word):
        return "1" if word.lower() == "one" else None
    plain = re.sub(r",(?=\d{3}\b)| (?=\d)", "", word).replace("−", "-")
    return re.sub(r"\.0+\b", "", plain)


def unit_of(word: str) -> str | None:
    return _UNIT_NAMES.get(word.lower()) or _UNIT_NAMES.get(word.lower().removesuffix("s"))


def is_name(word: str, *, opens: bool = False) -> bool:
    """The capital of a word that opens its sentence says nothing."""
    has_capital = any(map(str.isupper, word[1:] if opens else word))
    return not value_of(word) and word != "I" and (has_capital or any(map(str.isdigit, word)))


def stem(word: str) -> str:
    """An acronym's plural, which the stemmer leaves, is the acronym."""
    word = word[:-1] if word.endswith("s") and word[:-1].isupper() else word
    return value_of(word) or unit_of(word) or stemmer(ENGLISH)(word.lower())


def content(words: Iterable[str]) -> Words:
    return [stem(w) for w in words if w[-1].isalnum() and w.lower() not in FUNCTION_WORDS[ENGLISH]]


def _in_digits(match: re.Match[str]) -> str:
    parts = [part.lower() for part in (match.groups() if match[1] else [match[0]])]
    is_a_number = parts != ["one"] and parts[0] in _VALUES
    return str(sum(map(_VALUES.__getitem__, parts))) if is_a_number else match[0]
