"""The routes. Long work runs in threads, so the service answers others meanwhile."""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Form, HTTPException, Request, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.trustedhost import TrustedHostMiddleware

from greek_legal_code.classifiers.classifier import MIN_CONFIDENCE, Classifier
from greek_legal_code.classifiers.filing import file_documents
from greek_legal_code.errors import TooLargeError, UserError
from greek_legal_code.text.documents import read_document
from greek_legal_code.text.files import SourceFile
from greek_legal_code.text.inputs import Document, documents_in
from greek_legal_code.web.guard import Guard
from greek_legal_code.web.schemas import LIMITS, Acts, Entities, Question, Share, Texts, TopK
from greek_legal_code.web.together import Together

if TYPE_CHECKING:
    from greek_legal_code.ner.tagger import EntityTagger

_STATIC = Path(__file__).with_name("static")
_SHORT = 30_000  # characters
_Read = tuple[list[Document], list[dict[str, str]]]


def create_app(model: Classifier, tagger: "EntityTagger | None" = None, hosts: Sequence[str] = ("*",)) -> FastAPI:
    """`hosts` are the names that the service answers to."""
    # FastAPI's own documentation pages load scripts from another host.
    app = FastAPI(title="greek-legal-code", version=version("greek-legal-code"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, most_bytes=LIMITS["body_bytes"])
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=list(hosts))
    app.add_exception_handler(UserError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    app.mount("/static", StaticFiles(directory=_STATIC))
    filing, tagging, together = CapacityLimiter(8), CapacityLimiter(1), Together(model)

    def file(read: _Read, *options: Any) -> dict[str, Any]:
        _check(read[0], LIMITS["characters"])
        return {"acts": [record for record, _ in file_documents(model, read[0], *options)], "errors": read[1]}

    def tag(read: _Read) -> dict[str, Any]:
        if tagger is None:
            raise HTTPException(404, "This service has no entity model; start it with --ner-model.")
        _check(read[0], LIMITS["entity_characters"])
        found = zip(read[0], tagger.predict(each.text for each in read[0]), strict=True)
        return {"documents": [each.place | {"entities": entities} for each, entities in found], "errors": read[1]}

    async def answer(limiter: CapacityLimiter, work: Callable[[], Any]) -> JSONResponse:
        return await to_thread.run_sync(lambda: JSONResponse(work()), limiter=limiter)

    @app.post("/classify", response_model=Acts)
    async def classify(asked: Question) -> JSONResponse:
        """File each act of each text."""
        read, options = _texts(asked), (asked.top_k, asked.min_confidence, asked.explain)
        if model.method.light and len(asked.texts) == 1 and len(asked.texts[0]) <= _SHORT:
            return JSONResponse({"acts": await together.file(read[0][0], options), "errors": []})
        return await answer(filing, lambda: file(read, *options))

    @app.post("/classify/files", response_model=Acts)
    async def classify_files(
        files: list[UploadFile],
        top_k: Annotated[TopK, Form()] = 3,
        min_confidence: Annotated[Share, Form()] = MIN_CONFIDENCE,
        explain: Annotated[bool, Form()] = False,
        text_column: Annotated[str, Form()] = "text",
    ) -> JSONResponse:
        """File each act of each document, and each row of each table."""
        return await answer(filing, lambda: file(_uploads(files, text_column), top_k, min_confidence, explain))

    @app.post("/entities", response_model=Entities)
    async def entities(asked: Texts) -> JSONResponse:
        """Find the entities in each text."""
        return await answer(tagging, lambda: tag(_texts(asked)))

    @app.post("/entities/files", response_model=Entities)
    async def entities_in_files(files: list[UploadFile], text_column: Annotated[str, Form()] = "text") -> JSONResponse:
        """Find the entities in each document, and in each row of each table."""
        return await answer(tagging, lambda: tag(_uploads(files, text_column)))

    @app.post("/read", response_model=dict[str, str])
    async def read(file: UploadFile) -> JSONResponse:
        """A document's `text` as read, which is what offsets point into."""

        def work() -> dict[str, str]:
            document = Document("", read_document(_source(file)))
            _check([document], LIMITS["characters"])
            return {"text": document.text}

        return await answer(filing, work)

    @app.get("/taxonomy")
    async def taxonomy() -> dict[str, Any]:
        """The model's `levels` and its `paths`."""
        return {"levels": model.taxonomy.levels, "paths": model.taxonomy.to_json()}

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """What the model has learned, what the service offers, and its limits."""
        offers = {"entities": tagger is not None, "explain": model.explains}
        return {"status": "ok", "method": model.name, "learned": model.about, **offers, "limits": LIMITS}

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    return app


def _texts(asked: Texts) -> _Read:
    return [Document(str(number), text) for number, text in enumerate(asked.texts[: LIMITS["documents"] + 1])], []


def _source(upload: UploadFile) -> SourceFile:
    return SourceFile(upload.filename or "upload", upload.size or 0, upload.file.read)


def _uploads(files: list[UploadFile], text_column: str) -> _Read:
    """One bad file is reported beside the others' answers."""
    documents: list[Document] = []
    errors = []
    for file in map(_source, files):
        try:
            documents += list(islice(documents_in(file, text_column), LIMITS["documents"] + 1))
        except UserError as error:
            if len(files) == 1:
                raise
            errors.append({"source": file.name, "detail": str(error)})
        _check(documents, LIMITS["characters"])
    if not documents:
        raise UserError(" ".join(each["detail"] for each in errors))
    return documents, errors


def _check(documents: list[Document], characters: int) -> None:
    if len(documents) > LIMITS["documents"]:
        raise TooLargeError(f"A request may hold {LIMITS['documents']} texts or rows; send fewer at a time.")
    if sum(len(each.text) for each in documents) > characters:
        raise TooLargeError(f"This request may hold {characters:,} characters; send less at a time.")


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    """One sentence. FastAPI's own reply would echo the input, however large."""
    detail = str(error) if isinstance(error, UserError) else ""
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        detail = f"{'.'.join(map(str, first['loc']))[:200]}: {first['msg']}."
    return JSONResponse(
        {"detail": detail.encode("utf-8", "replace").decode()}, 413 if isinstance(error, TooLargeError) else 422
    )
