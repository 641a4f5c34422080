"""Uploading a saved model, dataset or corpus to the Hugging Face Hub."""

from glob import escape
from pathlib import Path

from greek_legal_code.errors import UserError, first_line
from greek_legal_code.storage import MANIFEST, check_saved, kind_of, read_json


def publish(folder: Path, repo_id: str, public: bool = False) -> str:
    """Uploads only the files that were saved, whatever else has come to lie among them. Returns the address."""
    from huggingface_hub import HfApi

    kind = kind_of(folder) or "model or dataset"
    check_saved(folder, kind)
    repo_type = "dataset" if kind in ("dataset", "corpus", "CoNLL export") else "model"
    files = [escape(name) for name in (MANIFEST, *read_json(folder / MANIFEST)["files"])]
    try:
        api = HfApi()
        address = api.create_repo(repo_id, repo_type=repo_type, private=not public, exist_ok=True)
        if not public and not api.repo_info(address.repo_id, repo_type=repo_type).private:
            raise UserError(f"{repo_id} already exists and is public; add --public, or give another name.")
        # An earlier build's shards would be read together with the new ones.
        stale = ["*/*-of-*.parquet"] if kind == "dataset" else None
        api.upload_folder(
            repo_id=address.repo_id,
            repo_type=repo_type,
            folder_path=folder,
            allow_patterns=files,
            delete_patterns=stale,
        )
    except UserError:
        raise
    except Exception as error:  # The client raises its own errors, its HTTP library's, and ValueError.
        raise UserError(
            f"{repo_id} could not be published ({first_line(error)}); check the name, the network and hf auth login."
        ) from error
    return str(address)
