"""A play-by-post campaign, with a person as Overseer."""

from agent.table.new_table import begin, new_header
from agent.table.records import own_rulings
from agent.table.table_session import MAX_LINE, Table, TableReport, rerun

__all__ = ["MAX_LINE", "Table", "TableReport", "begin", "new_header", "own_rulings", "rerun"]
