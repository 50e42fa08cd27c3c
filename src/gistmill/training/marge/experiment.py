"""Train MaRGE, for one reveal ratio γ or for a sweep of them."""

import random
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch

from gistmill.errors import GistmillError
from gistmill.evaluation.corpus import Cluster, with_references
from gistmill.evaluation.plots import plot_sweep
from gistmill.evaluation.run import answer_all
from gistmill.learned.folder import save_model
from gistmill.learned.marge import ENCODER, Marge
from gistmill.metrics.protocol import PROTOCOLS
from gistmill.metrics.rouge import score_pairs
from gistmill.models import cache
from gistmill.request import DEFAULT_WORDS, Budget, Settings
from gistmill.text.slots import parser
from gistmill.training.job import Job, Stage
from gistmill.training.loop import Schedule, descend
from gistmill.training.marge.encoder import Regressor
from gistmill.training.marge.pairs import Group, groups, proxies
from gistmill.training.splits import hold_out

_VALIDATION_PAIRS = 1000
_WARM_UP = 0.05
_DECAY = 0.01


@dataclass(frozen=True)
class Experiment:
    """`data` has the sets: train, and perhaps validation and queries."""

    settings: dict[str, Any]
    data: dict[str, list[Cluster]]

    def __call__(self, job: Job) -> Stage:
        gammas = self.settings["gamma"]
        if self.settings["ablation"] in ("none", "verbs"):
            parser()
        network = Regressor(self.settings)  # a bad base should fail before the slow labelling
        sets = self._groups(job.seed)
        runs = []
        for gamma in gammas:
            part = job.part(f"gamma {gamma:g}") if gammas[1:] else job
            if not runs or job.seconds_left > 0 or part.recall("done"):
                runs.append(part.once(partial(self._run, gamma, *sets)))
        best = max(runs, key=lambda run: run.facts.get("su4", 0))
        if runs[1:]:
            plot_sweep([run.facts for run in runs], job.folder / "gamma.png")
        model = self._save(network, best, job.folder)
        cache.fetch(str(model.encoder))
        facts = {"kept_gamma": best.facts["gamma"], "sweep": [run.facts for run in runs]}
        return Stage(model.arrays, facts, sum(run.finished for run in runs) == len(gammas))

    def _groups(self, seed: int) -> tuple[list[Group], list[Group]]:
        train = _summarized(self.data["train"], "train")
        if "validation" in self.data:
            validation = _summarized(self.data["validation"], "validation")
        else:
            train, validation = hold_out(train, seed)
        train = random.Random(seed).sample(train, len(train))
        ends = self.settings["ends"]
        found = (
            list(groups(train, ends, self.settings["max_pairs"])),
            list(groups(validation, ends, _VALIDATION_PAIRS)),
        )
        if not all(found):
            raise GistmillError(
                "the documents have no sentences.", "Check them with gistmill read."
            )
        return found

    def _run(self, gamma: float, train: list[Group], validation: list[Group], job: Job) -> Stage:
        train, validation = (self._masked(each, gamma, job.seed) for each in (train, validation))
        torch.manual_seed(job.seed)
        network = Regressor(self.settings)
        network.take(train, job.seed)
        pairs = sum(map(len, network.batches))
        job.tell(f"{pairs:,} pairs from {len(train):,} summaries")
        schedule = Schedule(
            len(network.batches),
            self.settings["epochs"],
            batch_size=1,
            rate=self.settings["rate"],
            weight_decay=_DECAY,
            slows=True,
            warm_up=_WARM_UP,
        )
        stage = descend(lambda: network, lambda _: _pearson(network, validation), schedule, job)
        epochs, _, pearson = max(stage.facts["curve"], key=lambda point: point[2])
        facts = {"gamma": gamma, "pairs": pairs, "epochs": epochs, "pearson": pearson}
        if "queries" in self.data:
            facts["su4"] = self._extracts_su4(network, stage, job)
        return stage._replace(facts=facts | stage.facts)

    def _masked(self, found: Sequence[Group], gamma: float, seed: int) -> list[Group]:
        masked = proxies([g.summary for g in found], self.settings["ablation"], gamma, seed)
        return [group._replace(summary=text) for group, text in zip(found, masked, strict=True)]

    def _extracts_su4(self, network: Regressor, stage: Stage, job: Job) -> float:
        """On the int8 runtime, as `evaluate` would find it."""
        folder = job.scratch("model")
        model = self._save(network, stage, folder)
        save_model(folder, {"kind": "marge"}, model.arrays)
        settings = Settings(
            model=str(folder), budget=Budget(DEFAULT_WORDS), expand=self.settings["expand"]
        )
        attempts = answer_all(with_references(self.data["queries"]), settings)
        pairs = [(attempt.answer.text, attempt.query.references) for attempt in attempts]
        cache.remove(str(model.encoder))
        return statistics.fmean(s["rouge-su4"].f for s in score_pairs(pairs, PROTOCOLS["duc"]))

    def _save(self, network: Regressor, stage: Stage, folder: Path) -> Marge:
        network.save(stage.arrays, folder / ENCODER)
        return Marge(folder / ENCODER, network.tokenizer.mask_token, self.settings["ablation"])


def _summarized(clusters: Sequence[Cluster], name: str) -> list[Cluster]:
    found = [cluster for cluster in clusters if cluster.summary and cluster.documents]
    if len(found) < (least := 2 if name == "train" else 1):
        raise GistmillError(
            f"the {name} data has {len(found)} summaries with documents, and this needs {least}.",
            "Give Multi-News, CNN/DailyMail, the corpus format with `summary`, or a folder that "
            "has NAME.summary.txt beside each document.",
        )
    return found


def _pearson(network: Regressor, found: Sequence[Group]) -> float:
    predicted = [p for group in found for p in network.predict(group.summary, group.sentences)]
    try:
        return statistics.correlation(predicted, [t for group in found for t in group.targets])
    except statistics.StatisticsError:  # one side is constant
        return 0.0
