// Talking to the server. A failure is an Error whose message can be shown as it is.

const UNREACHABLE = "Overseer is not answering. Is `overseer web` still running?";

async function request(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error(UNREACHABLE);
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  throw new Error(answer?.detail ?? "Overseer hit a fault, which its terminal shows.");
}

export const get = (path) => request(path);

export const post = (path, body) =>
  request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

/** Hear each message of a turn from its beginning. The last is "done", "fault" or "gone". */
export function follow(ticket, hear, signal) {
  return new Promise((resolve) => {
    const stream = new EventSource(`/api/turns/${ticket}`);
    const end = (message) => {
      stream.close();
      resolve(message);
    };
    stream.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      (["done", "fault", "gone"].includes(message.kind) ? end : hear)(message);
    };
    stream.onerror = () => end({ kind: "gone" });
    signal.addEventListener("abort", () => stream.close());
  });
}
