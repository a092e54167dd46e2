// Calls to the functions in panel.py.

import { host } from "./host.js";

/** The server read a request and turned it down, so the same again would fare no better. */
export class Refusal extends Error {}

export async function call(name, data) {
  const answer = await host.server[name](data).catch(() => null);
  if (!answer) throw new Error(await whyNoAnswer());
  if (answer.error) throw new Refusal(answer.error);
  return answer;
}

/** Gradio's client hides the status of a failed call, so the page's own address is asked. */
async function whyNoAnswer() {
  const response = await fetch(location.href, { method: "HEAD", cache: "no-store" }).catch(() => null);
  if (response?.status === 401) return "The server wants its password again. Reload the page to give it.";
  if (response?.ok) return "The server could not take that. Please try again.";
  return "The server did not answer. Is it still running?";
}

/** Have the server work on one text. */
export async function callOn(name, source) {
  const answer = await call(name, source.sent(false));
  return (answer.resend ? await call(name, source.sent(true)) : answer).result;
}

/** The events of one reply. They are fetched as fast as they are made, whatever the reader's pace. */
export async function* exchange(ask, texts, files, signal, whole = false) {
  const body = { ...ask, texts: texts.map((source) => source.sent(whole)) };
  const form = { binary: true, data: { ...files, ask: JSON.stringify(body) } };
  const started = call("start", files.length ? form : body);
  const stopped = new Promise((_, fail) => signal.addEventListener("abort", () => fail(signal.reason)));
  stopped.catch(() => started).then(({ job }) => host.server.stop(job), () => {});
  const { job } = await Promise.race([stopped, started]);

  const fetchMore = () => {
    const batch = call("more", job).then(({ events }) => {
      const over = !events.length || ["end", "resend"].includes(events.at(-1).type) || signal.aborted;
      return { events, next: over ? null : fetchMore() };
    });
    batch.catch(() => {}); // it is awaited below, once the events before it are shown
    return batch;
  };
  for (let batch = { next: fetchMore() }; batch.next; ) {
    batch = await Promise.race([stopped, batch.next]);
    for (const event of batch.events) {
      if (signal.aborted) throw signal.reason;
      if (event.type === "resend") yield* exchange(ask, texts, files, signal, true);
      else yield event;
    }
  }
}

export function forgetOnServer(sources) {
  const keys = sources.flatMap((source) => source.keys);
  if (keys.length) host.server.forget({ keys });
}
