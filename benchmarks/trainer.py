"""Fine-tuning on a CPU against `transformers.Trainer` with dynamic padding: the same encoder, rows and settings."""

import tempfile

import numpy as np
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    DataCollatorWithPadding,
    PrinterCallback,
    Trainer,
    TrainingArguments,
)

from benchmarks import data
from benchmarks.speed import empty_cache, timed
from topoi.jobs.classify.learners import Trial
from topoi.jobs.classify.task import Task
from topoi.jobs.classify.tuning import TunedLearner
from topoi.models.encoder import Encoder
from topoi.models.inputs import Inputs
from topoi.runtime.defaults import ENCODER

RATE, EPOCHS, BATCH = 2e-5, 3, 8


def trainer() -> dict:
    """Each side loads, tokenises, trains on the contempt task and scores its validation and test rows."""
    task = Task.of(data.dataset("contempt"))
    labels, held = task.targets.argmax(axis=1), np.concatenate([task.valid, task.test])

    def ours() -> np.ndarray:
        learner = TunedLearner(Encoder(device="cpu"), [RATE], [EPOCHS], BATCH, 1)
        trial = Trial("none", learner.grid[0], task.train, held, 0)
        return next(learner.run({"none": Inputs(task.texts)}, task.targets, False, [trial]))[1]

    def theirs() -> np.ndarray:
        tokenizer = AutoTokenizer.from_pretrained(ENCODER)
        rows = [{**tokenizer(text), "labels": int(label)} for text, label in zip(task.texts, labels, strict=True)]
        with tempfile.TemporaryDirectory() as folder:
            arguments = TrainingArguments(
                folder,
                per_device_train_batch_size=BATCH,
                learning_rate=RATE,
                num_train_epochs=EPOCHS,
                warmup_steps=0.1,
                save_strategy="no",
                logging_strategy="no",
                disable_tqdm=True,
                use_cpu=True,
            )
            peer = Trainer(
                args=arguments,
                model_init=lambda: AutoModelForSequenceClassification.from_pretrained(ENCODER),
                data_collator=DataCollatorWithPadding(tokenizer),
                train_dataset=[rows[row] for row in task.train],
            )
            peer.remove_callback(PrinterCallback)
            peer.train()
            return peer.predict([rows[row] for row in held]).predictions

    with empty_cache():
        (fast, logits), (slow, expected) = timed(ours), timed(theirs)
    return {
        "topoi": {"s": fast, "accuracy": float((logits.argmax(axis=1) == labels[held]).mean())},
        "Trainer": {"s": slow, "accuracy": float((expected.argmax(axis=1) == labels[held]).mean())},
        "times faster": slow / fast,
    }
