"""Train a classifier: the same as `glc train`."""

import sys

from greek_legal_code.cli.main import main as glc


def main() -> None:
    glc(["train", *sys.argv[1:]])


if __name__ == "__main__":
    main()
