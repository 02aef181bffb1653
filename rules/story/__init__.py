"""Writing a story's chapters: from an outline in story terms to an adventure that can be won.

own_character   the player's character, from their words
outline         what a model or the tables write
random_outline  the tables' own outlines, and pieces for anyone else's
outline_repair  an outline's faults, with each put right from the tables
compiler        the outline as an ordinary adventure, with this character's numbers
winnability     the proof that it can be finished, whoever dies and however the dice fall
"""

from itertools import groupby

from rules.actions import BeginChapter, TellEpilogue
from rules.story.chapters_to_adventure_file import assume_played, merged
from rules.story.compiler import compile_chapter
from rules.story.epilogue import mended_epilogue, touched, won
from rules.story.lenient_validation import salvaged
from rules.story.outline import Epilogue, Outline
from rules.story.outline_repair import Faults, fit_to_show, mended
from rules.story.own_character import fitted
from rules.story.played_history import History
from rules.story.random_outline import Dealer
from rules.story.winnability import flaws
from rules.story_premise import GoalKind, Idea, NamedPerson, Premise
from rules.world.wasteland.chapter_start_and_end import due, storyline

__all__ = [
    "Dealer", "Epilogue", "Faults", "GoalKind", "History", "Idea", "NamedPerson", "Outline",
    "Premise", "assume_played", "chapter", "due", "epilogue", "fitted", "merged", "salvaged",
    "storyline", "touched", "won",
]  # fmt: skip

_BRIEF = 20  # words; fates no longer than this share a paragraph


def chapter(history: History, premise: Premise, draft: Outline) -> tuple[BeginChapter, Faults]:
    """The action that begins a chapter, however bad the draft, and what the tables had to mend."""
    dealer = Dealer(history, premise)
    outline, faults = mended(draft, dealer)
    compiled = compile_chapter(outline, dealer)
    if found := flaws(compiled, history.state.content.catalogue):
        faults = dict.fromkeys((*Outline.model_fields, "proof"), found)
        compiled = compile_chapter(mended(Outline(), dealer)[0], dealer)
    return BeginChapter(premise=fit_to_show(premise), compiled=compiled), faults


def epilogue(history: History, draft: Epilogue) -> tuple[TellEpilogue, Faults]:
    told, faults = mended_epilogue(draft, history)
    runs = groupby((each.text for each in told.fates), lambda text: len(text.split()) <= _BRIEF)
    paragraphs = [(" " if brief else "\n\n").join(texts) for brief, texts in runs]
    text = "\n\n".join([*paragraphs, told.closing])
    return TellEpilogue(text=text, goals=told.next_goals), faults
