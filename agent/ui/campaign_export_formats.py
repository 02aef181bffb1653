"""A campaign in the forms that can leave Overseer."""

from collections.abc import Iterator

from agent.authoring.character_export import to_toml
from agent.campaign import transcript_files
from agent.campaign.store import Campaign
from agent.language.markup import BBCode, Markdown, Markup
from agent.narrate.rolls_and_changes import changes, roll_line
from agent.ui.story_passages import passages
from rules.character_export import written_down
from rules.view import view, visible


def export(campaign: Campaign, form: str) -> Iterator[str]:
    """The text of a 'transcript', a 'character' file, or the story in 'markdown' or 'bbcode'."""
    if form == "transcript":
        return transcript_files.lines(campaign)
    if campaign.header.mode == "table":
        from agent.table.compose_forum_post import story

        return story(campaign, form)
    if form == "character":
        return iter([to_toml(written_down(campaign.state, campaign.state.game.party[0]))])
    markup = Markdown() if form == "markdown" else BBCode()
    return (f"{block}\n\n" for block in _story(campaign, markup))


def _story(campaign: Campaign, markup: Markup) -> Iterator[str]:
    """Secrets and undone turns stay out."""
    names = ", ".join(each.name for each in campaign.state.party)
    scene = view(campaign.state, campaign.state.game.party[0])
    yield markup.heading(scene.title)
    yield markup.text(f"{names}; {campaign.state.rules.TITLE}.")
    for told in passages(campaign.entries("standing")):
        seen = visible(told.entry.events)
        if told.heading:
            yield markup.heading(told.heading)
        if told.said:
            yield markup.quote(told.said)
        if rolls := [roll_line(event) for event in seen if event.roll]:
            yield markup.folded("Rolls", rolls)
        if told.body:
            yield markup.text(told.body)
        if notes := changes(seen, scene):
            yield markup.text(f"({' · '.join(notes)})")
    if scene.ended:
        yield markup.heading(f"The end: {scene.ended}")
