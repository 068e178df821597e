// Every request is safe to repeat, so each is sent until the study's own server has replied.
// Whatever else replies, such as a proxy or a network's login page, has stored nothing.

import { notify } from "./elements.js";

const [QUIET, TIMEOUT, LONGEST_WAIT, LONGEST_ASKED_WAIT] = [300, 15000, 4000, 60000]; // ms

// Return the reply's fields and its `status`. `saving` says that an answer depends on it.
export async function request(route, { token, body, saving = false } = {}) {
  const slow = setTimeout(() => notify(saving ? "Saving…" : "Loading…"), QUIET);
  for (let wait = 250; ; wait = Math.min(2 * wait, LONGEST_WAIT)) {
    const { response, content } = await attempt(route, token, body);
    clearTimeout(slow);
    if (content?.server === "fitlimits" && response.status < 500) {
      notify("");
      return { ...content, status: response.status };
    }
    const cause = response ? "The server is not available." : "The connection is lost.";
    const state = saving ? "Your answer is not saved yet. " : "";
    notify(`${cause} ${state}Trying again; please keep this page open.`);
    const asked = Math.min(1000 * response?.headers.get("Retry-After") || 0, LONGEST_ASKED_WAIT);
    await new Promise((resolve) => setTimeout(resolve, Math.max(wait, asked)));
  }
}

async function attempt(route, token, body) {
  const controller = new AbortController(); // Safari before 16 lacks AbortSignal.timeout
  const timer = setTimeout(() => controller.abort(), TIMEOUT);
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const response = await fetch(`api/${route}`, {
    method: body ? "POST" : "GET",
    headers,
    body: JSON.stringify(body),
    signal: controller.signal,
  }).catch(() => null);
  const content = await response?.json().catch(() => null);
  clearTimeout(timer);
  return { response, content };
}
