// Calls to the functions in panel.py.

import { pause } from "./dom.js";
import { host } from "./host.js";
import { setup } from "./model.js";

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

/** Try for as long as it is wanted, and wait longer after each failure. */
export async function insist(isWanted, attempt, onFailure) {
  for (let wait = 500; isWanted(); ) {
    try {
      await attempt();
    } catch (error) {
      onFailure(error);
      await pause((wait = Math.min(2 * wait, 30_000)));
    }
  }
}

/** Refuse here what the server would refuse only after the whole upload. */
export async function checkFiles(files) {
  if (files.reduce((sum, file) => sum + file.size, 0) > setup.maxFileBytes) {
    const limit = `over the limit of ${setup.maxFileBytes / 1e6} MB`;
    throw new Refusal(files[1] ? `These files are ${limit}. Send fewer at once.` : `${files[0].name} is ${limit}. Split it.`);
  }
  for (const file of files) {
    await file.slice(0, 1).arrayBuffer().catch(() => {
      throw new Refusal(`${file.name} could not be opened. Attach it again.`);
    });
  }
}

/** As Gradio takes files. */
export function formOf(files, fields = {}) {
  return { binary: true, data: { ...files, ...fields } };
}

/** The events of one reply. The texts are sent whole only if the server has forgotten one. */
export async function* exchange(ask, { texts, asked }, files, signal, whole = false) {
  const body = { ...ask, texts: texts.map((source) => ({ ...source.sent(whole), asked: asked.includes(source) })) };
  for await (const event of eventsOf("start", files.length ? formOf(files, { ask: JSON.stringify(body) }) : body, signal)) {
    if (event.type === "resend") yield* exchange(ask, { texts, asked }, files, signal, true);
    else yield event;
  }
}

/** Start a job. Its events are fetched as fast as they are made, whatever the reader's pace. */
export async function* eventsOf(name, data, signal) {
  const started = call(name, data);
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
      yield event;
    }
  }
}

export function forgetOnServer(sources) {
  const keys = sources.flatMap(({ keys, original }) => (original ? [...keys, original.key] : keys));
  if (keys.length) host.server.forget({ keys });
}

export function forgetOriginal(original) {
  if (original) host.server.forget({ keys: [original.key] });
}
