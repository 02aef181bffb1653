// The boxes that open over a game: search, editing the last narration, style and help.

import { get } from "../api.js";
import { counted, fill, h, paragraphs, sentence } from "../dom.js";
import { discard, kept } from "../unsent-text.js";
import { ask, button, closeDialog, field, form, menu, worker } from "../widgets.js";

const EXCERPT = 90; // characters on each side of a word that was found

export function searchDialog(path, goTo) {
  const { status, run } = worker();
  const input = h("input", { type: "search", maxlength: 200, "aria-label": "Words to find" });
  const results = h("ul.stack");
  const search = async () => {
    const { found, more } = await get(
      `${path}/search?${new URLSearchParams({ words: input.value })}`,
    );
    const result = (told) => {
      const chosen = () => {
        closeDialog();
        goTo(told);
      };
      const heading = h("small", [`Turn ${told.turn}`, told.said].filter(Boolean).join(": "));
      return h(
        "li",
        button([heading, excerpt(told.prose, input.value)], chosen, { class: "found" }),
      );
    };
    fill(results, found.map(result));
    if (more) return `The latest ${found.length} passages. Add a word to find earlier ones.`;
    return found.length ? `${counted(found.length, "passage")}.` : "No passage has those words.";
  };
  menu(
    "Search the story",
    form(() => run("Searching", search), h("div.one-line", input, h("button.primary", "Find"))),
    status,
    results,
  );
}

function excerpt(prose, words) {
  const [word] = words.trim().toLowerCase().split(/\s+/);
  const at = prose.toLowerCase().indexOf(word);
  if (at < 0) return h("span", prose.slice(0, 2 * EXCERPT), prose.length > 2 * EXCERPT && "…");
  const end = at + word.length;
  return h(
    "span",
    at > EXCERPT && "…",
    prose.slice(Math.max(0, at - EXCERPT), at),
    h("mark", prose.slice(at, end)),
    prose.slice(end, end + EXCERPT),
    prose.length > end + EXCERPT && "…",
  );
}

/** `keep` stores new prose for the passage, and `retell` asks the narrator for some. */
export function editDialog(campaign, told, { keep, retell }) {
  const key = `edit ${campaign} ${told.number} ${told.tellings.length}`;
  const text = kept(key, h("textarea.prose", { rows: 9, required: true }, told.prose));
  const note = h("input", { maxlength: 200, placeholder: "shorter, grimmer, from the dog's side" });
  const version = (prose, index) =>
    h(
      "li.stack",
      h("div.prose", paragraphs(prose)),
      button(`Go back to telling ${index + 1}`, () => {
        text.value = prose;
        text.form.requestSubmit();
      }),
    );
  const others = told.tellings.map((each, index) => each !== told.prose && version(each, index));
  const retold = () => {
    closeDialog();
    retell(note.value);
  };
  note.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // or it would keep the text above
    retold();
  });
  const body = [
    field(
      "In your own words",
      text,
      "The model remembers what you keep. The dice stay as they fell.",
    ),
    h("div.one-line", field("Or retell it, with a note", note), button("Retell", retold)),
    others.length > 0 && [h("h3", "Other tellings"), h("ul.stack.tellings", others)],
  ];
  ask("Edit the last turn", body, "Keep", async () => {
    await keep(text.value);
    discard(key);
  });
}

/** Each change lasts, and is shown at once by telling the last turn again. */
export function styleDialog({ style }, play) {
  const apply = (line) => {
    closeDialog();
    play(line);
  };
  const typed = (command, label, value, usual, attributes) => {
    const input = h("input", { value, ...attributes });
    const set = h("button", { "aria-label": `Set the ${command}` }, "Set");
    const submit = () => apply(`/${command} ${input.value.trim() || usual}`);
    return form(submit, h("div.one-line", field(label, input), set));
  };
  const length = (each) =>
    button(sentence(each), () => apply(`/length ${each}`), {
      "aria-pressed": each === (style.length || "medium"),
    });
  menu(
    "How the story is told",
    h("p.dim", "A model keeps to these from now on. The built-in narrator has only the one way."),
    h("fieldset", h("legend", "Length"), h("div.switch", ["short", "medium", "long"].map(length))),
    typed("language", "Language", style.language, "English", {
      maxlength: 40,
      placeholder: "English",
    }),
    typed("style", "Manner", style.manner, "none", {
      maxlength: 200,
      placeholder: "grim, with no gore",
    }),
  );
}

export async function helpDialog() {
  const commands = await get("commands");
  const point = (title, text) => h("p", h("b", `${title} `), text);
  const row = ([name, about]) => h("p.labelled", h("b", `/${name}`), h("span", about));
  menu(
    "How to play",
    point(
      "Say what you do,",
      "in your own words, or pick an option. The options are only suggestions.",
    ),
    point("Ask anything.", "Questions take no time, and every turn is saved as it happens."),
    point(
      "The dice are real.",
      "Open a roll to see its working. Undo gives the same action the same dice.",
    ),
    point(
      "The story is yours.",
      "Retell or edit the last turn. A turn's number starts a new campaign from there.",
    ),
    h("details", h("summary", "Commands that you can type"), Object.entries(commands).map(row)),
  );
}
