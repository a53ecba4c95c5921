"""Runs steps until one needs an answer. It knows no rule."""
