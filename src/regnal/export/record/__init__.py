"""The campaign as its pages tell it, for the site, the vault and a report's map.

What the player has reworded is reworded here, and what they have cut never happened.
"""
