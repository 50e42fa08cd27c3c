"""How well a sentence stands as a line of an answer, whatever it says."""

import re

from gistmill.document import Role, Sentence
from gistmill.text.layout import ends_a_sentence
from gistmill.text.leaning import points_back
from gistmill.text.words import count_words

_SIGNPOST = re.compile(
    r"(?:See|Figure|Fig\.|Table|Section|Appendix|Visit|Read|Learn|Find out)\b"
    r"|.{0,80}\b(?:the following|as follows|(?:listed|described|shown|discussed) (?:below|above))\b"
)


def flaws(sentence: Sentence) -> float:
    """0 for a whole statement; more for a question, a fragment or a pointer to elsewhere."""
    text = sentence.text
    if sentence.leans_on and sentence.leans_on.role is Role.LEAD_IN:
        return 0
    words = count_words(text)
    unfinished = not ends_a_sentence(text)
    return (
        2 * text.rstrip("\"”'’)").endswith(("?", "？"))
        + unfinished * (1.5 if words < 8 else 0.5)
        + 1.0 * (words < 4)
        + 0.5 * text.split()[0].isalpha() * text.split()[0].islower()
        + 0.5 * bool(_SIGNPOST.match(text))
        + 1.5 * (sentence.leans_on is None and points_back(text))
    )
