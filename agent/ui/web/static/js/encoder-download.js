// The offer of the sentence reader, which understands players' words when there is no model.

import { get, post } from "./api.js";
import { fill, h } from "./dom.js";
import { button, worker } from "./widgets.js";

export async function readerOffer() {
  const { ready, size } = await get("reader");
  const { status, run } = worker();
  const bar = h("progress", { max: size, value: 0, hidden: true, "aria-label": "Download" });
  const offer = h("div");
  const installed = () => fill(offer, h("p.dim", "Installed. It runs on this computer."));

  async function download() {
    bar.hidden = false;
    const watch = () =>
      get("reader").then(
        ({ done }) => (bar.value = done),
        () => {},
      );
    const watching = setInterval(watch, 300);
    try {
      await post("reader", {});
      installed();
    } finally {
      clearInterval(watching);
      bar.hidden = true;
    }
  }

  const label = `Download it (${Math.round(size / 1e6)} MB)`;
  if (ready) installed();
  else {
    fill(
      offer,
      h("p", "It understands your own words with no model. Without it, you are asked more often."),
      h(
        "div.row",
        button(label, () => run("Downloading", download)),
        bar,
      ),
    );
  }
  return h("section", h("h2", "Sentence reader"), offer, status);
}
