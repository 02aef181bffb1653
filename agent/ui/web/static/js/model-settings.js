// Choosing a model. The key is write-only: the server says whether it has one, and no more.

import { get, post } from "./api.js";
import { counted, fill, h, sentence } from "./dom.js";
import { discard, kept } from "./unsent-text.js";
import { readerOffer } from "./encoder-download.js";
import { button, cards, field, form, screen, select, worker } from "./widgets.js";

export async function modelPage() {
  let current = await get("model");
  const { providers } = current;
  const { status, run } = worker();
  const address = h("input", {
    type: "url",
    required: true,
    value: current.base_url,
    oninput: moved,
  });
  const key = h("input", { type: "password", autocomplete: "new-password" });
  const model = h("input", { list: "models", value: current.model });
  const context = h("input", {
    type: "number",
    min: current.least_context,
    placeholder: "Ask the server",
    value: current.model && current.context,
  });
  const efforts = current.efforts.map((each) => [each, sentence(each)]);
  const reasoning = select(efforts, {}, current.reasoning);
  const [names, inUse, tip] = [h("datalist", { id: "models" }), h("p.dim"), h("span")];

  for (const [name, control] of Object.entries({ address, model, context, reasoning })) {
    kept(`model ${name} from ${current.base_url} ${current.model}`, control);
  }

  const providerAt = (url) => providers.find((each) => each.url === url) ?? providers.at(-1);
  const choice = () => ({
    base_url: address.value,
    api_key: key.value,
    model: model.value,
    context: Number(context.value) || null,
    reasoning: reasoning.value,
  });

  function moved() {
    const { name, hosted, context_tip: setting } = providerAt(address.value);
    const hasKey = current.has_key && address.value === current.base_url;
    const needed = hosted ? `From your ${name} account` : "A local server needs none";
    key.placeholder = hasKey ? "Saved; type to replace" : needed;
    fill(
      tip,
      setting ? `No more than ${name} holds (${setting}).` : "A larger one buys more history.",
    );
    fill(inUse, current.model ? `In use: ${current.model}.` : "In use: the built-in narrator.");
  }

  function pick(name) {
    address.value = providers.find((each) => each.name === name).url ?? "";
    key.value = model.value = context.value = "";
    fill(names);
    moved();
  }

  async function list() {
    const { models, problem } = await post("model/list", choice());
    if (problem) throw new Error(problem);
    fill(
      names,
      models.map((value) => h("option", { value })),
    );
    model.value ||= models[0] ?? "";
    return `The server lists ${counted(models.length, "model")}.`;
  }

  async function test() {
    const { works, lines } = await post("model/test", choice());
    if (!works) throw new Error(lines.join("\n"));
    return lines.join("\n");
  }

  async function save(path) {
    current = await post(path, choice());
    discard("model ");
    [key.value, model.value, address.value] = ["", current.model ?? "", current.base_url];
    context.value = current.model ? current.context : "";
    moved();
    const outcome = current.model
      ? `Saved. ${current.model} narrates from the next turn.`
      : "No model is chosen, so the built-in narrator tells the story. The address and key are kept.";
    return [outcome, ...current.warnings].join(" ");
  }

  moved();
  const choices = providers.map(({ name }) => ({ id: name, title: name }));
  const content = screen(
    h("h1", "Model"),
    h(
      "p.lead",
      "A model reads stranger plans and tells a richer story. It never touches the dice.",
    ),
    inUse,
    form(
      () => run("Saving", () => save("model")),
      cards("Provider", "provider", choices, providerAt(address.value).name, pick),
      h(
        "div.fields",
        field("Server address", address),
        field("API key", key, "It is only ever sent to the address that it was saved for."),
        field("Model name", model, "“Find models” lists them here."),
        field("Context, in tokens", context, tip),
        field("Reasoning effort", reasoning, "For a model that thinks first. Less is quicker."),
        names,
      ),
      h(
        "div.row",
        button("Find models", () => run("Asking the server", list)),
        button("Test", () => run("Testing. A local model may take minutes to load", test)),
        h("button.primary", "Save"),
        button("Use no model", () => run("Saving", () => save("model/none"))),
      ),
      status,
    ),
    await readerOffer(),
  );
  return { title: "Model", content };
}
