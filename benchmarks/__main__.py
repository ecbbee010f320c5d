"""`python -m benchmarks NAME [--json]`. Research data is read from the folder TOPOI_DATA."""

import argparse
import json
import logging
from importlib import import_module

BENCHMARKS = {
    "contempt": "published",
    "shuffled": "validity",
    "decoys": "validity",
    "planted": "validity",
    "mislabels": "flips",
    "structures": "labelled",
    "matches": "labelled",
    "removal": "speed",
    "retrieval": "speed",
    "audit": "speed",
    "scale": "speed",
    "gpu": "gpu",
    "trainer": "trainer",
    "classify": "classifiers",
    "best": "classifiers",
    "methods": "classifiers",
    "caves": "classifiers",
    "bert": "published",
    "protocol": "published",
    "protocol_time": "published",
    "relations": "qa",
    "categories": "qa",
    "categories_tuned": "qa",
    "socialiqa": "qa",
    "ads": "codebooks",
    "built_in": "codebooks",
    "stance": "codebooks",
    "stance_tuned": "codebooks",
    "psl": "psl",
    "psl_scale": "psl",
    "threads": "threads",
    "weights": "weights",
    "weights_speed": "weights",
    "debates": "debates",
    "debates_table": "debates",
    "global_speed": "debates",
    "weak": "weak",
    "label_model": "weak",
    "problog": "problog",
    "lfi": "problog",
    "addition": "addition",
    "morality-frames": "opinions",
    "morality_table": "opinions",
    "dictionaries": "opinions",
    "abortion": "opinions",
    "policy_frames": "opinions",
    "opinions_speed": "opinions",
    "prevalence": "prevalence",
    "themes": "themes",
    "labelling": "themes",
    "explanations": "themes",
    "edit_speed": "workbench",
    "kills": "workbench",
    "setfit": "codebooks",
}


def show(figures: dict[str, object], indent: str = "") -> None:
    for name, value in figures.items():
        if isinstance(value, dict):
            print(f"{indent}{name}")
            show(value, indent + "  ")
        else:
            print(f"{indent}{name}: {value:.4g}" if isinstance(value, float) else f"{indent}{name}: {value}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("name", choices=BENCHMARKS)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    logging.getLogger("topoi").setLevel(logging.ERROR)
    figures = getattr(import_module(f"benchmarks.{BENCHMARKS[arguments.name]}"), arguments.name.replace("-", "_"))()
    if arguments.json:
        print(json.dumps(figures))
    else:
        show(figures)


if __name__ == "__main__":
    main()
