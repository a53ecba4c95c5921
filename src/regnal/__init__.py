"""Regnal. Every module is internal: programs should use the command line and its JSON."""

__version__ = "1.3.0"
