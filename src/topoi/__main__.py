"""`python -m topoi`."""

from topoi.cli.main import main

if __name__ == "__main__":
    main()
