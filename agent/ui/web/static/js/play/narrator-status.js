// Who is telling the story, why if it is not the model, and a way out of any wait.

import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { button, once } from "../widgets.js";

export function narratorLine(play, restyle, complain) {
  const element = h("div.narrator");
  const stopper = button("Stop waiting", stop, { hidden: true, title: "Esc" });
  let ticket = null;

  function show({ model, failure }) {
    const link = (label) => h("a", { href: "#/model" }, label);
    element.dataset.failed = Boolean(failure);
    if (!model) fill(element, h("p", "Built-in narrator. ", link("Add a model")));
    else if (!failure) fill(element, h("p", "Narrated by ", link(model)), button("Style", restyle));
    else {
      const retry = once(() => play("/retry"));
      const reason = h("p", "Built-in narrator, in place of ", link(model), `. ${failure}`);
      fill(element, reason, button("Try the model again", retry));
    }
  }

  /** Offer to stop this turn's wait or, given nothing, withdraw the offer. */
  function waitingFor(turn) {
    ticket = turn;
    stopper.hidden = !turn;
  }

  function stop() {
    if (ticket) post(`turns/${ticket}/stop`, {}).catch(complain);
  }

  return { element, stopper, show, waitingFor, stop };
}
