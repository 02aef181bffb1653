// The draft and every earlier post: as each will read, and as markup to copy.

import { get } from "../api.js";
import { fill, h, paragraphs, refill } from "../dom.js";
import { discard, kept } from "../unsent-text.js";
import { ask, button, field, once, select, worker } from "../widgets.js";

const STYLES = [
  ["hider", "BBCode, [hider]"],
  ["spoiler", "BBCode, [spoiler]"],
  ["phpbb", "Stock phpBB"],
  ["markdown", "Markdown"],
  ["discord", "Discord"],
];
const EMPHASIS = /\[([bi])\](.+?)\[\/\1\]|(\*\*?)(\S.*?)\3/gs;

export function postPreview(desk) {
  const { status, say, run } = worker();
  const style = select(STYLES, { onchange: draw }, desk.table.style);
  const which = select([], { onchange: choose });
  const [buttons, reading, markup] = [h("div.row"), h("div.reading"), h("div.stack")];
  let shown;

  /** A published post stays up until there is news for the next. */
  function show() {
    const { draft, published } = desk.table;
    shown = draft.has_news || !published ? draft : published;
    const numbers = Array.from({ length: draft.number }, (_, n) => draft.number - n);
    const label = (n) => (n === draft.number ? `Draft of post ${n}` : `Post ${n}, published`);
    fill(
      which,
      numbers.map((n) => h("option", { value: n, selected: n === shown.number }, label(n))),
    );
    draw();
  }

  function choose() {
    run("Fetching", async () => {
      const [number, { draft }] = [Number(which.value), desk.table];
      shown = number === draft.number ? draft : await get(`${desk.path}/posts/${number}`);
      draw();
    });
  }

  function draw() {
    const isDraft = shown === desk.table.draft;
    const messages = shown.messages[style.value];
    const boxes = messages.map((each) => h("textarea", { readonly: true, rows: 6 }, each));
    const part = (n) => (messages.length > 1 ? ` ${n + 1} of ${messages.length}` : "");
    const publish = once(() => desk.act(`publish ${style.value}`));
    refill(
      buttons,
      isDraft && [
        button("Publish", publish, { class: "primary", id: "copy-0" }),
        button("Edit narration", edit, { id: "edit-narration" }),
        desk.table.model && button("Redraft", desk.retell, { id: "redraft" }),
      ],
      !isDraft &&
        boxes.map((box, n) =>
          button(`Copy${part(n)}`, (event) => event.detail > 1 || copy(box), {
            class: "primary",
            id: `copy-${n}`,
          }),
        ),
    );
    fill(
      reading,
      isDraft &&
        desk.table.drafted &&
        h("small", "Drafted by the model, and checked against the dice."),
      asRead(shown),
    );
    fill(
      markup,
      boxes.map((box, n) => field(`Markup${part(n)}`, box)),
    );
    say("");
  }

  function edit() {
    const key = `${desk.path} narration ${desk.table.number}`;
    const text = kept(key, h("textarea.wide", { rows: 12 }, desk.table.draft.editable));
    const hint = "Your BBCode or Markdown is kept, in any style. Empty it to have the draft back.";
    ask("Narration", field("Your words", text, hint), "Save", async () => {
      await desk.send(`narrate ${text.value.trim() || "reset"}`, { quiet: true });
      discard(key);
    });
  }

  async function copy(box) {
    try {
      await navigator.clipboard.writeText(box.value);
      say("Copied.");
    } catch {
      box.select();
      say("The browser would not copy it. It is selected, so press Ctrl-C.");
    }
  }

  const choosers = h("div.pickers", field("Post", which), field("Style", style));
  const element = h(
    "aside.screen",
    { "aria-label": "Forum post" },
    h("div.sheet-of-text", choosers, buttons, status, reading, markup),
  );
  return { element, show };
}

function asRead({ title, narration, own, gains, rolls, overrides, status, seeds }) {
  const lines = (texts) => texts.map((each) => h("p", each));
  const folded = (name, texts) =>
    texts.length > 0 && h("details", h("summary", name), lines(texts));
  return [
    h("h2", title),
    h(
      "div.prose",
      own.split(/\n{2,}/).map((each) => each && h("p", emphasised(each))),
      paragraphs(narration.slice(own.length)),
      paragraphs(gains.join(" ")),
    ),
    folded(
      "Rolls",
      rolls.flatMap((each) => [each.heading, ...each.lines]),
    ),
    folded("Overrides", overrides),
    status.length > 0 && h("blockquote.working", lines(status)),
    h("small", lines(seeds)),
  ];
}

function emphasised(text) {
  const parts = [];
  let end = 0;
  for (const { 0: whole, 1: tag, 2: tagged, 3: stars, 4: starred, index } of text.matchAll(
    EMPHASIS,
  )) {
    parts.push(text.slice(end, index), h(tag ?? (stars === "*" ? "i" : "b"), tagged ?? starred));
    end = index + whole.length;
  }
  return [parts, text.slice(end)];
}
