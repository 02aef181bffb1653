// A table in play. Every control sends a command that could be typed at `overseer table`.

import { get, post } from "../api.js";
import { announce, fill, h, refill } from "../dom.js";
import { button, exportMenu, once, worker } from "../widgets.js";
import { board } from "./board.js";
import { composer } from "./composer.js";
import { postPreview } from "./post.js";

const EXPORTS = {
  markdown: "Every post, in Markdown",
  bbcode: "Every post, in BBCode",
  transcript: "Transcript (holds secrets and seeds)",
};
const COMMANDS = { Fight: "fight", "Resolve anyway": "resolve anyway", Undo: "undo", Help: "help" };

export async function tablePage(signal, name) {
  const path = `tables/${encodeURIComponent(name)}`;
  let table = await get(path);
  const { status, say, run } = worker();
  const [where, stages, hint, output] = [h("p.where"), h("div.stages"), h("p.dim"), h("div")];
  const entry = composer(command);
  const preview = postPreview(table.style, command);

  function show() {
    fill(
      where,
      h("b", `Scene ${table.scene}${table.title && `: ${table.title}`}`),
      ` ${table.rules} · ${table.clock}`,
    );
    refill(stages, board(table, entry.open));
    fill(
      hint,
      table.hint.split("`").map((each, index) => (index % 2 ? h("b", each) : each)),
    );
    entry.show(table);
    preview.show(table);
  }

  async function catchUp() {
    const [seen, now] = [table, await get(path)];
    if (table !== seen || now.number === table.number) return;
    table = now;
    show();
  }

  function command(line, accepted) {
    run("Working", async () => {
      const reply = await post(`${path}/commands`, { line, after: table.number }).catch(
        async (error) => {
          await catchUp();
          throw error;
        },
      );
      const { text, notes, refused, is_post: isPost } = reply;
      if (refused) throw new Error(text);
      table = reply.table;
      show();
      accepted?.(text);
      const said = [!isPost && text, ...notes].filter(Boolean).join("\n\n");
      fill(output, said && h("pre.aside", said));
      output.scrollIntoView({ block: "nearest" });
      announce(said);
    });
  }

  addEventListener("focus", () => catchUp().catch(({ message }) => say(message, "bad")), {
    signal,
  });
  show();
  const content = h(
    "div.game.table",
    h("div.strip", h("h1.tape", table.campaign), where),
    h(
      "div.screen",
      h(
        "div.sheet-of-text",
        stages,
        entry.element,
        h(
          "div.row",
          button(
            "Resolve",
            once(() => command("resolve")),
            { class: "primary" },
          ),
          Object.entries(COMMANDS).map(([label, line]) =>
            button(
              label,
              once(() => command(line)),
            ),
          ),
          exportMenu(table.campaign, EXPORTS),
        ),
        h("div", hint, status),
        output,
      ),
    ),
    preview.element,
  );
  return { title: table.campaign, content };
}
