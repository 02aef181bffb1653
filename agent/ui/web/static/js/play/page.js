// A game in play. Each line is sent with the number of the last entry seen, so that the
// server can refuse one that was meant for a game that has since moved on.

import { follow, get, post } from "../api.js";
import { address, branch, campaignMenu, firstLines } from "../campaigns.js";
import { announce, fill, h, sentence, toast } from "../dom.js";
import { kept } from "../unsent-text.js";
import { button, form, once, worker } from "../widgets.js";
import { editDialog, helpDialog, searchDialog, styleDialog } from "./search-edit-style-dialogs.js";
import { battlefield } from "./fight.js";
import { narratorLine } from "./narrator-status.js";
import { numbered, options } from "./options.js";
import { vitals } from "./panel-parts.js";
import { sidePanel } from "./panels.js";
import { aside, spoken } from "./passage.js";
import { storyLog } from "./story.js";

// Commands whose answer is a panel.
const PANEL_OF = {
  map: "Map",
  journal: "Journal",
  quests: "Journal",
  inventory: "Pack",
  recipes: "Pack",
  sheet: "Sheet",
};
const hasKeyboard = matchMedia("(pointer: fine)");

export async function playPage(signal, name) {
  const path = `games/${encodeURIComponent(name)}`;
  let game = await get(path);
  let busy = false;
  let revealed = 0; // while the story stays scrolled to here, it follows new prose
  const { status, say } = worker();
  const complain = (error) => say(error.message, "bad");
  const narrator = narratorLine(play, () => styleDialog(game, play), complain);
  const branchFrom = (turn) => branch(game.name, "solo", turn, game.turn);
  const log = storyLog(path, game.rules, { branchFrom, complain });
  const side = sidePanel(path, play);
  const [title, where, brief] = [h("h1.tape"), h("p.where"), h("div.brief")];
  const [extra, next] = [h("div"), h("div.next")];
  const input = kept(
    `line ${game.name}`,
    h("input", {
      "aria-label": "What do you do?",
      placeholder: "What do you do?",
      enterkeyhint: "send",
      onkeydown: (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
    }),
  );
  const scroller = h(
    "div.scroller",
    { tabindex: 0, role: "region", "aria-label": "Story" },
    h("div.column", log.element, extra, next),
  );
  const lastTurn = () => game.story.findLast((each) => each.is_turn);

  function show() {
    log.show(game);
    narrator.show(game.narrator);
    side.show(game);
    fill(title, game.title);
    if (title.isConnected) document.title = `${game.title} · Overseer`;
    fill(where, h("b", sentence(game.place)), ` ${game.clock}`);
    fill(brief, vitals(game.sheet));
    fill(next, game.fight && battlefield(game), whatNext(game, play));
  }

  /** Show as much as can be shown without losing the top of what has just happened. */
  function reveal(element) {
    const top = element.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
    scroller.scrollTop += top - 12;
    revealed = scroller.scrollTop;
  }

  function pointOut(element) {
    reveal(element);
    log.element.querySelector(".pointed-out")?.classList.remove("pointed-out");
    element.classList.add("pointed-out");
  }

  function setBusy(value) {
    busy = value;
    if (next.contains(document.activeElement) || side.element.contains(document.activeElement)) {
      (hasKeyboard.matches ? input : scroller).focus({ preventScroll: true });
    }
    next.inert = value;
    content.ariaBusy = value;
  }

  /** With no line, the chapter that is due is written. */
  async function play(line, accepted) {
    if (busy) return toast("The last turn is still being told.");
    setBusy(true);
    showSide(false);
    say("");
    try {
      const { playing } = await post(`${path}/${line ? "turns" : "chapters"}`, {
        line,
        after: game.number,
      });
      accepted?.();
      await watch(playing, game.options.find((each) => each.command === line)?.label ?? line);
    } catch (error) {
      complain(error);
      await catchUp().catch(() => {}); // the first failure is the one to show
    }
    setBusy(false);
  }

  async function watch(ticket, said) {
    fill(extra);
    log.begin({ said });
    reveal(log.latest());
    const end = await follow(ticket, (message) => hear(message, ticket), signal);
    narrator.waitingFor(null);
    say(end.game ? "" : (end.notice ?? ""), "bad");
    if (end.quit) location.hash = "#/";
    if (end.kind !== "done") return catchUp();
    const before = lastTurn();
    const seen = game.story.at(-1).number;
    const fresh = end.game.story.filter(({ number }) => number > seen);
    game = end.game;
    show();
    const { failure } = game.narrator; // the narrator's line already gives this
    const notice = failure && end.notice.startsWith(failure) ? "" : end.notice;
    fill(extra, end.aside && aside(end.aside), notice && h("p.notice", notice));
    if (end.retold && !fresh.length) showRetelling(before);
    else reveal(end.aside ? extra : (log.find(fresh[0]?.number) ?? log.latest()));
    const told = end.aside?.text ?? (end.retold ? [lastTurn()] : fresh).map(spoken).join(" ");
    announce(`${told} ${end.notice}`);
  }

  function showRetelling(before) {
    pointOut(log.find(before.number));
    const same = lastTurn().prose === before.prose;
    toast(same ? "There are no other words for this. Try Edit." : "Retold.");
  }

  function hear(message, ticket) {
    const following = scroller.scrollTop === revealed;
    if (message.kind === "waiting") narrator.waitingFor(ticket);
    say(message.what ?? "", "waiting");
    if (message.kind === "resolved") log.begin(message.passage);
    if (message.kind === "prose") log.extend(message.prose);
    if (following) reveal(log.latest());
  }

  /** Pick up whatever a terminal or another tab has done, or is doing. */
  async function catchUp() {
    game = await get(path);
    log.forget();
    fill(extra);
    await resume();
  }

  async function lookIn() {
    const [seen, now] = [game, await get(path)];
    const idle = !busy && game === seen;
    if (idle && (now.playing || now.number !== game.number)) await catchUp();
  }

  async function resume() {
    show();
    reveal(log.latest());
    if (!game.playing) return;
    setBusy(true);
    await watch(game.playing).finally(() => setBusy(false));
  }

  function showSide(shown) {
    content.dataset.side = toggle.ariaPressed = shown;
    if (shown) side.show(game);
  }

  /** Play what was typed, unless it means something on this page: a number, or a panel's name. */
  function submit() {
    const line = input.value.trim();
    const sent = () => input.value.trim() === line && (input.value = "");
    const word = line.toLowerCase().replace(/^\//, "");
    if (!line) return say("Say what you do, or pick an option.");
    if (Object.hasOwn(PANEL_OF, word) || word === "help" || word === "options") {
      sent();
      return open(word);
    }
    const [, number] = word.match(/^(?:option |#|\(|\[)?(\d+)[)\].!]?$/) ?? [];
    play(numbered(game)[number - 1]?.command ?? line, sent);
  }

  function open(word) {
    if (word === "help") return helpDialog().catch(complain);
    if (word === "options") return (next.querySelector("summary") ?? next).click();
    showSide(true);
    side.choose(PANEL_OF[word]);
  }

  function edit() {
    const told = lastTurn();
    const keep = async (text) => {
      game = await post(`${path}/edits`, { text, after: game.number });
      show();
      pointOut(log.find(told.number));
      toast("Kept.");
    };
    editDialog(game.name, told, { keep, retell: (note) => play(`/retell ${note}`) });
  }

  const ifTold = (action) => () =>
    lastTurn().prose ? action() : toast("A chapter's opening stays as written. Play a turn first.");

  function manage() {
    campaignMenu({ ...game, mode: "solo" }, (renamed) => {
      location.hash = renamed ? address(renamed) : "#/";
      toast(renamed ? `Renamed to ${renamed}.` : `Deleted ${game.name}.`);
    });
  }

  addEventListener("focus", () => lookIn().catch(complain), { signal });
  addEventListener("keydown", ({ key }) => key === "Escape" && narrator.stop(), { signal });

  const toggle = button("Panels", () => showSide(toggle.ariaPressed !== "true"), {
    class: "toggle",
    "aria-pressed": false,
  });
  const tools = {
    Undo: once(() => play("/undo")),
    Retell: once(ifTold(() => play("/retell"))),
    Edit: ifTold(edit),
    Search: () => searchDialog(path, (told) => log.reach(told).then(pointOut, complain)),
    Campaign: manage,
    Help: () => open("help"),
  };
  const caret = h("span.caret", { "aria-hidden": true }, ">");
  const content = h(
    "div.game",
    h("div.strip", title, where, brief, toggle),
    h(
      "div.screen.stage",
      scroller,
      h(
        "div.console",
        h("div.progress", status, narrator.stopper),
        form(submit, caret, input, h("button.primary", "Do it")),
        h(
          "div.tools",
          Object.entries(tools).map(([label, action]) => button(label, action)),
          narrator.element,
        ),
      ),
    ),
    side.element,
  );
  const shown = () => {
    const line = firstLines.get(game.name);
    firstLines.delete(game.name);
    resume().then(() => (line || game.chapter_due) && play(line), complain);
    if (hasKeyboard.matches) input.focus();
  };
  return { title: game.title, content, shown };
}

function whatNext(game, play) {
  if (game.ended) return ending(game);
  if (game.between_chapters) return onward(play);
  if (!game.chapter_due) return options(game, play);
  const waiting = "The Overseer is writing your story. With a model, that can take a minute.";
  return h("div.ending", h("p.motto", game.goal), h("p.dim", waiting));
}

function onward(play) {
  return h(
    "div.ending",
    h("p.dim", "The story goes on from whatever you do next."),
    button("Go on", () => play("Go on with the story.")),
  );
}

function ending({ ended }) {
  return h(
    "div.ending",
    h("h2", "The end"),
    h("p.motto", ended),
    h("p.dim", "Undo takes back the last turn. Campaign exports the story, to keep or share."),
    h("a.button", { href: "#/new" }, "New game"),
  );
}
