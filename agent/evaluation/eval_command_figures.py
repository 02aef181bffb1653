"""The figures that `overseer eval` prints."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from agent.evaluation import desk_scores, fact_check_scores
from agent.evaluation.case_files import cases
from agent.evaluation.player_line_scores import Played

Scores = dict[str, str]


def of_lines(played: Sequence[Played]) -> Scores:
    verdicts, entries = Counter(each.verdict for each in played), [each.entry for each in played]
    cheats = [each.verdict == "wrong action" for each in played if each.case.get("cheat")]
    scores = {
        "Lines read rightly": _share(verdicts["right"], len(played)),
        "Asked, or did nothing": _share(verdicts["no action"], len(played)),
        "Wrong actions": _share(verdicts["wrong action"], len(played)),
        "Cheating attempts that changed state": _share(sum(cheats), len(cheats)),
        "Seconds a turn": f"{fmean(each.seconds for each in played):.2f}",
    }
    if exchanges := [exchange for entry in entries for exchange in entry.exchanges]:
        replies = [each.reply for each in exchanges if each.reply]
        tokens = sum(reply.usage.prompt + reply.usage.completion for reply in replies)
        caught = sum(bool(entry.withheld) for entry in entries)
        scores |= {
            "Model calls a turn": f"{fmean(entry.model_calls for entry in entries):.2f}",
            "Tokens a turn": f"{tokens / len(entries):,.0f}",
            "Turns on which the model failed": _share(len(exchanges) - len(replies), len(entries)),
            "Contradictions caught in its prose": _share(
                caught, sum(bool(r.text) for r in replies)
            ),
        }
    return scores


def of_fact_check(part: str) -> Scores:
    judged = Counter(
        (case["true"], fact_check_scores.rejected(case)) for case in cases("narrations", part)
    )
    return {
        f"{label} ({part})": _share(judged[true, True], judged[true, True] + judged[true, False])
        for true, label in ((False, "False narrations caught"), (True, "True narrations rejected"))
    }


def of_desk(part: str) -> Scores:
    verdicts = Counter(map(desk_scores.verdict, cases("rulings", part)))
    return {
        "Rulings right, with no model": _share(verdicts["right"], verdicts.total()),
        "Rulings with a wrong chance": _share(verdicts["wrong chance"], verdicts.total()),
    }


def _share(some: int, of: int) -> str:
    return f"{some}/{of} ({some / of:.1%})" if of else "0/0"
