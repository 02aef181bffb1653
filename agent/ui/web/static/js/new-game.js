// Choosing an adventure, the rules and a character.

import { get, post } from "./api.js";
import { characterMaker } from "./character.js";
import { fill, h, titled } from "./dom.js";
import { cards, field, form, screen, select, worker } from "./widgets.js";

const OWN = { id: "own", title: "Make your own", blurb: "It takes a minute." };

export async function newGamePage() {
  const choices = await get("choices");
  let [{ id: adventure }] = choices.adventures;
  let [rules] = choices.rules;
  let [{ id: who }] = rules.characters;
  const { status, say, run } = worker();
  const [cast, workshop] = [h("div"), h("div")];
  const campaign = h("input", { maxlength: 60 });
  const seed = h("input", { maxlength: 100, onchange: showMaker });
  const answers = Object.keys(choices.questions).map((name) =>
    h("input", { name, maxlength: 400 }),
  );
  const switches = Object.entries(choices.house).map(([name, values]) =>
    select(
      values.map((each) => [each, each]),
      { name, onchange: showMaker },
    ),
  );
  const draw = String(Math.random()); // the campaign's own seed must stay unknown to the page
  const maker = characterMaker((error) => say(error.message, "bad"));

  const terms = () => ({
    rules: rules.id,
    house: switches.map(({ name, value }) => `${name}=${value}`),
    dice: seed.value.trim() || draw,
  });

  function showMaker() {
    fill(workshop, who === OWN.id && maker.element);
    if (who === OWN.id) maker.use(terms());
  }

  function showCast() {
    const chosen = (id) => {
      who = id;
      showMaker();
    };
    fill(cast, cards("Who are you?", "who", [...rules.characters, OWN], who, chosen));
    showMaker();
  }

  async function begin() {
    const { name } = await post("campaigns", {
      ...terms(),
      ...(who === OWN.id ? maker.typed() : { ready_made: who }),
      adventure,
      campaign: campaign.value,
      seed: seed.value,
      story: Object.fromEntries(answers.map(({ name, value }) => [name, value])),
    });
    location.hash = `#/play/${encodeURIComponent(name)}`;
  }

  showCast();
  const content = screen(
    h("h1", "New game"),
    form(
      () => run("Opening the door", begin),
      cards(
        "Which adventure?",
        "adventure",
        choices.adventures,
        adventure,
        (id) => (adventure = id),
      ),
      cards("Which rules?", "rules", choices.rules, rules.id, (id) => {
        rules = choices.rules.find((each) => each.id === id);
        showCast();
      }),
      cast,
      workshop,
      h(
        "details",
        h("summary", "Your own backstory, goal and tone"),
        h("p.dim", "A model weaves these in. None of them changes a number."),
        h(
          "div.fields",
          answers.map((each) => field(choices.questions[each.name], each)),
        ),
      ),
      h(
        "details",
        h("summary", "Campaign name, seed and house rules"),
        h(
          "div.fields",
          field("Campaign name", campaign, "Otherwise it is named after you."),
          field("Seed", seed, "The same seed gives the same dice."),
          switches.map((each) => field(titled(each.name), each)),
        ),
      ),
      h("div.row", h("button.primary", "Begin"), status),
    ),
  );
  return { title: "New game", content };
}
