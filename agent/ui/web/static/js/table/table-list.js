// Play-by-post campaigns to continue, and a form for a new one.

import { get, post } from "../api.js";
import { rulesChooser } from "../desk/shared-layout.js";
import { h } from "../dom.js";
import { saves } from "../campaigns.js";
import { field, form, screen, select, worker } from "../widgets.js";

export async function tablesPage() {
  const [campaigns, { adventures }] = await Promise.all([get("campaigns"), get("choices")]);
  const tables = campaigns.filter((each) => each.mode === "table");
  const { status, run } = worker();
  const rules = await rulesChooser(() => {});
  const campaign = h("input", { maxlength: 60, placeholder: "table" });
  const adventure = select([
    ["", "A blank stage"],
    ...adventures.map(({ id, title }) => [id, title]),
  ]);

  async function start() {
    const chosen = {
      campaign: campaign.value,
      rules: rules.current().id,
      adventure: adventure.value,
    };
    const { name } = await post("tables", chosen);
    location.hash = `#/table/${encodeURIComponent(name)}`;
  }

  const content = screen(
    h("h1", "The table"),
    h(
      "p.lead",
      "You are the Overseer. Paste in your players' posts, resolve, and copy out the reply.",
    ),
    form(
      () => run("Laying the table", start),
      h(
        "div.fields",
        field("Campaign name", campaign),
        rules.element,
        field("Adventure", adventure),
      ),
      h("div.row", h("button.primary", "Start a table"), status),
    ),
    tables.length > 0 && [h("h2", "Continue"), saves(tables)],
  );
  return { title: "The table", content };
}
