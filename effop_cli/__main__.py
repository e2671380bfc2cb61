"""`python -m effop_cli` is the `effop` command."""

from effop_cli.cli.main import run

if __name__ == "__main__":
    run()
