"""A metaclass for the ops and types that passes ask `isinstance` about all the time."""

from abc import ABCMeta


class QuickChecks(ABCMeta):
    """Leaves out the search for virtual subclasses, which xDSL's abstract base classes bring."""

    __instancecheck__ = type.__instancecheck__
    __subclasscheck__ = type.__subclasscheck__
