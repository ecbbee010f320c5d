"""Fine-tuning on a GPU against an eager PyTorch loop. Needs no data and no download: the weights are random."""

import copy
import time

import numpy as np
import torch
from transformers import BertConfig, BertModel

from topoi.models.finetune.classifier import Classifier
from topoi.models.finetune.engine import run_fits
from topoi.models.finetune.plan import Examples, Fit, Settings, rates, schedule

FITS, ROWS, LENGTH = 16, 3000, 48


def eager_loop(model: Classifier, examples: Examples, fit: Fit, device: str) -> tuple[np.ndarray, Classifier]:
    """The obvious loop, in single precision, over the engine's batches and from its starting head."""
    model = copy.deepcopy(model).to(device).train()
    with torch.no_grad():
        model.head.weight.copy_(
            torch.tensor(np.random.default_rng([fit.seed, 1]).normal(0, 0.02, model.head.weight.shape))
        )
        model.head.bias.zero_()
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0, fused=True)
    criterion = torch.nn.BCEWithLogitsLoss() if examples.multilabel else torch.nn.CrossEntropyLoss()
    updates, targets, losses = schedule(fit, examples.lengths), torch.tensor(examples.targets, device=device), []
    for update, rate in zip(updates, rates(fit.settings.learning_rate, len(updates)), strict=True):
        rows = np.concatenate(update)
        tokens = [examples.tokens[row] for row in rows]
        loss = criterion(model(*model.pad(tokens, max(map(len, tokens)))), targets[rows])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.param_groups[0]["lr"] = float(rate)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.detach())
    return torch.stack(losses).cpu().numpy(), model


def task(shortest: int) -> Examples:
    """Random words, 8,000 distinct as in a few thousand tweets, and markers that give the label 80% of the time."""
    rng = np.random.default_rng(0)
    leanings = rng.integers(2, size=ROWS)
    labels = leanings ^ (rng.random(ROWS) < 0.2)
    tokens = [
        rng.permutation(
            [
                *rng.integers(1000, 9000, rng.integers(shortest, LENGTH + 1) - 6),
                *(500 + 3 * side + rng.integers(3, size=6)),
            ]
        )
        for side in leanings
    ]
    return Examples(tokens, np.eye(2, dtype=np.float32)[labels])


def gpu() -> dict:
    if not torch.cuda.is_available():
        raise SystemExit("This benchmark needs an NVIDIA GPU.")
    torch.manual_seed(0)
    model, examples = Classifier(BertModel(BertConfig()), 2), task(LENGTH)
    fits = [Fit(np.arange(ROWS), np.arange(0), Settings(), seed) for seed in range(FITS)]
    steps = len(schedule(fits[0], examples.lengths))
    eager_loop(model, examples, Fit(np.arange(80), np.arange(0), Settings(), 0), "cuda")  # warms the GPU up

    start = time.perf_counter()
    eager_loop(model, examples, fits[0], "cuda")
    slow = 1000 * (time.perf_counter() - start) / steps
    figures = {"device": torch.cuda.get_device_name(), "steps a fit": steps, "eager ms a step": slow}
    for count in (1, 8, FITS):
        start = time.perf_counter()
        list(run_fits(model, examples, fits[:count], "cuda"))
        fast = 1000 * (time.perf_counter() - start) / steps / count
        figures[f"{count} fits, set-up included"] = {"ms a step a model": fast, "times faster": slow / fast}
    return figures | {"loss by tenth of an epoch, without dropout": curves()}


def curves() -> dict:
    model = Classifier(BertModel(BertConfig(hidden_dropout_prob=0, attention_probs_dropout_prob=0)), 2)
    examples, fit = task(12), Fit(np.arange(ROWS), np.arange(0), Settings(epochs=1), 0)
    ours, theirs = (
        dict(run_fits(model, examples, [fit] * 8, "cuda"))[0].losses,
        eager_loop(model, examples, fit, "cuda")[0],
    )
    means = [[round(float(part.mean()), 3) for part in np.array_split(each, 10)] for each in (ours, theirs)]
    return {"topoi": means[0], "eager": means[1], "correlation by step": float(np.corrcoef(ours, theirs)[0, 1])}
