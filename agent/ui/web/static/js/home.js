// The front page: campaigns to continue, and the way to a new one.

import { get } from "./api.js";
import { h } from "./dom.js";
import { screen } from "./widgets.js";

export async function homePage() {
  const [campaigns, { model }] = await Promise.all([get("campaigns"), get("model")]);
  const solo = campaigns.filter((each) => each.mode !== "table");
  const content = screen(
    h(
      "div.splash",
      h("img", { src: "mark.svg", alt: "", width: 84, height: 84 }),
      h("h1", "Overseer"),
      h("p.motto", "The bombs fell long ago. The dice are honest."),
      h("a.button.primary", { href: "#/new" }, "New game"),
      h(
        "p.dim",
        model
          ? `Narrated by ${model}. `
          : "The built-in narrator is on duty, and needs no set-up. ",
        h("a", { href: "#/model" }, model ? "Change the model" : "Add a model"),
      ),
    ),
    solo.length > 0 && [h("h2", "Continue"), saves(solo, "play")],
  );
  return { title: "Campaigns", content };
}

export function saves(campaigns, page) {
  return h(
    "ul.cards",
    campaigns.map((each) => h("li", save(each, page))),
  );
}

function save({ name, played, adventure, rules, party, turn, ended, problem }, page) {
  if (problem) return h("div.card", h("strong", name), h("span.bad", problem));
  const when = new Date(played).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h(
    "a.card",
    { href: `#/${page}/${encodeURIComponent(name)}` },
    h("strong", name),
    h("span", `${party.join(", ") || "A party"} in ${adventure}`),
    h("small", `${rules} · ${ended ? `ended: ${ended}` : `turn ${turn}`} · ${when}`),
  );
}
