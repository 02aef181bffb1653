"""The open wasteland: an endless map, dealt from an adventure's tables as the player travels."""

from rules.world.wasteland.delayed_consequences import note_deeds
from rules.world.wasteland.grid import bearing
from rules.world.wasteland.map_growth import grow

__all__ = ["bearing", "grow", "note_deeds"]
