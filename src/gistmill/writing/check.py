"""Decide whether the sources support a written sentence."""

from collections.abc import Sequence
from typing import NamedTuple

from gistmill.document import Sentence
from gistmill.models.catalog import DEFAULT_ENTAILER
from gistmill.models.entailment import load_entailer
from gistmill.text.terms import tokens
from gistmill.writing.alignment import Aligner
from gistmill.writing.exact import find_fault

_SUPPORTED = 0.5
_RELATED = 0.3


class Verdict(NamedTuple):
    """`spans` support the sentence. With a `fault` they hold its nearest source, if it has one."""

    support: float
    spans: Sequence[Sentence]
    fault: str | None = None


class Checker:
    def __init__(self, evidence: Sequence[Sentence]) -> None:
        self._aligner = Aligner(evidence)
        self._entailer = load_entailer(DEFAULT_ENTAILER)

    def check(self, text: str) -> Verdict:
        readings, likeness = self._aligner.align(text)
        if likeness < _RELATED and tokens(text) != tokens(readings[0][0].text):
            return Verdict(0.0, (), "no source sentence is like it")
        verdicts = []
        for spans in readings:
            verdicts.append(self._read(text, spans))
            if not verdicts[-1].fault:
                return verdicts[-1]
        best = max(verdicts, key=lambda verdict: verdict.support)
        return best._replace(spans=readings[0])

    def _read(self, text: str, spans: Sequence[Sentence]) -> Verdict:
        ordered = sorted(spans, key=lambda span: span.place)
        source = " ".join(span.text for span in ordered)
        context = " ".join(f"{s.document.title or ''} {s.section or ''}" for s in spans)
        if fault := find_fault(text, source, context, self._entailer.is_rare):
            return Verdict(0.0, spans, fault)
        if text.rstrip(".") == source.rstrip("."):
            return Verdict(1.0, spans)
        (support,) = self._entailer.chances([(source, text)])
        fault = None if support >= _SUPPORTED else "it does not follow from its source"
        return Verdict(round(support, 4), spans, fault)
