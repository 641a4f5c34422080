"""The model for a user who names none: `linear`, trained once on the release and cached."""

import logging

from greek_legal_code.classifiers.classifier import KIND, Classifier
from greek_legal_code.storage import FORMAT_VERSION, cache_folder, kind_of

log = logging.getLogger(__name__)


def load_model(folder: str | None) -> Classifier:
    if folder is not None:
        return Classifier.load(folder)
    cached = cache_folder() / f"release-linear-{FORMAT_VERSION}"
    if kind_of(cached) != KIND:
        from greek_legal_code.classifiers.train import train_classifier

        log.info("No --model was given, so one is trained on the release, once, and kept in %s.", cached)
        train_classifier(None, cached)
    return Classifier.load(cached)
