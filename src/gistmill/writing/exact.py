"""Checks that need no judgement: a claim keeps its source's numbers, names and negation."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise

from gistmill.text.languages import ENGLISH, FUNCTION_WORDS
from gistmill.text.terms import stemmer

_TOKEN = re.compile(r"(?:[<>≤≥]=? ?|(?<![\w)%])[-−])?\d+(?:[.,]\d+)*(?![^\W_])|[^\W_]+|[,;:()%]")
_CITATION_MARK = re.compile(r"\[\d[\d,\s–-]*\]")
_CONTRACTED_NOT = re.compile(r"n['’]t\b|(?<=\bcan)not\b")
_NUMBER = re.compile(r"[-−<>≤≥= ]*\d[\d.,]*")
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_NUMBER_WORDS = (
    {word: str(value) for value, word in enumerate(_COUNTS)}
    | {word: str(10 * value) for value, word in enumerate(_TENS, 2)}
    | {word: word for word in ("hundred", "thousand", "million", "billion", "trillion")}
)
_UNITS = frozenset(
    """% percent mg g kg mcg μg ng ml l dl mmol mm cm m km second minute hour day week month
    year decade""".split()
)
_NEGATIONS = frozenset("not no never none nor neither without nothing nobody".split())
# These can stand for a negation, and a claim may trade one kind for the other.
_NEGATIVE = re.compile(
    r"(?:un(?!der|i[oqtv]|til|like$)|non|in(?:ab|act|adeq|cap|comp|concl|cur|depend|eff|signif|suff)"
    r"|im(?:poss|prob)|irre|lack|fail|absen|free$|rare|hardly|seldom|little|few|poorly|negative)"
    r"|.+less$"
)
_ENDS_A_CLAUSE = frozenset([*",;:()", "but", "while", "whereas", "although", "because", "which"])
_NO_NEGATION = frozenset({"only", "just", "surprisingly"})  # after "not"
_NO_ORDER = frozenset({"and", "or", "with", ",", "("})
_SHARED_LETTERS = 6


def find_fault(claim: str, source: str, context: str, is_rare: Callable[[str], bool]) -> str | None:
    """The first mismatch, in words. A name may also come from `context`, such as a heading."""
    said, known = _tokens(claim), _tokens(source)
    faults = (
        *_new_numbers(said, known),
        *_new_names(said, [*known, *_tokens(context)], is_rare),
        *_substitutions(said, known),
        *_swaps(said, known),
        *_changed_negation(said, known),
    )
    return next(iter(faults), None)


def _tokens(text: str) -> list[str]:
    text = _CITATION_MARK.sub("", unicodedata.normalize("NFKC", text))
    return _TOKEN.findall(_CONTRACTED_NOT.sub(" not", text))


def _value(token: str) -> str | None:
    """One spelling for "1,000" and "1000", and for "two", "2" and "2.0"."""
    if not _NUMBER.fullmatch(token):
        return _NUMBER_WORDS.get(token.lower())
    plain = re.sub(r",(?=\d{3}\b)| ", "", token).replace("−", "-")
    return re.sub(r"\.0+$", "", plain)


def _quantities(tokens: list[str]) -> Iterator[tuple[str, str, str | None]]:
    """Each number as written, its value, and the unit that follows it."""
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        if value := _value(token):
            unit = following.lower().removesuffix("s").replace("percent", "%")
            yield token, value, unit if unit in _UNITS else None


def _new_numbers(said: list[str], known: list[str]) -> Iterator[str]:
    units: dict[str, set[str | None]] = {}
    for _, value, unit in _quantities(known):
        for spelling in (value, value.lstrip("<>≤≥=")):  # "<5" may have become "under 5"
            units.setdefault(spelling, set()).add(unit)
    for token, value, unit in _quantities(said):
        if value not in units and (token.lower() != "one" or unit):  # also a pronoun
            yield f'its source does not have the number "{token}"'
        elif unit and units[value].isdisjoint({unit, None}):
            yield f'its source has "{token}" in another unit'


def _is_name(token: str, place: int) -> bool:
    has_capital = any(map(str.isupper, token[1:] if place == 0 else token))
    return not _value(token) and token != "I" and (has_capital or any(map(str.isdigit, token)))


def _new_names(said: list[str], known: list[str], is_rare: Callable[[str], bool]) -> Iterator[str]:
    """Drugs and diseases have no capitals, so a rare word counts as a name too."""
    stems = set(map(_stem, known))
    openings = {token.lower()[:_SHARED_LETTERS] for token in known}
    for place, token in enumerate(said):
        if _stem(token) in stems or _value(token):
            continue
        is_new_term = token.lower()[:_SHARED_LETTERS] not in openings and is_rare(token)
        if _is_name(token, place) or is_new_term:
            yield f'its source does not say "{token}"'


def _substitutions(said: list[str], known: list[str]) -> Iterator[str]:
    """A number or a name of the source, put where the source has another."""
    theirs, ours = ([_value(token) or _stem(token) for token in side] for side in (known, said))
    edits = SequenceMatcher(None, theirs, ours, autojunk=False).get_opcodes()
    for kind, start, end, first, last in edits:
        if kind != "replace" or max(end - start, last - first) > 1:
            continue
        old, new = known[start], said[first]
        # The first word's capital says nothing, unless it is a name elsewhere too.
        are_names = all(_is_name(t, 0) or (t in known[1:] and _is_name(t, 1)) for t in (old, new))
        if are_names or (_value(old) and _value(new)):
            yield f'it has "{new}" where its source has "{old}"'


def _swaps(said: list[str], known: list[str]) -> Iterator[str]:
    """Two numbers or names that have changed places, as in "from 85 to 90"."""
    theirs = set(_linked_pairs(known))
    for first, link, second in _linked_pairs(said):
        if (second, link, first) in theirs and (first, link, second) not in theirs:
            yield f'it has "{first}" and "{second}" the other way round from its source'


def _linked_pairs(tokens: list[str]) -> Iterator[tuple[str, str, str]]:
    places = [at for at, token in enumerate(tokens) if _value(token) or _is_name(token, 1)]
    for first, second in pairwise(places):
        if _NO_ORDER.isdisjoint(link := tokens[first + 1 : second]) and link:
            yield tokens[first], " ".join(link), tokens[second]


def _changed_negation(said: list[str], known: list[str]) -> Iterator[str]:
    for fault, one, other in (("adds", said, known), ("drops", known, said)):
        theirs = list(_negated(other))
        denied = {stem for scope in theirs for stem in scope}
        if _negative_words(other) > _negative_words(one):
            continue
        ours = list(_negated(one))
        stems = set(map(_stem, other))
        for scope in ours:
            is_matched = not denied.isdisjoint(scope) and _counts_agree(scope, ours, theirs)
            # A claim may leave a negated clause out, or reword it past recognition.
            is_about_it = one is said or not stems.isdisjoint(scope[:2])
            if is_about_it and not is_matched and (len(ours) > len(theirs) or scope[0] in stems):
                yield f"it {fault} a negation"


def _negative_words(tokens: list[str]) -> int:
    return sum(bool(_NEGATIVE.match(token.lower())) for token in tokens)


def _counts_agree(scope: list[str], ours: list[list[str]], theirs: list[list[str]]) -> bool:
    """Two negations of one thing are not matched by one."""
    touching = [sum(not set(scope).isdisjoint(s) for s in side) for side in (ours, theirs)]
    return touching[0] <= touching[1] or len(ours) <= len(theirs)


def _negated(tokens: list[str]) -> Iterator[list[str]]:
    """For each negation, the stems of what it denies: the rest of its clause, or what precedes."""
    words = [token if token == "NO" else token.lower() for token in tokens]  # nitric oxide
    for place, word in enumerate(words):
        rest = words[place + 1 :]
        if word not in _NEGATIONS - {"nor"} or _NO_NEGATION.intersection(rest[:1]):
            continue
        end = next((at for at, later in enumerate(rest) if later in _ENDS_A_CLAUSE), len(rest))
        if scope := _content(rest[:end]) or _content(words[:place])[-2:]:
            yield scope


def _content(words: list[str]) -> list[str]:
    return [_stem(w) for w in words if w.isalnum() and w not in FUNCTION_WORDS[ENGLISH]]


def _stem(token: str) -> str:
    """An acronym's plural, which the stemmer leaves, is the acronym."""
    word = token[:-1] if token.endswith("s") and token[:-1].isupper() else token
    return stemmer(ENGLISH)(word.lower())
