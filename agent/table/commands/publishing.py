"""Commands for the post, for scenes and their seeds, and for rulings."""

from typing import cast, get_args

from agent.table import compose_forum_post, model_narration
from agent.table.command_draft import TableDraft
from agent.table.new_table import scene_seed
from agent.table.post_markup_styles import render
from agent.table.records import DiceScene, Post, Style
from rules.base_types import Refused
from rules.overseer import Reseed
from rules.view import listed, words

MAX_TITLE = 80
MAX_RULING = 400
MAX_RULINGS = 200


def preview(draft: TableDraft, text: str) -> str:
    return render(compose_forum_post.draft(draft.campaign, draft.table), _style(draft, text))


def publish(draft: TableDraft, text: str) -> str:
    number, _, rest = text.partition(" ") if text[:1].isdecimal() else ("", "", text)
    table = draft.table = draft.table.but(style=_style(draft, rest))
    post = compose_forum_post.draft(draft.campaign, table)
    if number:
        post = _earlier(draft, number)
    elif compose_forum_post.has_news(post) or not table.post:
        spent = {"closed": (), "narration": None, "drafted": None, "overruled": ()}
        draft.table = table.but(post=post, published=draft.number, **spent)
    else:
        post = table.post
        draft.notes.append("Nothing has happened since the last post, so this is it again.")
    return render(post, table.style)


def narrate(draft: TableDraft, text: str) -> str:
    if text:
        own = None if text.lower() == "reset" else (draft.number, text)
        draft.table = draft.table.but(narration=own, drafted=None)
    return (
        compose_forum_post.draft(draft.campaign, draft.table).narration
        or "There is no narration yet."
    )


def retell(draft: TableDraft, text: str) -> str:
    return model_narration.retell(draft, " ".join(text.split())[:MAX_RULING])


def scene(draft: TableDraft, text: str) -> str:
    table, dice, title = draft.table, draft.state.dice, " ".join(text.split())
    if len(title) > MAX_TITLE:
        raise Refused("too-long", f"A title can hold {MAX_TITLE} characters at most.")
    if holder := next((name for name, order in table.orders.items() if order.locked), None):
        name = draft.state.character(holder).name
        raise Refused("dice-held", f"{name} holds dice rolled in advance. Resolve them first.")
    if not (dice.open or dice.secret):
        draft.table = table.but(title=title or table.title)
        named = f"Scene {table.scene.number} is now called: {title}"
        return named if title else "Nothing has been rolled in this scene, so it stays open."
    number = table.scene.number + 1
    seed = scene_seed(draft.campaign.header, number) if table.repeatable else draft.next_seed
    closed = table.scene.model_copy(update={"title": table.title, "dice": (dice.open, dice.secret)})
    draft.table = table.but(
        scene=DiceScene(number=number, seed=seed), title=title, closed=(*table.closed, closed)
    )
    draft.do(Reseed(seed=seed))
    return (
        f"Scene {number - 1} is closed, and cannot be undone. The next post reveals its seed, "
        f"and opens scene {number} with the hash of a fresh one."
    )


def ruling(draft: TableDraft, text: str) -> str:
    rulings, text = list(draft.table.rulings), " ".join(text.split())
    verb, _, number = text.lower().partition(" ")
    if verb == "remove" and number.isdecimal():
        if number not in map(str, range(1, len(rulings) + 1)):
            raise Refused("not-found", f"There is no ruling {number[:10]}.")
        del rulings[int(number) - 1]
    elif len(text) > MAX_RULING or (text and len(rulings) >= MAX_RULINGS):
        limits = f"{MAX_RULINGS} rulings of {MAX_RULING} characters"
        raise Refused("too-long", f"A campaign holds at most {limits}.")
    elif text and text not in rulings:
        rulings.append(text)
    draft.table = draft.table.but(rulings=tuple(rulings))
    return "\n".join(f"{n}. {each}" for n, each in enumerate(rulings, 1)) or "No rulings yet."


def rule(draft: TableDraft, text: str) -> str:
    """A question that names one of the party is answered from their sheet."""
    from agent.desk.rulings import answer  # slow to import

    state, said = draft.state, words(text)
    who = next((each for each in state.party if words(each.name) & said), None)
    question = " ".join(w for w in text.split() if not (who and words(w) & words(who.name)))
    return answer(question, state.rules.NAME, who, state.house, draft.table.rulings).text


def rolls(draft: TableDraft, text: str) -> str:
    listed = compose_forum_post.listed_rolls(draft.campaign, draft.table)
    return "\n".join(each.text for each in listed) or "Nothing has been rolled since the last post."


def _style(draft: TableDraft, text: str) -> Style:
    forum_style = "hider" if draft.table.style in ("markdown", "discord") else draft.table.style
    other_names: dict[str, str] = {"": draft.table.style, "bbcode": forum_style, "md": "markdown"}
    if (name := other_names.get(text.lower(), text.lower())) not in get_args(Style):
        raise Refused("usage", f"The styles are {listed(get_args(Style))}.")
    return cast("Style", name)


def _earlier(draft: TableDraft, number: str) -> Post:
    posts = {str(each.number): each for each in compose_forum_post.published(draft.campaign)}
    if number not in posts:
        raise Refused("not-found", f"There is no post {number[:10]}: {len(posts)} so far.")
    return posts[number]
