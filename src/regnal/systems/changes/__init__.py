"""What a move, an option, a pact or a showdown does to the world.

An *effect* is a promise, such as "take us place". It can be shown and weighed beforehand. When it
falls due it is made into *changes*, which are events. It is no system, and has no commands.
"""
