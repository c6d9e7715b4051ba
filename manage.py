#!/usr/bin/env python
"""The same as the `menlei` command."""

from webapp.cli import main

if __name__ == "__main__":
    main()
