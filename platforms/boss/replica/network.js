// Requests, and the socket that carries live messages and outgoing text.

import { emit, on, variant } from "./state.js";

const SOCKET_URL = "wss://ws.zhipin.com/chatws";
const waiting = new Map();
let lastId = 0;
let transmit;

function receive({ data }) {
  const frame = JSON.parse(data);
  if (frame.event) return emit(frame.event, frame);
  waiting.get(frame.id)(frame.result);
  waiting.delete(frame.id);
}

// Resolves with the server's first frame.
export function connect() {
  if (variant("socket_in_page")) {
    const socket = new WebSocket(SOCKET_URL);
    socket.onmessage = receive;
    transmit = (text) => socket.send(text);
  } else {
    // Named for this page alone, so that it ends with the page.
    const { port } = new SharedWorker("/static/worker.js", { name: crypto.randomUUID() });
    port.onmessage = receive;
    port.postMessage(SOCKET_URL);
    transmit = (text) => port.postMessage(text);
  }
  return new Promise((resolve) => on("faults", resolve));
}

export function call(name, fields) {
  const id = ++lastId;
  transmit(JSON.stringify({ id, name, ...fields }));
  return new Promise((resolve) => waiting.set(id, resolve));
}

async function request(url, options) {
  const headers = { zp_token: document.cookie.match(/\bbst=([^;]*)/)?.[1] ?? "" };
  return (await fetch(url, { headers, ...options })).json();
}

export const get = (path, params = {}) => request(`${path}?${new URLSearchParams({ ...params, _: Date.now() })}`);
export function upload(path, file) {
  const body = new FormData();
  body.append("file", file);
  return request(path, { method: "POST", body });
}

export const post = (path, params) => request(path, { method: "POST", body: new URLSearchParams(params) });
