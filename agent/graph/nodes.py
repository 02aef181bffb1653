"""The nodes of the turn graph: what happens to one line, from reading it to telling the story."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, TypeVar, Unpack

from langgraph.runtime import Runtime
from langgraph.types import Command

from agent.campaign import lore
from agent.campaign.log_entry_types import Step
from agent.campaign.store import Campaign
from agent.graph import tools
from agent.graph.model_conversation import Briefing
from agent.graph.model_narration import contradiction, retell, tell, translate
from agent.graph.resolve_steps import ConsentQuestion, interruption, resolve_steps
from agent.graph.state import TurnContext, TurnState
from agent.graph.turn_draft import Draft
from agent.graph.turn_model_requests import TurnCalls
from agent.interpret import exact_choices
from agent.interpret.parser_types import Reading, Situation, situation
from agent.model.safe_text import inert
from agent.narrate import builtin_narrator
from agent.narrate.events_as_facts import recap
from agent.narrate.turn_listener import Telling
from rules import engine
from rules.actions import Action, command
from rules.base_types import Refusal
from rules.engine import Plan

MOST_READINGS = 3  # a model's first, and two repairs
_MOST_RECENT = 6
_TERSE = 3  # words
_MODELS_FAULT = ("malformed", "no-tool")  # refusals that would mean nothing to the player
_Node = TypeVar("_Node", bound=str)


def read(
    state: TurnState, runtime: Runtime[TurnContext]
) -> Command[Literal["read", "interpret", "resolve", "save"]]:
    """Take the next step from the line with no model, or decide that it needs one."""
    turn, draft, line = runtime.context, state["draft"], state["unread"]
    if not line:
        return _to("resolve")
    answer, rest = exact_choices.consent(line, turn.offers)
    if not draft.steps and (exact := answer or exact_choices.chosen(line, turn.offers)):
        if isinstance(exact, Refusal):
            return _to("save", refusal=exact)
        entry = state["entry"].model_copy(
            update={"label": exact.label or _label(draft, exact.steps)}
        )
        if not exact.steps:
            return _to("save", entry=entry, reply="You think better of it.", offers=())
        return _to(
            "resolve", entry=entry, steps=exact.steps, unread=rest, agreed=True, parser_only=True
        )

    offered = tuple(each.label for each in turn.offers if each.group == "answer")
    reading = turn.parse(line, _situation(state, turn.campaign)._replace(offered=offered))
    if turn.model and _needs_model(state, reading, whole=turn.model.whole):
        if not draft.steps or _has_arrived(draft):
            return _to("interpret", guess=reading, given=line)
        # The first steps may be part of a stunt, so the model reads the whole line. The dice
        # are keyed, and will fall the same.
        draft = Draft.of(turn.campaign)
        return _to("interpret", draft=draft, given=state["entry"].input)

    if not (reading.action or draft.steps) and exact_choices.affirms(line, turn.offers):
        return _to("read", unread="yes")
    about = (*reading.about, *state.get("about", ()))
    asked = reading.open_question and "?" in line and not (reading.certain or reading.refused)
    if known := lore.called_for(turn.campaign.header.lore, line) if asked else []:
        reply = lore.worded(known[0], draft.view.sheet.name)
        return _to("save", about=about, reply=reply, refusal=None)
    if reading.action:
        steps, guess = [Step.of(reading.action)], state.get("guess", reading)
        unread, reply = reading.rest, reading.reply
        return _to("resolve", steps=steps, unread=unread, reply=reply, guess=guess, about=about)
    if state.get("agreed") and reading.kind in ("answer", "remark") and "?" not in line:
        return _to("save")  # a remark after a yes needs no answer
    refusal = state.get("refusal")  # the engine's, of the model's reading
    if reading.refused:
        refusal = Refusal(code=reading.refused, message=reading.reply)
    offers = map(exact_choices.offer_of, (*reading.choices, *reading.suggestions))
    choices = tuple(each.model_copy(update={"group": "answer"}) for each in offers)
    answered: TurnState = {"about": about, "offers": choices} if choices else {"about": about}
    if refusal and (reading.refused or refusal.code not in _MODELS_FAULT):
        answered["reply"] = _cut_short(refusal, reading.rest)
        return _to("save", **answered | {"refusal": refusal})
    return _to("save", **answered | {"reply": reading.reply, "refusal": None})


def interpret(
    state: TurnState, runtime: Runtime[TurnContext]
) -> Command[Literal["validate", "read", "save"]]:
    """Ask the model for tool calls. Whenever it makes none, the parser's reading stands."""
    model, draft, guess = runtime.context.model, state["draft"], state["guess"]
    readings, refusal = state.get("readings", 0) + 1, state.get("refusal")
    is_barred = refusal and refusal.code not in _MODELS_FAULT
    if model and model.whole and readings > MOST_READINGS and (is_barred or draft.steps):
        return _to("save")  # the parser's guess would be some other deed
    if not model or readings > MOST_READINGS:
        return _without_model(state)
    asking = guess.kind == "answer" and not guess.refused
    # A weak model turns musings into deeds, so for it the grammar says what is an attempt.
    only_answer = asking and not model.whole
    briefing = Briefing(
        "answer" if only_answer else "interpret",
        state["entry"].input,
        draft.view,
        guess=command(guess.action) if guess.action else _shortlist(guess),
        looked_up=guess.reply if asking and model.whole else "",
        rest=state["given"] if draft.steps else "",
        refusal=refusal,
        results=state.get("results", ()),
        must_call=not asking,
    )
    reply = model.brief(briefing)
    if reply and reply.calls and not only_answer:
        model.conversation.called(reply)
        return _to("validate", calls=reply.calls, results=(), readings=readings)
    # Words sent in place of a call are never shown: they might tell of a deed that was not done.
    words = inert(reply.text).strip() if reply and asking and not reply.cut_off else ""
    if words and _is_true(words, draft, model):
        return _to("save", reply=words, voiced=True)
    return _without_model(state)


def validate(
    state: TurnState, runtime: Runtime[TurnContext]
) -> Command[Literal["resolve", "interpret", "read", "save"]]:
    """Turn the model's calls into well-formed steps. One bad call sends them all back."""
    turn, guess, entry = runtime.context, state["guess"], state["entry"]
    assert turn.model
    if isinstance(proposal := tools.validate(state["calls"]), Refusal):
        return _to("interpret", refusal=proposal)
    if proposal.style:
        talk = turn.model.conversation
        talk.style = talk.style.model_copy(update=proposal.style)
        entry = entry.model_copy(update={"style": talk.style})
    if steps := proposal.steps:
        travels = guess.action and guess.action.verb() == "go" == steps[-1].verb
        rest = proposal.then or (guess.rest if travels and len(steps) == 1 else "")
        agreed = exact_choices.repeats(entry.input, steps, turn.offers)
        sure = proposal.sure and turn.model.whole
        return _to("resolve", entry=entry, steps=steps, unread=rest, agreed=agreed, sure=sure)
    results = [None] * len(state["calls"])
    if not (said := proposal.words):
        reply = f"From now on the story is told {turn.model.conversation.style}."
        return _to("save", reply=reply, restyled=True, entry=entry, results=results)
    words = inert(said.text if isinstance(said, tools.Answer) else said.reason).strip()
    if not _is_true(words, state["draft"], turn.model):
        return _to("interpret", refusal=Refusal(code="malformed", message=turn.model.withheld))
    earlier = state.get("refusal")  # the engine's, which these words explain
    refusal = earlier if earlier and earlier.code not in _MODELS_FAULT else None
    if isinstance(said, tools.Decline):
        refusal = refusal or Refusal(code="impossible", message=words)
    return _to("save", reply=words, voiced=True, refusal=refusal, entry=entry, results=results)


def resolve(
    state: TurnState, runtime: Runtime[TurnContext]
) -> Command[Literal["read", "interpret", "save"]]:
    """Give the steps to the engine, which alone rolls dice and changes the game."""
    before, steps, agreed = state["draft"], state["steps"], bool(state.get("agreed"))
    draft, entry, sure = before.copy(), state["entry"], bool(state.get("sure"))
    results, stop = resolve_steps(draft, steps, confirm=entry.confirm, agreed=agreed, sure=sure)
    from_model, acted = steps[0].caller == "model", len(draft.steps) > len(before.steps)
    done: TurnState = {"draft": draft if acted else before, "refusal": None}
    if from_model:
        done["results"] = results
    if not stop:
        return _to("read" if state["unread"] else "save", **done)
    if isinstance(stop, ConsentQuestion):
        done["reply"], done["offers"] = stop
        return _to("save", **done)
    done["refusal"] = stop
    # Only a capable model can be trusted not to repeat the steps that were done.
    can_mend = not acted or _has_arrived(draft) or entry.whole
    if from_model and not agreed and not interruption(draft) and can_mend:
        return _to("interpret", **(done | {"given": ""} if acted else done))
    if not interruption(draft):
        done["entry"] = entry.model_copy(update={"refused": steps[len(results) - 1]})
    done["reply"] = _cut_short(stop, state["unread"] or steps[len(results) :])
    return _to("save", **done)


def save(state: TurnState, runtime: Runtime[TurnContext]) -> Command[Literal["narrate", "__end__"]]:
    """Store the outcome, with prose that needs no model, before any of it is shown."""
    turn, draft, refusal = runtime.context, state["draft"], state.get("refusal")
    seen, last = draft.seen, turn.campaign.last
    story = builtin_narrator.narrate(seen, draft.view, last.number + 1) if seen else ""
    named = [ref.id for event in seen[:1] for ref in (event.whom, event.what) if ref]
    # A yes or no is still awaited after a question, or a line that came to nothing.
    awaited = last.offers if exact_choices.seeks_consent(last.offers) and not draft.steps else ()
    moved_on = exact_choices.seeks_consent(last.offers) and draft.steps and not state.get("agreed")
    if moved_on and not state["entry"].whole:  # a model's telling shows it
        state["reply"] = f"(You did not go ahead with your last plan.) {_aside(state)}".strip()
    outcome: dict[str, object] = {
        "steps": tuple(draft.steps),
        "events": tuple(draft.events),
        "refusal": refusal,
        "narration": f"{story}\n\n{_aside(state)}".strip(),
        "recap": tuple(recap(seen, draft.view)),
        "offers": state.get("offers", awaited),
        "dice": () if refusal and refusal.code == "bad-die" else tuple(draft.dice),
        "about": (*dict.fromkeys([*state.get("about", ()), *named, *last.about]),)[:_MOST_RECENT],
    }
    record = turn.model.record if turn.model else {}
    entry = turn.campaign.append(state["entry"].model_copy(update=outcome | record))
    turn.audience.resolved(seen)
    if turn.model:
        return _to("narrate", entry=entry, reply=state.get("reply", ""))
    Telling(turn.audience).write(entry.narration)
    return _to("__end__", entry=entry)


def narrate(state: TurnState, runtime: Runtime[TurnContext]) -> TurnState:
    """Have the model tell what happened. Only sentences that pass the fact check are shown."""
    turn, entry, draft = runtime.context, state["entry"], state["draft"]
    telling, seen, results = Telling(turn.audience), draft.seen, state.get("results", ())
    model = turn.model
    assert model
    said, notes = entry.label or entry.input, Draft(draft.state, draft.actor)
    briefing = Briefing("narrate", said, draft.view, refusal=entry.refusal, results=results)
    if seen:
        briefing.turn, briefing.awaiting = entry.number, bool(entry.offers)
        briefing.climax = any(e.kind == "quest" and e.what.id == draft.view.chapter for e in seen)
        tell(model, briefing, seen, entry.number, telling, notes)
        # A model that tells the whole turn has put any refusal, or its own answer, in the story.
        known = entry.refusal or state.get("voiced")
        in_the_story = model.whole and known and not (model.failure or model.withheld)
        telling.paragraph("" if in_the_story else _aside(state))
    elif state.get("restyled"):  # show them the new one
        model.conversation.said(entry.narration, results)
        retold = retell(model, turn.campaign, draft.view, "", telling)
        entry = entry.model_copy(update={"retells": retold})
    elif model.conversation.style.is_foreign and not state.get("voiced"):
        model.conversation.said("", results, awaiting=bool(entry.offers))
        translate(model, replace(briefing, task="translate", read_aloud=entry.narration), telling)
    else:
        telling.write(entry.narration)
        model.conversation.said(telling.text, results, awaiting=bool(entry.offers))
        return {}
    told = entry.model_copy(update={"narration": telling.text} | model.record)
    entry = turn.campaign.amend(told, notes.steps, notes.events)
    if notes.steps:
        draft = Draft(notes.state, draft.actor, draft.dice, [*entry.steps], [*entry.events])
    return {"entry": entry, "draft": draft}


def _to(node: _Node, **update: Unpack[TurnState]) -> Command[_Node]:
    return Command(goto=node, update=update)


def _without_model(state: TurnState) -> Command[Any]:
    if not state["given"]:  # the model's calls got part of the way
        return _to("save")
    return _to("read", unread=state["given"], parser_only=True)


def _needs_model(state: TurnState, reading: Reading, *, whole: bool) -> bool:
    draft = state["draft"]
    # A capable model answers in the story's voice. "Look" or "my gear" wants only the facts.
    chatting = reading.kind == "answer" and len(state["unread"].split()) > _TERSE
    looking = state["unread"].lower() == "look"
    # In a story that it tells, much of the scene is in its prose and not in the engine.
    told = bool(draft.view.goal) and (looking or bool(reading.refused))
    wanted = whole and (told or (chatting and not draft.steps))
    settled = (reading.certain or looking) and not wanted
    if settled or state.get("parser_only") or draft.view.ended or interruption(draft):
        return False
    offered = [tool.name for tool in tools.offered(state["entry"].context)]
    return not reading.action or reading.action.verb() in offered


def _shortlist(reading: Reading) -> str:
    """A small model picks from the parser's best few more surely than from all its tools."""
    return " or ".join(f"`{each.command}` ({each.label})" for each in reading.choices)


def _has_arrived(draft: Draft) -> bool:
    return any(step.verb == "go" for step in draft.steps)


def _situation(state: TurnState, campaign: Campaign) -> Situation:
    draft, turn = state["draft"], campaign.last_turn()
    last = tools.action_of(turn.steps[-1]) if turn and turn.steps else None
    return situation(
        draft.state,
        draft.actor,
        (*state.get("about", ()), *campaign.last.about),
        last if isinstance(last, Action) else None,
        continuing=bool(draft.steps),
        seen=draft.view,
    )


def _is_true(words: str, draft: Draft, model: TurnCalls) -> bool:
    problem = contradiction(words, model.fact_check(draft.seen, draft.view), capable=model.whole)
    model.withheld = problem or model.withheld
    return not problem


def _label(draft: Draft, steps: Sequence[Step]) -> str:
    """An exact command in words, for the story and for /undo."""
    action = tools.action_of(steps[0]) if steps else None
    plan = engine.plan(draft.state, draft.actor, action) if isinstance(action, Action) else None
    return plan.label if isinstance(plan, Plan) else ""


def _cut_short(refusal: Refusal, rest: object) -> str:
    return f"{refusal.message} The rest of your plan will have to wait." if rest else ""


def _aside(state: TurnState) -> str:
    refusal = state.get("refusal")
    return state.get("reply") or (refusal.message if refusal else "")
