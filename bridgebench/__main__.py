"""`python -m bridgebench` is `bb`."""

from bridgebench.cli import main

if __name__ == "__main__":
    main()
