"""Run a sequence-to-sequence model on CTranslate2."""

from collections.abc import Sequence
from typing import NamedTuple

import ctranslate2

from gistmill.models.runtime import loaded_once, opening, start, usable_threads
from gistmill.models.tokenizer import Tokenizer

_BLOCKED_NGRAM = 3
_BATCH_SIZE = 5


class Generated(NamedTuple):
    text: str
    is_whole: bool  # the model ended it, and not the limit on tokens


class Generator:
    def __init__(self, name: str) -> None:
        with opening(name, "generator") as (folder, settings):
            self.family: str = settings["family"]
            self.max_tokens: int = settings["max_tokens"]
            self._opening, self._end = list(map(str, settings["opening"])), str(settings["end"])
            self._tokenizer = Tokenizer(folder / "tokenizer.json")
            self._runtime = start(
                ctranslate2.Translator,
                folder,
                lambda runtime: runtime.translate_batch([[self._end]], max_decoding_length=1),
                intra_threads=usable_threads(),
            )

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text).ids)

    def generate(
        self, sources: Sequence[str], *, beams: int, most: int, least: int = 1
    ) -> list[Generated]:
        """By beam search that repeats no trigram. `most` and `least` count tokens."""
        inputs = [self._tokenizer.encode(source).ids for source in sources]
        if self.family == "bart":  # which has no positions past its limit, in or out
            inputs, most = (
                [ids[: self.max_tokens] for ids in inputs],
                min(most, self.max_tokens - 2),
            )
        results = self._runtime.translate_batch(
            [list(map(str, ids)) for ids in inputs],
            [self._opening] * len(inputs) if self._opening else None,
            max_batch_size=_BATCH_SIZE,
            beam_size=beams,
            no_repeat_ngram_size=_BLOCKED_NGRAM,
            disable_unk=True,
            return_end_token=True,
            max_input_length=0,
            min_decoding_length=min(least, most),
            max_decoding_length=most,
        )
        return [
            Generated(self._tokenizer.decode(map(int, tokens)), tokens[-1:] == [self._end])
            for tokens in (result.hypotheses[0] for result in results)
        ]


@loaded_once(1)
def load_generator(name: str) -> Generator:
    return Generator(name)
