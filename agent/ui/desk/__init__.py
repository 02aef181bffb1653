"""The rulings desk's commands."""

from agent.ui.desk.asking import rule
from agent.ui.desk.calculating import forecast, legal, odds, roll

__all__ = ["forecast", "legal", "odds", "roll", "rule"]
