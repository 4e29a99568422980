"""The commands, which compute nothing. Each is listed under its job in group.py."""
