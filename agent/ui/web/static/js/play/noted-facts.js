// The facts that the story holds to: the oracle's answers, and what has been noted.

import { h } from "../dom.js";
import { actions, commandForm, entry, fetched, listed } from "./panel-parts.js";

const isAnswer = ({ text }) => /\? (Yes|No)\b/.test(text);

export function oraclePanel(path, play) {
  const asking = commandForm("oracle", "Ask a yes-or-no question", "Ask", path, play);
  asking.querySelector("input").placeholder = "Is the bridge still standing?";
  const answers = fetched(`${path}/memory`, ({ facts }) =>
    listed(
      facts.filter(isAnswer).map(({ name, text }) => entry(name, "", h("p.flavour", text))),
      "You have asked nothing yet.",
    ),
  );
  const about = "When the story has not said, let the dice decide. The answer stays true.";
  return (game) => [h("p.dim", about), asking, answers(game)];
}

export function memoryPanel(path, play) {
  const noting = commandForm("remember", "Something to remember", "Note", path, play);
  noting.querySelector("input").placeholder = "I owe Ruth a favour";
  const fact = ({ id, name, text }) =>
    entry(
      name,
      "",
      h("p.flavour", text),
      actions({ Forget: `/forget ${id.replace("fact-", "")}` }, text, play),
    );
  const noted = fetched(`${path}/memory`, ({ facts }) =>
    listed(facts.map(fact), "Nothing has been noted yet."),
  );
  const about = "The Overseer keeps to these facts. None of them changes a number.";
  const lookUp = commandForm("lore", "Look something up in it", "Look", path, play);
  return (game) => [
    h("p.dim", about),
    noting,
    noted(game),
    game.lore && [h("h3", "Your lore"), h("p.dim", game.lore), lookUp],
  ];
}
