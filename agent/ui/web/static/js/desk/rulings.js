// Questions about the rules, answered with their working, their citations and a chart.

import { post } from "../api.js";
import { announce, fill, h } from "../dom.js";
import { button, field, form, worker } from "../widgets.js";
import { bars, deskScreen, rulesChooser } from "./frame.js";

const EXAMPLES = {
  special: ["Per 6 Agi 7, easy lock, chances?", "How does bleeding work?"],
  "2d6": ["Dex 9, guns 1, chance to hit?", "How does healing work?"],
};
const MOST_KEPT = 20;
const asked = []; // kept while a citation is followed

export async function deskPage() {
  const { status, run } = worker();
  const rules = await rulesChooser(showExamples);
  const question = h("input", { required: true });
  const [examples, answers] = [h("div.row"), h("div", asked.map((each) => each.element).reverse())];

  function showExamples() {
    const example = (text) => button(text, () => ask(text), { class: "quiet" });
    fill(examples, EXAMPLES[rules.current().id]?.map(example));
  }

  const ask = (text) =>
    run("Looking it up", async () => {
      const { id } = rules.current();
      const earlier = asked.filter((each) => each.id === id).map((each) => each.text);
      const answer = await post("rulings", { question: text, rules: id, earlier });
      asked.push({ id, text, element: ruling(text, answer, id) });
      asked.splice(0, asked.length - MOST_KEPT);
      answers.prepend(asked.at(-1).element);
      question.value = "";
      announce(answer.answer);
    });

  showExamples();
  return deskScreen(
    "Rulings",
    "Ask about a rule or the odds, then follow up: “and with Agi 9?”",
    form(
      () => ask(question.value),
      h("div.ask", rules.element, field("Question", question), h("button.primary", "Ask")),
    ),
    examples,
    status,
    answers,
  );
}

function ruling(question, { answer, basis, citations, charts, notice }, rules) {
  const [verdict, ...working] = answer.split("\n");
  const footing = working.pop().split(" Rules: ")[0]; // the links name the rules
  const link = ({ id, title }) => h("li", h("a", { href: `#/rulebook/${rules}/${id}` }, title));
  return h(
    "article.ruling",
    h("h2.said", question),
    notice && h("p.bad", notice),
    h("p.verdict", verdict),
    working.map((each) => h("p.working", each)),
    charts.map(chart),
    h("p.dim", h("span.stamp", { "data-basis": basis, "aria-hidden": true }, basis), footing),
    citations.length > 0 && h("ul.citations", { "aria-label": "Rules cited" }, citations.map(link)),
  );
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
