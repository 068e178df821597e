// One participant in one experiment: their token, their progress and their unfinished answer.
// Nothing is stored, here or on the server, before `join`.

import { request } from "./request.js";

const MAX_SECONDS = 30 * 86400; // the longest response time that the server takes

const folded = (text) => text.normalize("NFKC").toLowerCase();

export class Session {
  constructor(experiment, participant) {
    this.identity = { experiment, participant };
    // An id is the same in any case. The exact spelling comes first, as a database of the first
    // release may hold two.
    const exact = `fitlimits/${experiment}/${participant}`;
    const alike = Object.keys(localStorage).filter((key) => folded(key) === folded(exact));
    this.key = alike.includes(exact) ? exact : (alike[0] ?? exact);
    this.token = localStorage.getItem(this.key);
  }

  // Fetch the progress, and return whether this browser has joined.
  async resume() {
    const reply = this.token && (await request("participant", { token: this.token }));
    if (reply?.status !== 200) return false;
    this.state = reply;
    localStorage.removeItem(this.draftKey(reply.answers.length - 1)); // if its reply was lost
    return true;
  }

  // Ask whether the id could join.
  check() {
    return request("check", { body: this.identity });
  }

  async join() {
    // The token is kept before it is first sent, so a lost reply cannot lock its owner out.
    const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
    const fresh = bytes.map((b) => b.toString(16).padStart(2, "0")).join("");
    this.token = localStorage.getItem(this.key) ?? fresh; // another tab may have joined by now
    localStorage.setItem(this.key, this.token);
    const reply = await request("participant", { token: this.token, body: this.identity });
    if (reply.status === 200) this.state = reply;
    return reply;
  }

  // Send the next answer. Status 200 means stored, and 409 that another one was stored before.
  async answer({ value, seconds }) {
    const step = this.state.answers.length;
    const body = { step, value, response_time: Math.min(seconds, MAX_SECONDS) };
    const reply = await request("answers", { token: this.token, body, saving: true });
    if ([200, 409].includes(reply.status)) localStorage.removeItem(this.draftKey());
    if (reply.status === 200)
      this.state = { ...this.state, ...reply, answers: [...this.state.answers, value] };
    return reply;
  }

  draftKey(step = this.state.answers.length) {
    return `fitlimits-draft/${this.token}/${step}`;
  }

  draft() {
    return JSON.parse(localStorage.getItem(this.draftKey()));
  }

  keepDraft(answer) {
    localStorage.setItem(this.draftKey(), JSON.stringify(answer));
  }
}
