"""The `datasets` builder. Loading scripts are gone from that library, so this is an ordinary class."""

from collections.abc import Iterator
from typing import Any

import datasets

from greek_legal_code.dataset.labelled import LabelledData
from greek_legal_code.taxonomy import LEVELS

_DETAILS = {
    "title": datasets.Value("string"),
    "type": datasets.Value("string"),
    "year": datasets.Value("int32"),
    "law_id": datasets.Value("string"),
    "leg_uri": datasets.Value("string"),
    "gazette": datasets.Value("string"),
    "header": datasets.Value("string"),
    "articles": datasets.List(datasets.Value("string")),
}


class GreekLegalCode(datasets.GeneratorBasedBuilder):
    """Its cache key ignores the data, so give each build a `cache_dir` of its own."""

    BUILDER_CONFIGS = [datasets.BuilderConfig(name) for name in (*LEVELS, "all")]  # noqa: RUF012
    DEFAULT_CONFIG_NAME = "volume"

    def __init__(self, data: LabelledData, **options: Any) -> None:
        self.data = data
        super().__init__(**options)

    def _info(self) -> datasets.DatasetInfo:
        features: dict[str, Any] = {"text": datasets.Value("string")}
        if self.config.name == "all":
            acts = self.data.acts
            features |= dict.fromkeys(self.data.taxonomy.levels, datasets.Value("string"))
            features |= {name: kind for name, kind in _DETAILS.items() if any(getattr(act, name) for act in acts)}
        else:
            features["label"] = datasets.ClassLabel(names=self.data.names(self.config.name))
        return datasets.DatasetInfo(features=datasets.Features(features))

    def _split_generators(self, dl_manager: object) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(split, {"split": split}) for split in self.data.splits]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, dict[str, Any]]]:
        columns, level = list(self.info.features), self.config.name
        # ClassLabel strips a name before it looks it up, so the ids are given outright.
        ids = {} if level == "all" else {name: number for number, name in enumerate(self.data.names(level))}
        for number, act in enumerate(self.data.splits[split]):
            if level == "all":
                yield number, {name: getattr(act.path if name in LEVELS else act, name) for name in columns}
            else:
                yield number, {"text": act.text, "label": ids[getattr(act.path, level)]}
