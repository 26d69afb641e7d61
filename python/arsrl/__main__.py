"""`python -m arsrl` is the `arsrl` command."""

from arsrl.cli import main

if __name__ == "__main__":
    main()
