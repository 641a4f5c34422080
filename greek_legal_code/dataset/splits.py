"""Ways to divide acts into train, validation and test. None depends on the order of the acts."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from greek_legal_code.acts import Act
from greek_legal_code.dataset.labelled import SPLITS
from greek_legal_code.errors import UserError
from greek_legal_code.text.greek import skeleton
from greek_legal_code.text.heading import read_heading

# Dealt in turn to a subject's acts. The first always trains; the two orders keep validation and test level.
_DEALS = ("train", "validation", "train", "test", "train"), ("train", "test", "train", "validation", "train")


def digest(text: str, seed: int = 0) -> int:
    """63 bits that stand for a text, from its length and its two ends."""
    data = f"{seed} {len(text)} {text[:1000]} {text[-300:]}".encode("utf-8", "replace")
    return int.from_bytes(hashlib.sha256(data).digest()[:8]) >> 1


def split_by_subject(acts: Sequence[Act], seed: int) -> dict[str, list[Act]]:
    """60/20/20 within each path. Copies of one text stay together."""
    splits: dict[str, list[Act]] = {name: [] for name in SPLITS}
    dealt: dict[object, int] = defaultdict(int)
    chosen: dict[str, str] = {}
    for act in shuffled(acts, seed):
        if act.text not in chosen:
            chosen[act.text] = _DEALS[digest(str(act.path), seed) % 2][dealt[act.path] % 5]
            dealt[act.path] += 1
        splits[chosen[act.text]].append(act)
    return splits


def split_by_year(acts: Sequence[Act], test_from: int | None, seed: int) -> dict[str, list[Act]]:
    """Test has the latest fifth, or the years from `test_from`; validation the latest quarter of the rest."""
    years = sorted(act.year or 0 for act in acts)
    test_from = test_from or years[len(years) * 4 // 5]
    earlier = [year for year in years if year < test_from]
    validation_from = earlier[len(earlier) * 3 // 4] if earlier else 0
    splits: dict[str, list[Act]] = {name: [] for name in SPLITS}
    for act in shuffled(acts, seed):
        splits[SPLITS[sum((act.year or 0) >= year for year in (validation_from, test_from))]].append(act)
    if not (splits["train"] and splits["test"]):
        raise UserError(
            f"The years {years[0]} to {years[-1]} cannot be split at {test_from}; give another --test-from."
        )
    return splits


def resplit_held_out(splits: dict[str, list[Act]], seed: int) -> dict[str, list[Act]]:
    """The second thesis's 80/10/10 of validation plus test; its model had been pretrained on train."""
    acts = shuffled([*splits.get("validation", []), *splits.get("test", [])], seed)
    tenth = round(len(acts) / 10)
    if not tenth:
        raise UserError(f"Validation and test hold {len(acts)} acts, too few to split again; leave out --resplit.")
    return {"train": acts[2 * tenth :], "validation": acts[:tenth], "test": acts[tenth : 2 * tenth]}


def shuffled(acts: Sequence[Act], seed: int) -> list[Act]:
    return sorted(acts, key=lambda act: (digest(act.text, seed), act.text, str(act.path)))


def with_year(act: Act) -> Act:
    """The act with the year of its own heading, where the source gave none."""
    return act if act.year else replace(act, year=read_heading(skeleton(act.text[:1000])).year)
