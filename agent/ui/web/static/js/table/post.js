// The next forum post: as it will read, and as markup to copy.

import { fill, h, paragraphs } from "../dom.js";
import { button, field, once, select, worker } from "../widgets.js";

const STYLES = [
  ["hider", "BBCode, [hider]"],
  ["spoiler", "BBCode, [spoiler]"],
  ["markdown", "Markdown"],
];

export function postPreview(lastStyle, command) {
  let table;
  const { status, say } = worker();
  const style = select(STYLES, { onchange: () => show(table) }, lastStyle);
  const markup = h("textarea", { readonly: true, rows: 6 });
  const [heading, reading] = [h("h2"), h("div.reading")];

  function show(latest) {
    table = latest;
    markup.value = table.markup[style.value];
    fill(heading, `Draft of post ${table.draft.number}`);
    fill(reading, asRead(table.draft));
    say("");
  }

  async function copy() {
    try {
      await navigator.clipboard.writeText(markup.value);
      say("Copied.");
    } catch {
      markup.select();
      say("The browser would not copy it. It is selected, so press Ctrl-C.");
    }
  }

  const element = h(
    "aside.screen",
    { "aria-label": "Forum post" },
    h(
      "div.sheet-of-text",
      heading,
      h(
        "div.row.ends",
        field("Style", style),
        button("Publish", once(publish), { class: "primary" }),
        button("Copy", copy),
      ),
      status,
      reading,
      field("Markup", markup),
    ),
  );

  /** The published post stays up to be copied, until the next command. */
  function publish() {
    command(`publish ${style.value}`, (text) => {
      markup.value = text;
      fill(heading, `Post ${table.published.number}, published`);
      fill(reading, asRead(table.published));
      say("Copy it to your forum. The next post starts from here.");
    });
  }

  return { element, show };
}

function asRead({ title, narration, rolls, overrides, status, seeds }) {
  const lines = (texts) => texts.map((each) => h("p", each));
  const folded = (name, texts) =>
    texts.length > 0 && h("details", h("summary", name), lines(texts));
  return [
    h("h3", title),
    h("div.prose", paragraphs(narration)),
    folded(
      "Rolls",
      rolls.flatMap((each) => [each.heading, ...each.lines]),
    ),
    folded("The Overseer's overrides", overrides),
    status.length > 0 && h("blockquote.working", lines(status)),
    h("small", lines(seeds)),
  ];
}
