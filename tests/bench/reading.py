"""What reading free text costs: a turn against an option's turn, and the process's peak memory."""

import json
import resource
import subprocess
import sys
from statistics import fmean
from time import process_time

from agent.campaign import saved_campaigns
from agent.language import encoder
from agent.solo import new_campaign
from agent.solo.session import Session
from rules import content

# Each line comes to the same step as its command. None is exact, and none is read twice.
WALK = [
    ("talk maddox topic=case", "So who had it in for Garnet, Warden?"),
    ("talk maddox topic=keys", "I ask him who is able to let themselves into the granary"),
    ("go weigh-house", "time to amble over and see the weigh house for myself"),
    ("attempt desk way=open", "I rifle through the drawers of the dead man's desk"),
    ("attempt outline way=study", "*kneels and peers closely at the chalk outline*"),
    ("talk fitch topic=night", '"Linus, how did Garnet spend his final day?"'),
    ("go square", "let's stroll on back to the square, whistling"),
    ("go shambles", "Juno walks down to the Shambles, eyes open"),
    ("attempt noticeboard way=read", "have a quick read of whatever is pinned to the noticeboard"),
    ("talk yusuf topic=trade", "ask the chandler whether business has been brisk lately"),
]


def game(name):
    header = new_campaign.new_header([content.character("juno", "special")], "short-weight", "1")
    return Session(saved_campaigns.keep(new_campaign.begin(header), name))


def measured():
    game("warm").play("gaze idly at the sky")
    games, seconds = (game("options"), game("text")), ([], [], [])
    for command, line in WALK:
        started = process_time()
        games[1].read_ahead().join()  # as the terminal and the browser do, between turns
        seconds[2].append(process_time() - started)
        for session, said, taken in zip(games, (command, line), seconds[:2], strict=True):
            started = process_time()
            session.play(said)
            taken.append(process_time() - started)
        assert games[0].campaign.last.state_hash == games[1].campaign.last.state_hash, line
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return *map(fmean, seconds), peak / (1e6 if sys.platform == "darwin" else 1e3)


def rows():
    """In a process of its own, so that the memory is one game's."""
    if encoder.problem():
        encoder.download()
    child = subprocess.run([sys.executable, "-m", __name__], capture_output=True, check=True)
    option, text, ahead, peak = json.loads(child.stdout)
    ratio = f"{text / option:.2f}x ({text * 1000:.1f} ms against {option * 1000:.1f})"
    yield "A free-text turn with the encoder, against an option's", ratio, "4x"
    yield "Encoding a scene in the background, between turns", f"{ahead * 1000:.1f} ms", ""
    yield "Peak memory with the encoder", f"{peak:.0f} MB", "300 MB"


if __name__ == "__main__":
    print(json.dumps(measured()))
