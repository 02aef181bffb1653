// Choosing an adventure, the rules and a character. All of it is kept until the game begins.

import { get, post, upload } from "./api.js";
import { address, firstLines } from "./campaigns.js";
import { characterMaker } from "./character-creation.js";
import { fill, h, refill } from "./dom.js";
import { discard, draft, kept } from "./unsent-text.js";
import { button, cards, field, filePicker, form, screen, select, worker } from "./widgets.js";

export const OWN_STORY = "wasteland";
const [FILE, MADE, DESCRIBED] = ["file", "own", "described"];
const LONGEST_ANSWER = 2000;

/** The player's goal. The front page and this one share what is typed in it. */
export function goalBox(examples) {
  const input = kept(
    "new goal",
    h("textarea", {
      rows: 3,
      maxlength: LONGEST_ANSWER,
      placeholder: "Anything at all. Name names.",
    }),
  );
  // An example never replaces the player's own words.
  const use = (example) => {
    const own = input.value.trim() && !examples.includes(input.value);
    input.value = own ? `${input.value.trim()} ${example}` : example;
    input.focus();
  };
  const element = h(
    "div.stack",
    field("What are you after?", input, "Leave it empty, and the game offers you three goals."),
    h(
      "div.examples",
      { role: "group", "aria-label": "Example goals" },
      examples.map((each) => button(each, () => use(each))),
    ),
  );
  return { element, input };
}

export async function newGamePage(signal, adventure) {
  const choices = await get("choices");
  const chosen = draft("new choices", {
    adventure: OWN_STORY,
    rules: choices.rules[0].id,
    who: choices.rules[0].characters[0].id,
    files: {},
    lore: [],
    draw: String(Math.random()), // for rolled stats: the campaign's own seed stays on the server
  });
  if (adventure) {
    chosen.adventure = adventure;
    history.replaceState(null, "", "#/new"); // or a reload would choose it again
  }
  const { status, say, run } = worker();
  const [tale, cast, workshop, houseRules] = [
    h("div.stack"),
    h("div.stack"),
    h("div"),
    h("div.fields"),
  ];
  const goal = goalBox(choices.goals);
  const description = kept("new described", h("textarea", { rows: 3, maxlength: LONGEST_ANSWER }));
  const campaign = kept("new campaign", h("input", { maxlength: 60 }));
  const seed = kept("new seed", h("input", { maxlength: 100, onchange: showMaker }));
  const language = kept("new language", h("input", { maxlength: 40, placeholder: "English" }));
  const answers = Object.keys(choices.questions)
    .filter((name) => name !== "goal")
    .map((name) => kept(`new ${name}`, h("input", { name, maxlength: LONGEST_ANSWER })));
  const switches = Object.entries(choices.house_rules).map(([name, rule]) => ({
    ...rule,
    control: kept(
      `new house ${name}`,
      select(Object.entries(rule.answers), { name, onchange: showMaker }),
    ),
  }));
  const maker = characterMaker((error) => say(error.message, "bad"));
  const inForce = () => switches.filter(({ only }) => !only || only === chosen.rules);

  const terms = () => ({
    rules: chosen.rules,
    house: inForce().map(({ control }) => `${control.name}=${control.value}`),
    dice: seed.value.trim() || chosen.draw,
  });

  /** A button for a file, with what Overseer made of the last one. */
  function fileRow(kind, label, then) {
    const { status, run } = worker();
    const file = chosen.files[kind];
    const send = (picked) =>
      run(`Reading ${picked.name}`, async () => {
        chosen.files[kind] = await upload(kind, picked, { rules: chosen.rules });
        then(chosen.files[kind]);
      });
    return [
      h(
        "div.row",
        filePicker(label, send, { id: `upload-${kind}` }),
        file && h("p.good", { role: "status" }, `${file.title} is ready. `, file.blurb),
      ),
      status,
    ];
  }

  function showTale() {
    const file = () => fileRow("adventure", "Choose an adventure file", showTale);
    refill(
      tale,
      chosen.adventure === OWN_STORY && goal.element,
      chosen.adventure === FILE && file(),
    );
  }

  function showMaker() {
    const useItsRules = ({ rules }) => {
      chosen.rules = rules;
      showCast();
    };
    refill(
      workshop,
      chosen.who === DESCRIBED &&
        field("Your name, your past and anything that you always carry", description),
      chosen.who === MADE && maker.element,
      chosen.who === FILE && fileRow("character", "Choose a character file", useItsRules),
    );
    if (chosen.who === MADE) maker.use(terms());
  }

  const choose = (what, then) => (id) => {
    chosen[what] = id;
    then();
  };

  function showCast() {
    const people = [
      ...choices.rules.find(({ id }) => id === chosen.rules).characters,
      { id: DESCRIBED, title: choices.described[0], blurb: choices.described[1] },
      { id: MADE, title: "Make your own", blurb: "It takes a minute." },
      { id: FILE, title: "From a file", blurb: "One that you wrote, or exported from a campaign." },
    ];
    refill(
      cast,
      cards("Which rules?", "rules", choices.rules, chosen.rules, choose("rules", showCast)),
      cards("Who are you?", "who", people, chosen.who, choose("who", showMaker)),
    );
    fill(
      houseRules,
      inForce().map(({ question, control }) => field(question, control)),
    );
    showMaker();
  }

  function fileId(kind) {
    if (!chosen.files[kind]) throw new Error(`Choose your ${kind} file first.`);
    return chosen.files[kind].id;
  }

  async function begin() {
    const who = {
      [MADE]: () => maker.typed(),
      [FILE]: () => ({ character_upload: fileId("character") }),
      [DESCRIBED]: () => ({ ready_made: choices.rules[0].characters[0].id, described: true }),
    }[chosen.who];
    const story = Object.fromEntries(answers.map(({ name, value }) => [name, value]));
    if (chosen.adventure === OWN_STORY) story.goal = goal.input.value;
    if (chosen.who === DESCRIBED) {
      if (chosen.adventure !== OWN_STORY || !description.value.trim())
        throw new Error("Describe who you are, in a story of your own, or choose a character.");
      story.backstory = `${description.value} ${story.backstory}`.trim();
      if (story.backstory.length > LONGEST_ANSWER)
        throw new Error(`Keep your description and backstory to ${LONGEST_ANSWER} characters in all.`);
    }
    const { name } = await post("campaigns", {
      ...terms(),
      ...(who?.() ?? { ready_made: chosen.who }),
      ...(chosen.adventure === FILE
        ? { adventure_upload: fileId("adventure") }
        : { adventure: chosen.adventure }),
      campaign: campaign.value,
      seed: seed.value,
      story,
      lore_uploads: chosen.lore.map(({ id }) => id),
    });
    if (language.value.trim()) firstLines.set(name, `/language ${language.value}`);
    discard("new ");
    location.hash = address(name);
  }

  const folded = (title, controls, ...children) =>
    h(
      "details",
      { open: controls.some((each) => each.selectedIndex ?? each.value) },
      h("summary", title),
      children,
    );
  const tales = [
    {
      id: OWN_STORY,
      title: "Your own story",
      blurb: "Name a goal, and the story is written round it.",
    },
    ...choices.adventures.filter(({ id }) => id !== OWN_STORY),
    { id: FILE, title: "An adventure file", blurb: "One that you or a friend wrote." },
  ];
  showTale();
  showCast();
  const content = screen(
    h("h1", "New game"),
    form(
      () => run("Opening the door", begin),
      cards("Which story?", "adventure", tales, chosen.adventure, choose("adventure", showTale)),
      tale,
      cast,
      workshop,
      folded(
        "Your backstory, the setting, the tone and the language",
        [...answers, language],
        h("p.dim", "These shape the story. None of them changes a number."),
        h(
          "div.fields",
          answers.map((each) => field(choices.questions[each.name], each)),
          field("Which language should a model tell it in?", language),
        ),
      ),
      loreFiles(chosen.lore),
      folded(
        "House rules",
        switches.map(({ control }) => control),
        houseRules,
      ),
      folded(
        "Campaign name and seed",
        [campaign, seed],
        h(
          "div.fields",
          field("Campaign name", campaign, "Otherwise it is named after you."),
          field("Seed", seed, "The same seed gives the same dice, rolled stats included."),
        ),
      ),
      h("div.row.begin", h("button.primary", "Begin"), status),
    ),
  );
  return { title: "New game", content };
}

/** Adds to `files`, and takes from it. */
function loreFiles(files) {
  const { status, run } = worker();
  const list = h("ul.stack");
  const row = (file) => {
    const remove = () => {
      files.splice(files.indexOf(file), 1);
      show();
    };
    const label = { "aria-label": `Remove ${file.title}` };
    return h(
      "li.one-line",
      h("p", h("b", file.title), ` ${file.blurb}`),
      button("Remove", remove, label),
    );
  };
  const show = () => fill(list, files.map(row));
  const add = (picked) =>
    run(`Reading ${picked.name}`, async () => {
      files.push(await upload("lore", picked));
      show();
    });
  show();
  return h(
    "details",
    { open: files.length > 0 },
    h("summary", "Your own world, from lore files"),
    h("p.dim", "Text, Markdown, a lorebook or a character card. The story draws on them."),
    list,
    h("div.row", filePicker("Add a lore file", add)),
    status,
  );
}
