"""Every kind of event. Events are the record, so their tags and fields are the file format."""

from functools import reduce
from operator import or_
from typing import Any

from regnal.events.base import *
from regnal.events.board import *
from regnal.events.changes import *
from regnal.events.factions import *
from regnal.events.hero import *
from regnal.events.hooks import *
from regnal.events.oracle import *
from regnal.events.people import *
from regnal.events.saga import *
from regnal.events.showdown import *
from regnal.events.stakes import *
from regnal.events.story import *
from regnal.events.turn import *
from regnal.events.world import *

# A class that is only a base for others has no tag of its own.
_CLASSES = [it for it in globals().values() if isinstance(it, type) and issubclass(it, Event)]
EVENTS = [it for it in _CLASSES if it.__struct_config__.tag != it.__name__]
ANY_EVENT: Any = reduce(or_, EVENTS)
