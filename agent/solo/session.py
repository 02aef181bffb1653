"""A solo game in play. The terminal, the browser, MCP and replays are all thin layers over this."""

import importlib
import threading
from dataclasses import replace
from itertools import takewhile

from agent.campaign.errors import CampaignError, OutOfDate
from agent.campaign.log_entry_types import Entry
from agent.interpret import exact_choices
from agent.language import encoder
from agent.model.request_types import ToolCall
from agent.model.safe_text import inert
from agent.model.settings import Settings
from agent.narrate.turn_listener import Audience
from agent.solo import retelling, slash_commands
from agent.solo.game_base_class import SoloGame
from agent.solo.turn_report import Report
from rules.base_types import Refusal
from rules.view import visible

MAX_LINE = 4_000
MAX_PROSE = 12_000
_LAST_WORD = "The story is nearly told. The last word is yours, and then comes the epilogue."
_SHORTEST_KEY = 8  # anything shorter is a placeholder, and may well be a word
_WARM = threading.Event()  # someone is playing at a screen, and pauses between lines


def warm_up(settings: Settings) -> None:
    """Start the slow imports and load the encoder now, while the player reads the opening."""
    modules = ["agent.graph.turn", *(["agent.model.transport"] if settings.model else [])]

    def load() -> None:
        for name in modules:
            importlib.import_module(name)
        if encoder.load():
            _WARM.set()

    threading.Thread(target=load, daemon=True).start()


class Session(SoloGame):
    def opening(self, audience: Audience | None = None) -> Report:
        """The opening scene or, on coming back, the story so far and the last turn."""
        self.cancelled.clear()
        return self._with_chapter(self._story_so_far(), audience or Audience())

    def _story_so_far(self) -> Report:
        turn = self.campaign.last_turn() or next(self.campaign.entries())
        standing = self.campaign.entries("standing", newest_first=True)
        since = list(takewhile(lambda each: each.number > turn.number, standing))
        written = [each for each in since if each.prep]
        fresh = [line for each in (turn, *written) for line in each.recap]
        earlier = [line for line in self.campaign.recap(6) if line not in fresh]
        story = f"Previously: {' '.join(earlier)}" if earlier else ""
        prose = next((each for each in since if each.retells == turn.number), turn).narration
        awaited = self.campaign.last.offers
        asked = [each for each in (*since, turn) if awaited and each.offers == awaited][-1:]
        question = [each.narration for each in asked if each is not turn]
        begun = () if turn.number else (turn, *written)
        events = tuple(event for each in begun for event in visible(each.events))
        edited = {each.retells: each.narration for each in reversed(since)}
        told = (story, prose, *(edited.get(e.number, e.narration) for e in written), *question)
        return self.report("\n\n".join(filter(None, told)), events=events)

    def play(self, line: str, audience: Audience | None = None) -> Report:
        """Play one line: free text, an option, or a slash command."""
        audience = audience or Audience()
        report = self._with_chapter(self._play(line, audience, may_steer=True), audience)
        if _WARM.is_set() and not report.quit:
            self.read_ahead()
        return report

    def read_ahead(self) -> threading.Thread:
        """Have the reader encode this scene while the player is reading it."""
        from agent.interpret.parser import read_ahead
        from agent.interpret.parser_types import situation

        known = situation(self.campaign.state, self.actor, seen=self.view)
        thread = threading.Thread(target=read_ahead, args=(known,))
        thread.start()
        return thread

    def _with_chapter(self, report: Report, audience: Audience) -> Report:
        """A report, and then the chapter or epilogue that has fallen due, if one has."""
        if self.view.epilogue_due and self.awaits_player and not (report.notice or report.page):
            return replace(report, notice=_LAST_WORD)
        if report.quit or not self.chapter_due:
            return report
        from agent.solo import write_next_chapter  # it needs the graph

        try:
            written = write_next_chapter.write_next(self, audience)
        except CampaignError as error:
            return self._not_saved(error)
        audience.hears("\n\n" * bool(report.narration) + written.narration)
        return report.then(written)

    def _steers(self, line: str) -> bool:
        """Whether the next chapter is written from this line. An option belongs to the last."""
        if self.view.epilogue_due or not self.awaits_player:
            return False
        asked = exact_choices.seeks_consent(self.campaign.last.offers)
        return not (asked or exact_choices.chosen(line, self.options))

    def _play_in_next_chapter(self, line: str, audience: Audience) -> Report:
        from agent.solo import write_next_chapter

        written = write_next_chapter.write_next(self, audience, next_move=line)
        audience.hears(f"{written.narration}\n\n")
        return written.then(self._take_turn(line, audience))

    def _take_turn(self, line: str, audience: Audience) -> Report:
        entry = self.entry(line)
        context = self.turn_context(entry, audience)
        return self.run({"entry": entry, "unread": line or "look"}, context)

    def _play(self, line: str, audience: Audience, *, may_steer: bool = False) -> Report:
        if len(line) > MAX_LINE:
            return self.refuse("too-long", f"A line can hold {MAX_LINE:,} characters at most.")
        line = self._cleaned(line)
        self.cancelled.clear()
        try:
            if self.campaign.refresh():
                raise OutOfDate
            if line.startswith("/") or line.lower() in slash_commands.BARE:
                return slash_commands.run(self, line, audience)
            if may_steer and self._steers(line):
                return self._play_in_next_chapter(line, audience)
            return self._take_turn(line, audience)
        except CampaignError as error:
            return self._not_saved(error)

    def edit(self, prose: str) -> Report:
        """Put other words in place of the last turn's narration. The game itself is unchanged."""
        if len(prose) > MAX_PROSE:
            return self.refuse("too-long", f"A passage can hold {MAX_PROSE:,} characters at most.")
        paragraphs = filter(None, map(self._cleaned, prose.splitlines()))
        try:
            if self.campaign.refresh():
                raise OutOfDate
            return retelling.edit(self, "\n\n".join(paragraphs))
        except CampaignError as error:
            return self._not_saved(error)

    def call(self, call: ToolCall) -> Report:
        """Resolve a tool call from an outside model, under the same rules as our own."""
        return self._with_chapter(self._call(call), Audience())

    def _call(self, call: ToolCall) -> Report:
        from agent.graph.tools import step_of

        if isinstance(step := step_of(call), Refusal):
            return self.report(step.message, refusal=step)
        try:
            self.campaign.refresh()
            return self.perform(Entry(called=call), [step])
        except CampaignError as error:
            return self._not_saved(error)

    def repeat(self, recorded: Entry) -> Report:
        """Play an entry's input again. A chapter is taken as it was written."""
        if recorded.edited:
            return self.edit(recorded.narration)
        if recorded.prep:
            return self.perform(Entry(prep=True), recorded.steps)
        called = recorded.called
        return self._call(called) if called else self._play(recorded.input, Audience())

    def _cleaned(self, line: str) -> str:
        line = " ".join(inert(" ".join(line.split())).replace("\ufeff", "").split())
        key = self.settings.api_key.get_secret_value()
        return line.replace(key, "[key]") if len(key) >= _SHORTEST_KEY else line

    def _not_saved(self, error: CampaignError) -> Report:
        self.forget_conversation()
        self.campaign.refresh()
        code = "out-of-date" if isinstance(error, OutOfDate) else "not-saved"
        return self.refuse(code, str(error))
