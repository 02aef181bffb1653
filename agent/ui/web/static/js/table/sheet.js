// A character's whole sheet, and the Overseer's last word on any of it.

import { h, refill, sentence, titled } from "../dom.js";
import { button, closeDialog, field, figures, form, menu, select, worker } from "../widgets.js";
import { itemPicker, tick } from "./controls.js";
import { seatOf } from "./order-editor.js";
import { withoutCommands } from "./next-step-advice.js";

const FIELDS = {
  "max-hp": "Maximum HP",
  level: "Level",
  bleeding: "Bleeding (HP a turn)",
  crippled: "Crippled (left arm, or none)",
  "knocked-out": "Knocked out (yes or no)",
  "in-cover": "In cover (yes or no)",
  range: "Range (short, intermediate or long)",
  weapon: "Weapon in hand",
  armour: "Armour worn",
  attitude: "Attitude (hostile, wary, neutral or friendly)",
  pronoun: "Pronoun",
  name: "Name",
};

export function openSheet(desk, id) {
  const { status, run } = worker();
  const body = h("div.stack.wide");
  const secret = tick("Keep these changes out of the post");
  const send = (line) =>
    run("Working", async () => {
      const { text, notes } = await desk.send(line);
      refill(body, sheetOf(desk, id, send, change));
      return [text, ...notes.map(withoutCommands)].join("\n");
    });
  const change = (line) => send(line + secret.word());
  refill(body, sheetOf(desk, id, send, change));
  menu(seatOf(desk.table, id).sheet.name, body, secret.element, status);
}

function sheetOf(desk, id, send, change) {
  const { sheet, side, hidden, condition } = seatOf(desk.table, id);
  const { pickers } = desk.table;
  const named = (values) =>
    Object.fromEntries(Object.entries(values).map(([k, v]) => [titled(k), v]));
  const numbers = { hp: "HP", caps: "Caps", ...(side === "party" && { xp: "XP" }) };
  const inputs = Object.keys(numbers).map((name) =>
    h("input", {
      type: "number",
      min: 0,
      required: true,
      name,
      id: `set-${name}`,
      value: sheet[name],
    }),
  );
  const save = () => {
    const changed = inputs.filter(({ name, value }) => Number(value) !== sheet[name]);
    if (changed.length)
      change(`set ${id} ${changed.map(({ name, value }) => `${name}=${value}`).join(" ")}`);
  };
  const scores = [...pickers.stats, ...pickers.skills].map((each) => [each, titled(each)]);
  const which = select([...Object.entries(FIELDS), ...scores], { id: "which" });
  const value = h("input", { required: true, id: "value" });
  const gift = itemPicker(pickers, { id: "gift" });
  const standing = h("input", {
    id: "standing",
    value: pickers.defaults[id],
    placeholder: "attack the nearest foe",
  });
  const thing = (each) =>
    h(
      "li.row.between",
      h(
        "span",
        sentence(each.name),
        each.count > 1 && ` x${each.count}`,
        h("small", ` ${[each.in_use && "in use", each.numbers].filter(Boolean).join(", ")}`),
      ),
      button("Take", () => change(`take ${id} ${each.id}`), {
        class: "quiet",
        "aria-label": `Take ${each.name}`,
      }),
    );
  const remove = () => {
    closeDialog();
    desk.act(`remove ${id}`);
  };
  const line = (action, label, ...fields) =>
    form(action, h("div.pickers", fields, h("button", { id: label }, label)));
  return [
    h("p", sentence(condition)),
    sheet.background && h("p.dim", sheet.background),
    h(
      "div.scores",
      figures(named(sheet.stats)),
      figures(named({ ...sheet.skills, ...sheet.derived })),
    ),
    h("h3", "Carrying"),
    sheet.inventory.length ? h("ul", sheet.inventory.map(thing)) : h("p.dim", "Nothing."),
    line(() => change(`give ${id} ${gift.value}`), "Give", field("Item", gift)),
    h("h3", "Overrule"),
    line(
      save,
      "Save",
      inputs.map((each) => field(numbers[each.name], each)),
    ),
    line(
      () => change(`set ${id} ${which.value}=${value.value}`),
      "Set",
      field("Field", which),
      field("Value", value),
    ),
    side === "party" &&
      line(
        () => send(`default ${id} ${standing.value || "none"}`),
        "Keep",
        field("When absent", standing),
      ),
    h(
      "div.row.starts",
      side !== "party" &&
        sheet.hp > 0 &&
        button(
          hidden ? "Show to the party" : "Hide from the party",
          () => send(`${hidden ? "unhide" : "hide"} ${id}`),
          { id: "hide" },
        ),
      button("Take out of the game", remove, { class: "danger" }),
    ),
  ];
}
