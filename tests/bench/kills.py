"""Kill a game with SIGKILL at random moments, and check the save after each."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from random import Random

from agent.campaign import saved_campaigns
from agent.solo import new_campaign
from agent.solo.session import Session
from rules import content
from rules.state import dump, fingerprint

NAME = "killed"


def survives_kills(kills, home):
    """What went wrong, if anything. A fresh process does the forking, as threads make it unsafe."""
    command = [sys.executable, "-m", "tests.bench.kills", str(kills)]
    environment = os.environ | {"OVERSEER_HOME": str(home)}
    return json.loads(subprocess.check_output(command, env=environment))


def _play_for_ever(shown, random):
    game = Session(saved_campaigns.load(NAME))
    while True:
        undo = not game.options or random.random() < 0.1
        report = game.play("/undo" if undo else random.choice(game.options).command)
        os.write(shown, f"{report.number} {report.state_hash}\n".encode())


def _problems(shown):
    with closing(saved_campaigns.load(NAME)) as campaign:
        saved = {f"{entry.number} {entry.state_hash}" for entry in campaign.entries()}
        yield from (f"lost {line}" for line in shown if line not in saved)
        state_hash = 0
        for (key,) in campaign.db.execute("SELECT key FROM entity").fetchall():
            state_hash ^= fingerprint(key, dump(campaign.entities.get(key)))
        if state_hash != int(campaign.last.state_hash, 16):
            yield f"entry {campaign.last.number} is half applied"
        if campaign.db.execute("PRAGMA integrity_check").fetchone() != ("ok",):
            yield "the file is damaged"


def _main(kills):
    header = new_campaign.new_header([content.character("juno", "special")], seed="1")
    Session(new_campaign.begin(header)).play("1")  # so that each child starts with its imports done
    saved_campaigns.keep(new_campaign.begin(header), NAME).close()
    random, problems = Random(1), []
    for kill in range(kills):
        hears, says = os.pipe()
        if not (child := os.fork()):
            try:
                _play_for_ever(says, Random(kill))
            finally:
                os._exit(1)
        os.close(says)
        with os.fdopen(hears) as pipe:
            shown = pipe.readline()
            time.sleep(random.uniform(0, 0.04))
            os.kill(child, signal.SIGKILL)
            if os.waitpid(child, 0)[1] != signal.SIGKILL:
                problems.append("the game crashed")
            problems += _problems((shown + pipe.read()).splitlines())
    print(json.dumps(problems))


if __name__ == "__main__":
    _main(int(sys.argv[1]))
