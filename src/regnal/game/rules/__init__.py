"""The rules and commands that hold whoever plays a faction."""
