// Questions about the rules. Each answer opens with its reading, which can be changed.

import { get, post } from "../api.js";
import { announce, fill, h } from "../dom.js";
import { button, field, form, select, worker } from "../widgets.js";
import { bars, deskScreen } from "./shared-layout.js";
import { readingForm } from "./question-controls.js";

const EXAMPLES = ["Per 6 Agi 7, easy lock, chances?", "Dex 9, guns 1, odds?", "Can I shoot twice?"];
const MODEL_SAYS = "In the model's words";
const MOST_KEPT = 20;
const cards = []; // kept while a citation is followed
let chosenRules = "";
let followed; // the card that a follow-up builds on

export async function deskPage() {
  const { status, run } = worker();
  const ruleSets = (await get("choices")).rules.map(({ id, title }) => [id, title]);
  const remember = () => (chosenRules = rules.value);
  const rules = select([["", "From the words"], ...ruleSets], { onchange: remember }, chosenRules);
  const question = h("input", { required: true, maxlength: 1000 });
  const answers = h("div", cards.map((each) => each.element).reverse());
  const afresh = button("Start afresh", () => follow(undefined), { class: "quiet" });

  const examples = EXAMPLES.map((text) => button(text, () => add(text), { class: "quiet" }));

  function follow(card) {
    for (const each of examples) each.hidden = Boolean(card);
    followed = card;
    afresh.hidden = !card;
    question.placeholder = card ? "Ask anew, or follow up: and with Agi 9?" : "";
  }

  const add = (text) =>
    run("Looking it up", async () => {
      const card = answerCard(text, ruleSets, followed);
      await card.open(rules.value);
      cards.push(card);
      for (const old of cards.splice(0, cards.length - MOST_KEPT)) old.element.remove();
      answers.prepend(card.element);
      follow(card);
      if (text) question.value = "";
    });

  follow(followed);
  return deskScreen(
    "Rulings",
    "Ask about a rule or the odds. Check how it was read, and change anything that is wrong.",
    form(
      () => add(question.value),
      h("div.ask", field("Rules", rules), field("Question", question), h("button.primary", "Ask")),
    ),
    h(
      "div.row",
      button("Calculator", () => add("")),
      examples,
      afresh,
    ),
    status,
    answers,
  );
}

/** With no question, it is a calculator. `before` is the card that it may be a follow-up to. */
function answerCard(question, ruleSets, before) {
  const [result, waiting] = [h("div.answer"), h("div.row")];
  const { status, say } = worker();
  const reopen = () => open(rules.value).catch((error) => say(error.message, "bad"));
  const rules = select(ruleSets, { onchange: reopen });
  const rulesMark = h("small");
  const rulesField = h("div.figure-read", h("label", h("span", "Rule set"), rules), rulesMark);
  const reading = readingForm(change, rulesField);
  const asked = { question, earlier: before?.asked ?? [], last: before?.reading };
  const card = { open, asked: [...asked.earlier, question].filter(Boolean).slice(-8) };
  let first; // the reading that the changes are made to
  let changes = {};
  let latest = 0; // an answer to any earlier request comes too late
  let stopWaiting = () => {};

  function show(answer) {
    card.reading = answer.reading;
    rules.value = answer.rules;
    const has = (marks) => marks?.includes("rules");
    const mark = has(answer.reading?.assumed) ? "assumed" : "";
    rulesMark.textContent = has(answer.reading?.carried) ? "carried over" : mark;
    rulesField.toggleAttribute("data-mark", Boolean(rulesMark.textContent));
    reading.show(answer);
    fill(result, ruling(answer));
    say(answer.notice ?? "", "bad");
    announce(answer.answer.split("\n")[0]);
  }

  async function open(id) {
    stopWaiting();
    const mine = ++latest;
    const blank = { rules: id || ruleSets[0][0], asks: ["chance"], task: "sneak" };
    const answer = await (question
      ? post("rulings", { ...asked, rules: id, use_model: false })
      : post("readings", { reading: blank, is_calculator: true }));
    if (mine !== latest) return;
    [first, changes] = [answer.reading, {}];
    show(answer);
    if (answer.model) consult(id, answer.model, mine);
  }

  async function consult(id, model, mine) {
    const ticket = String(Math.random());
    stopWaiting = () => {
      stopWaiting = () => {};
      latest++;
      fill(waiting);
      post("rulings/stop", { ticket }).catch(() => {});
    };
    const stop = button("Stop", () => stopWaiting(), { class: "quiet" });
    fill(waiting, h("p.dim", `That is the engine's answer. ${model} is checking the reading…`), stop);
    const answer = await post("rulings", { ...asked, rules: id, ticket }).catch((error) => error);
    if (mine !== latest) return;
    stopWaiting = () => {};
    const isReread = answer.read_as?.startsWith("Read by the model");
    fill(waiting, isReread && h("p.dim", `${model} changed the reading above.`));
    if (answer instanceof Error) return say(answer.message, "bad");
    first = answer.reading;
    show(answer);
  }

  async function change(name, value) {
    stopWaiting();
    fill(waiting);
    delete changes[name]; // so that it comes last
    changes[name] = value;
    const mine = ++latest;
    const sent = { reading: first, changes, is_calculator: !question };
    const answer = await post("readings", sent).catch((error) => error);
    if (mine !== latest) return;
    if (!(answer instanceof Error)) return show(answer);
    fill(result); // the last answer is not for these figures
    say(answer.message, "bad");
  }

  const heading = h("h2.said", question || "Calculator");
  card.element = h("article.ruling", heading, reading.element, status, waiting, result);
  return card;
}

function ruling({ answer, basis, citations, charts, rules }) {
  const [verdict, ...lines] = answer.split("\n");
  const footing = lines.pop().split(" Rules: ")[0]; // the links name the rules
  const link = ({ id, title }) => h("li", h("a", { href: `#/rulebook/${rules}/${id}` }, title));
  const isModels = (line) => line.startsWith(MODEL_SAYS);
  return [
    h("p.verdict", verdict),
    lines.filter((each) => !isModels(each)).map((each) => h("p.working", each)),
    charts.map(chart),
    h("p.dim", h("span.stamp", { "data-basis": basis, "aria-hidden": true }, basis), footing),
    citations.length > 0 && h("ul.citations", { "aria-label": "Rules cited" }, citations.map(link)),
    lines.filter(isModels).map((each) => h("p.models-words", each)),
  ];
}

function chart({ name, dice, results, shifted }) {
  const most = Math.max(...results.map((each) => each.ways));
  const passing = results.filter((each) => each.passes).map((each) => each.result);
  const column = ({ result, ways, passes }) =>
    h("span", { vars: { share: ways / most }, "data-passes": passes }, result);
  const label = `Results that pass: ${passing.join(", ") || "none"}`;
  const row = (each) => ({ ...each, note: each.ratio, marked: each.label === "as is" });
  return h(
    "div.charts",
    h(
      "figure",
      h("figcaption", `${name}: the results of ${dice} that pass`),
      h("div.histogram", { role: "img", "aria-label": label }, results.map(column)),
    ),
    bars("One roll, if it were harder or easier", shifted.map(row)),
  );
}
