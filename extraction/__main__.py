"""`python -m extraction`: the commands that need no database, on a machine without Django."""

from extraction.commands import main

main()
