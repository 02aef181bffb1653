// Adding a character: a pasted sheet is shown as fields, each beside its words, to be put right.

import { post } from "../api.js";
import { fill, h, refill, sentence, titled } from "../dom.js";
import { button, closeDialog, field, form, menu, select, worker } from "../widgets.js";
import { itemPicker } from "./controls.js";

const LABELS = { hp: "HP", xp: "XP" };

export function openAdd(desk) {
  const { status, run } = worker();
  const { pickers } = desk.table;
  const text = h("textarea", { rows: 8, required: true });
  const body = h("div.stack.wide");
  let sheets = [];

  const read = () =>
    run("Reading", async () => {
      sheets = await post(`${desk.path}/sheets`, { text: text.value });
      show();
    });

  const add = (words) =>
    run("Adding", async () => {
      await desk.send(`add ${words}`, { quiet: true });
      sheets.shift();
      sheets.length ? show() : closeDialog();
    });

  const reread = (fields) =>
    run("Reading", async () => {
      // What the rules supplied is supplied again, if it is still wanted.
      const own = fields.filter((each) => each.id || each.source);
      const [read] = await post(`${desk.path}/sheets`, { fields: own });
      sheets[0] = { ...read, unused: sheets[0].unused };
      show();
    });

  function show() {
    const [{ fields, unused, problems, build, sheet }, ...rest] = sheets;
    const lacking = ["name", ...pickers.stats].filter(
      (name) => !fields.some((each) => each.name === name),
    );
    const rows =
      fields.length || !build ? [...lacking.map((name) => ({ name, value: "" })), ...fields] : [];
    const change = (old, now) =>
      reread(
        rows.map((each) =>
          each === old ? { source: "you", ...each, doubt: "", other: 0, ...now } : each,
        ),
      );
    const another = (name, id) => () =>
      reread([...rows, { name, id, value: id, number: 1, source: "you" }]);
    const unlearnt = pickers.skills.find((skill) => !fields.some(({ id }) => id === skill));
    refill(
      body,
      rest.length > 0 && h("p.dim", `${rest.length} more to come after this one.`),
      rows.length
        ? h(
            "ul.read",
            rows.map(
              (each, n) =>
                each.name !== "background" && row(pickers, each, n, (now) => change(each, now)),
            ),
          )
        : h("p", `${build.name}, from a character file.`),
      unused.length > 0 && [
        h("h3", "Not used"),
        h(
          "ul.dim",
          unused.map((each) => h("li", each)),
        ),
      ],
      problems.map((each) => h("p.doubt", each)),
      h(
        "div.row",
        rows.length > 0 && [
          button("Add a skill", another("skill", unlearnt), { id: "add-skill" }),
          button("Add an item", another("item", "rope"), { id: "add-item" }),
        ],
        button("Back", paste),
        build &&
          button(
            problems.length ? `Add ${build.name} anyway` : `Add ${build.name}`,
            () => add((problems.length ? "anyway " : "") + sheet),
            { class: "primary", id: "add" },
          ),
      ),
    );
  }

  function paste() {
    sheets = [];
    const ready = pickers.ready_made.map((each) => button(titled(each), () => add(each)));
    fill(
      body,
      form(
        read,
        field("Paste one sheet or several", text),
        h("div.row", h("button.primary", "Read it")),
      ),
      h("div.row.starts", h("span.dim", "Or ready-made:"), ready),
    );
  }

  paste();
  menu("Add a character", body, status);
}

function row(pickers, { name, value, id, number, source, doubt }, n, change) {
  const label = LABELS[name] ?? titled(name);
  const attributes = { id: `field-${n}`, "aria-label": label };
  const typed = ({ target }) =>
    change({ value: target.value, number: parseInt(target.value) || 0, source: source || "you" });
  const picked = ({ target }) =>
    change({
      id: target.value,
      value: target.value,
      number: id ? number : 1,
      source: source || "you",
    });
  const skills = [["", "Left out"], ...pickers.skills.map((each) => [each, titled(each)])];
  const count = h("input", {
    type: "number",
    min: 0,
    value: number,
    id: `count-${n}`,
    "aria-label": name === "skill" ? `Level of ${value}` : `Number of ${value}`,
    onchange: ({ target }) => change({ number: Number(target.value) }),
  });
  const control = {
    skill: () => [select(skills, { ...attributes, onchange: picked }, id), id && count],
    item: () => [
      itemPicker(
        pickers,
        { ...attributes, onchange: picked },
        id,
        value && !id ? sentence(value) : "Left out",
      ),
      id && count,
    ],
    line: () => "",
  }[name];
  return h(
    "li",
    h("b", label),
    h("div.value", control ? control() : h("input", { ...attributes, value, onchange: typed })),
    h(
      "div",
      h(
        "p.source",
        source && source !== "you" ? h("q", source) : source ? "Set by you" : "Not on the sheet",
      ),
      doubt && h("p.doubt", doubt),
    ),
  );
}
