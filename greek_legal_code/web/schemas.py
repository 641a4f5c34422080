"""The API's requests, replies and limits. FastAPI makes the OpenAPI description from them."""

from typing import Annotated, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from greek_legal_code.classifiers.classifier import MIN_CONFIDENCE
from greek_legal_code.text.files import MB

LIMITS = {"body_bytes": 50 * MB, "documents": 1000, "characters": 10_000_000, "entity_characters": 1_000_000}
TopK = Annotated[int, Field(ge=1, le=50)]
Share = Annotated[float, Field(ge=0, le=1)]
T = TypeVar("T")


class Texts(BaseModel):
    model_config = ConfigDict(extra="forbid")
    texts: list[Annotated[str, Field(max_length=LIMITS["body_bytes"])]] = Field(
        min_length=1, description="Documents; each may hold several acts."
    )


class Question(Texts):
    top_k: TopK = 3
    min_confidence: Share = MIN_CONFIDENCE
    explain: bool = False


class Levels(BaseModel, Generic[T]):
    volume: T | None
    chapter: T | None
    subject: T | None


class Prediction(Levels[str]):
    confidence: Levels[float]


class Span(BaseModel):
    start: int = Field(description="In Unicode code points from the start of the document.")
    end: int
    text: str


class Word(Span):
    weight: float


class SimilarAct(Levels[str]):
    title: str
    similarity: float


class Explanation(BaseModel):
    words: list[Word]
    similar: list[SimilarAct]


class Filed(BaseModel):
    title: str
    answer: Levels[str] = Field(description="The best path, cut at the deepest level that is sure.")
    predictions: list[Prediction]
    explanation: Explanation | None = None


class Part(Filed):
    part: int


class Act(Filed):
    source: str = Field(description="The file's name, or the text's position from 0.")
    act: int
    start: int
    end: int
    parts: list[Part]


class Citation(BaseModel):
    type: str | None
    number: int
    year: int


class Entity(Span):
    type: str
    confidence: float
    citation: Citation | None = None


class Tagged(BaseModel):
    source: str
    row: int | None = None
    entities: list[Entity]


class Failure(BaseModel):
    source: str
    detail: str


class Acts(BaseModel):
    acts: list[Act]
    errors: list[Failure]


class Entities(BaseModel):
    documents: list[Tagged]
    errors: list[Failure]
