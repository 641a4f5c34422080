"""Build the dataset: the same as `glc build`."""

import sys

from greek_legal_code.cli.main import main as glc


def main() -> None:
    glc(["build", *sys.argv[1:]])


if __name__ == "__main__":
    main()
