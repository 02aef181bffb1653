// A table in play. Every control sends a command that could be typed at `overseer table`.

import { get, post } from "../api.js";
import { announce, fill, h, refill } from "../dom.js";
import { button, once, worker } from "../widgets.js";
import { board } from "./board.js";
import { postPreview } from "./post.js";
import { toolbar } from "./tools.js";
import { nextStep, withoutCommands } from "./next-step-advice.js";

export async function tablePage(signal, name) {
  const path = `tables/${encodeURIComponent(name)}`;
  const { status, say, run } = worker();
  const [where, stages, next] = [h("p.where"), h("div.stages"), h("div.row")];
  const output = h("div.outcome");
  const stop = button("Stop waiting", () => post(`${path}/stop`, {}), { hidden: true });

  /** What the parts of the page share. `send` throws a refusal, and `act` shows it. */
  const desk = { table: await get(path), path, send, act, resolve, retell };
  const preview = postPreview(desk);

  function show() {
    const { table } = desk;
    const title = `Scene ${table.scene}${table.title && `: ${table.title}`}`;
    fill(where, h("b", title), ` ${table.rules} · ${table.clock}`);
    refill(stages, board(desk));
    const { label, line, hint } = nextStep(table);
    const go = once(() => (line === "fight" ? act(line) : resolve(line)));
    const undo = once(() => act("undo"));
    refill(
      next,
      label &&
        button(label, go, { id: "next-step", class: line === "resolve anyway" ? "" : "primary" }),
      button("Undo", undo, { id: "undo" }),
      stop,
      h("p.dim", hint),
    );
    preview.show();
  }

  async function catchUp() {
    const [seen, now] = [desk.table, await get(path)];
    if (desk.table !== seen || now.number === seen.number) return;
    desk.table = now;
    show();
  }

  /** Unless it is `quiet`, the answer is shown under the board. Notes always are. */
  async function send(line, { quiet = false, more = false } = {}) {
    const asked = post(`${path}/commands`, { line, after: desk.table.number });
    const reply = await asked.catch(async (error) => {
      await catchUp();
      throw error;
    });
    if (reply.refused) throw new Error(withoutCommands(reply.text));
    desk.table = reply.table;
    show();
    const text = quiet || reply.is_post ? "" : reply.text;
    const said = [text, ...reply.notes.map(withoutCommands)].filter(Boolean).join("\n");
    if (said || !more) fill(output, said && h("pre.aside", { tabindex: 0 }, said));
    say("");
    announce(said);
    return reply;
  }

  function act(line, options) {
    return run("Working", async () => void (await send(line, options)));
  }

  async function resolve(line) {
    const before = desk.table.draft.narration;
    await act(line, { quiet: true });
    if (desk.table.model && desk.table.draft.narration !== before) await retell();
  }

  async function retell() {
    stop.hidden = false;
    const drafted = async () => void (await send("retell", { quiet: true, more: true }));
    await run("The model is drafting the narration", drafted);
    stop.hidden = true;
  }

  addEventListener("focus", () => catchUp().catch(({ message }) => say(message, "bad")), {
    signal,
  });
  show();
  const content = h(
    "div.game.table",
    h("div.strip", h("h1.tape", desk.table.campaign), where),
    h("div.screen.running", toolbar(desk), stages, h("div.next-step", output, status, next)),
    preview.element,
  );
  return { title: desk.table.campaign, content };
}
