"""How well the desk answers sloppy questions with no model."""

import re
from fractions import Fraction
from typing import Any, Literal

from agent.desk.rulings import answer

Verdict = Literal["right", "not right", "wrong chance"]


def verdict(case: dict[str, Any]) -> Verdict:
    ruling = answer(case["question"], case["rules"])
    if "chance" in case and ruling.chance and Fraction(ruling.chance) != Fraction(case["chance"]):
        return "wrong chance"
    text = ruling.answer.lower()
    figures = {
        float(each) for each in re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", text))
    }
    holds = (
        ruling.basis in case["basis"],
        "chance" not in case or ruling.chance is not None,
        all(abs(number) in figures for number in case.get("numbers", ())),
        all(any(_says(text, word) for word in group) for group in case.get("says", ())),
    )
    return "right" if all(holds) else "not right"


def _says(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(word.lower())}(?!\w)", text))
