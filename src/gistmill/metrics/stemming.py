"""Stem as ROUGE-1.5.5 does: WordNet's irregular forms, or else its own variant of Porter (1980).

Snowball's `porter` differs on too many words to stand in.
"""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files

_STEP_2 = {
    "ational": "ate", "tional": "tion", "enci": "ence", "anci": "ance", "izer": "ize",
    "bli": "ble", "alli": "al", "entli": "ent", "eli": "e", "ousli": "ous", "ization": "ize",
    "ation": "ate", "ator": "ate", "alism": "al", "iveness": "ive", "fulness": "ful",
    "ousness": "ous", "aliti": "al", "iviti": "ive", "biliti": "ble", "logi": "log",
}  # fmt: skip
_STEP_3 = {
    "icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ful": "", "ness": "",
}  # fmt: skip
_STEP_4 = dict.fromkeys(
    "al ance ence er ic able ible ant ement ou ism ate iti ous ive ize".split(), ""
)
_SHAPES = {c: "v" if chr(c) in "aeiou" else "y" if chr(c) == "y" else "c" for c in range(128)}
# Most words end in none of these, and need none of steps 2 to 4.
_DERIVATIONS = (*_STEP_2, *_STEP_3, *_STEP_4, "ent", "ion")


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    """The stem of a lower-case word. One of three letters or fewer is its own."""
    if len(word) <= 3:
        return word
    return _irregular_forms().get(word) or _tidy(_strip_derivation(_strip_inflection(word)))


@cache
def _irregular_forms() -> dict[str, str]:
    table = files("gistmill.metrics").joinpath("wordnet/irregular-forms.txt").read_text("ascii")
    words = table.split()
    return dict(zip(words[::2], words[1::2], strict=True))


def _strip_inflection(word: str) -> str:
    """Step 1."""
    if word.endswith(("sses", "ies")):
        word = word[:-2]
    elif word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if word.endswith("eed"):
        word = _replace(word, {"eed": "ee"}, least_measure=1)
    elif (suffix := _longest_suffix(word, ("ed", "ing"))) and "v" in _shape(word[: -len(suffix)]):
        word = _mend(word[: -len(suffix)])
    return f"{word[:-1]}i" if word.endswith("y") and "v" in _shape(word[:-1]) else word


def _mend(root: str) -> str:
    """What is left of "conflated", "hopping" and "filing"."""
    if root.endswith(("at", "bl", "iz")):
        return f"{root}e"
    if root[-1] == root[-2:-1] and root[-1] not in "aeiouylsz":
        return root[:-1]
    return f"{root}e" if _is_one_short_syllable(root) else root


def _strip_derivation(word: str) -> str:
    """Steps 2 to 4. Porter's step 4 strips one suffix, and this one up to three."""
    if not word.endswith(_DERIVATIONS):
        return word
    word = _replace(word, _STEP_2, least_measure=1)
    word = _replace(word, _STEP_3, least_measure=1)
    word = _replace(word, _STEP_4, least_measure=2)
    word = _replace(word, {"ment": ""}, least_measure=2)
    last = {"ion": ""} if word.endswith(("sion", "tion")) else {"ent": ""}
    return _replace(word, last, least_measure=2)


def _tidy(word: str) -> str:
    """Step 5."""
    if word.endswith("e") and not _is_one_short_syllable(word[:-1]):
        word = _replace(word, {"e": ""}, least_measure=1)
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _replace(word: str, rules: Mapping[str, str], least_measure: int) -> str:
    suffixes = tuple(rules)
    if not word.endswith(suffixes):
        return word
    suffix = _longest_suffix(word, suffixes)
    root = word.removesuffix(suffix)
    return root + rules[suffix] if _measure(root) >= least_measure else word


def _longest_suffix(word: str, suffixes: Iterable[str]) -> str:
    return max(filter(word.endswith, suffixes), key=len, default="")


def _measure(root: str) -> int:
    return _shape(root).count("vc")


def _is_one_short_syllable(root: str) -> bool:
    shape = _shape(root)
    return shape.lstrip("c") == "vc" and shape[0] == "c" and root[-1] not in "wxy"


def _shape(root: str) -> str:
    """Consonants and vowels. A "y" is a vowel after a consonant."""
    shape = root.translate(_SHAPES)
    while "y" in shape:
        before, _, after = shape.partition("y")
        shape = before + ("v" if before.endswith("c") else "c") + after
    return shape
