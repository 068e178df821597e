// The conversation with the server. Every request is safe to repeat, so each is retried until it lands.

import { notify } from "./elements.js";

export async function request(route, { token, body } = {}) {
  for (let wait = 250; ; wait = Math.min(2 * wait, 4000)) {
    try {
      const response = await fetch(`api/${route}`, {
        method: body ? "POST" : "GET",
        headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(15000),
      });
      if (response.status < 500) {
        const content = await response.json();
        notify("");
        return { status: response.status, ...content };
      }
    } catch {
      // The connection failed, which is handled like a failing server.
    }
    notify("The connection is lost. Trying again; please keep this page open.");
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

export class Session {
  constructor(experiment, participant) {
    this.identity = { experiment, participant };
    // The token is kept before it is first sent, so a lost reply cannot lock its owner out.
    const key = `fitlimits/${experiment}/${participant}`;
    const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
    this.token =
      localStorage.getItem(key) ?? bytes.map((b) => b.toString(16).padStart(2, "0")).join("");
    localStorage.setItem(key, this.token);
  }

  // Returns whether this browser has joined before.
  async resume() {
    this.state = await request("participant", { token: this.token });
    return this.state.status === 200;
  }

  async join() {
    this.state = await request("participant", { token: this.token, body: this.identity });
    if (this.state.error) throw new Error(this.state.error);
  }

  // Returns whether the answer is stored.
  async answer(value, seconds) {
    const body = { step: this.state.answers.length, value, response_time: seconds };
    const reply = await request("answers", { token: this.token, body });
    if (reply.status === 409)
      location.reload(); // another tab is further on
    else if (reply.error) notify(reply.error);
    if (reply.error) return false;
    this.state.answers.push(value);
    this.state.completion_code = reply.completion_code;
    return true;
  }
}
