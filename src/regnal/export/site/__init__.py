"""The whole campaign as a static site."""
