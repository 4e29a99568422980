"""One file for each command: `NAME_command.py` defines the function `NAME`."""
