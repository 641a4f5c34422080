"""A labelled act, as every source gives it."""

from dataclasses import dataclass

from greek_legal_code.taxonomy import LabelPath


@dataclass(frozen=True, slots=True)
class Act:
    """What the source does not give is None."""

    text: str
    path: LabelPath
    title: str | None = None
    type: str | None = None
    year: int | None = None
    law_id: str | None = None
    leg_uri: str | None = None
    gazette: str | None = None
    header: str | None = None
    articles: list[str] | None = None


@dataclass(frozen=True, slots=True)
class DroppedAct:
    reason: str
    source: str
    title: str
    path: LabelPath
