"""Fine-tune for natural language inference: the same as `glc finetune-nli`."""

import sys

from greek_legal_code.cli.main import main as glc


def main() -> None:
    glc(["finetune-nli", *sys.argv[1:]])


if __name__ == "__main__":
    main()
