"""Tell what a question is about, apart from the way it is asked."""

import re

from gistmill.text.languages import ENGLISH, FUNCTION_WORDS, detect_language
from gistmill.text.terms import terms

_REQUESTS = frozenset(
    terms(
        """describe discuss explain list please tell summarize summarise say said think thought
        talk mention give know known"""
    )
)
_THE_WHOLE = frozenset(
    terms(
        """summary overview gist tl dr tldr abstract brief briefly short general overall whole
        entire main key central major important big point idea topic subject theme message takeaway
        highlight finding content cover contain plot happen going provide write quick us get
        document doc file text paper article report book story meeting transcript page pdf folder
        note source study"""
    )
)
_ABOUT_THE_WHOLE = re.compile(
    r"\b(?:about|summar\w+|overview|gist|tl;?dr|main|key|central|plot|takeaways?|highlights"
    r"|(?:this|these)(?: \w+)? (?:say|cover|contain|discuss)|in (?:this|these)|what is this)\b",
    re.IGNORECASE,
)
_IN_OTHER_LANGUAGES = re.compile(
    r"¿?(?:worum geht es(?: hier)?|de quoi s.agit-il|de qué (?:se )?trata(?: esto)?"
    r"|总结|概要|要約)\W*",
    re.IGNORECASE,
)
_CHINESE_ASKING = re.compile(
    "为什么|什么|什麼|怎么样?|怎样|如何|哪[些个里]?|多少|请问|[是的吗呢了有]"
)
_JAPANESE_ASKING = re.compile("について|教えて|ください|[でま]すか|どのよう[なに]|なぜ|とは|何")
_HIRAGANA = re.compile("[\u3040-\u309f]")


def question_terms(question: str, language: str) -> list[str]:
    """The distinct terms to search for."""
    asking = {"chinese": _CHINESE_ASKING, "japanese": _JAPANESE_ASKING}.get(language)
    found = list(dict.fromkeys(terms(asking.sub(" ", question) if asking else question, language)))
    if (asked_in := detect_language(question) or language) != language:
        # A text in two languages is indexed with the little words of one of them.
        little = terms(" ".join(FUNCTION_WORDS.get(asked_in, ())), language)
        names = terms(" ".join(filter(str.isupper, question.split())), language)
        found = [term for term in found if term not in little or term in names]
    # Hiragana mostly spells grammar, which says nothing of the subject.
    return [t for t in found if t not in _REQUESTS and not _HIRAGANA.search(t)] or found


def asks_about_the_whole(question: str) -> bool:
    """ "What is this about?", and other questions that name no subject."""
    if _IN_OTHER_LANGUAGES.fullmatch(question.strip()):
        return True
    subject = set(terms(question.lower(), ENGLISH)) - _REQUESTS - _THE_WHOLE
    return not subject and bool(_ABOUT_THE_WHOLE.search(question))
