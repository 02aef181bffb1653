"""Long games, played by a bot through the whole product."""

from agent.authoring.playtest_bots import RandomBot, SensibleBot
from agent.campaign import saved_campaigns
from agent.solo import new_campaign
from agent.solo.session import Session
from rules import content


def wasteland(name=None, model=None, settings=None, adventure="wasteland", seed="1"):
    party = [content.character("juno", "special")]
    campaign = new_campaign.begin(
        new_campaign.new_header(party, adventure, seed, ["death=left-for-dead"])
    )
    return Session(saved_campaigns.keep(campaign, name) if name else campaign, settings, model)


def moves(game, seed="1"):
    """Commands without end. The bot takes back a death, as a player would."""
    bot, fallback = SensibleBot(seed), RandomBot(seed)
    while True:
        if not game.view.options:
            yield from ["/undo"] * 5
            yield fallback.choose(game.view).command
            continue
        if not (option := bot.choose(game.view)):
            bot, option = (
                SensibleBot(f"{seed}{game.campaign.last.turn}"),
                fallback.choose(game.view),
            )
        yield option.command


def play_to(game, turn, commands):
    while game.campaign.last.turn < turn:
        game.play(next(commands))
