// Reads what console/events.py sends. EventSource cannot post, and it would repeat a request that costs tokens.

/** Yields {event, data}: a named event's data is parsed. Every failure ends it with an "error" event. */
export async function* events(url, options = {}) {
  try {
    const response = await fetch(url, options);
    if (!response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
      return yield failure(await refusal(response));
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", read; !(read = await reader.read()).done; ) {
      const blocks = (rest + read.value).split("\n\n");
      rest = blocks.pop();
      yield* blocks.map(parse);
    }
  } catch (error) {
    if (error.name !== "AbortError") yield failure(document.getElementById("offline").textContent);
  }
}

const failure = (error) => ({ event: "error", data: { error } });

function parse(block) {
  const field = (name) =>
    block.split("\n").flatMap((line) => (line.startsWith(`${name}: `) ? line.slice(name.length + 2) : []));
  const [event] = field("event");
  const data = field("data").join("\n");
  return event ? { event, data: JSON.parse(data) } : { event: "message", data };
}

async function refusal(response) {
  const body = await response.text();
  if (!response.headers.get("Content-Type")?.startsWith("text/html")) return body.trim();
  const page = new DOMParser().parseFromString(body, "text/html");
  return (page.querySelector(".empty .text") ?? page.body).textContent.trim();
}
