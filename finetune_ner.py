"""Fine-tune for named entities: the same as `glc finetune-ner`."""

import sys

from greek_legal_code.cli.main import main as glc


def main() -> None:
    glc(["finetune-ner", *sys.argv[1:]])


if __name__ == "__main__":
    main()
