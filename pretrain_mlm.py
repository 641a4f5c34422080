"""Pretrain a masked language model: the same as `glc pretrain`."""

import sys

from greek_legal_code.cli.main import main as glc


def main() -> None:
    glc(["pretrain", *sys.argv[1:]])


if __name__ == "__main__":
    main()
