// One participant in one experiment: their token, their progress and their unfinished answer.
// Nothing is stored, here or on the server, before `join`.

import { folded } from "./ids.js";
import { request } from "./request.js";

const MAX_SECONDS = 30 * 86400; // the longest response time that the server takes

export class Session {
  constructor(experiment, participant) {
    this.identity = { experiment, participant };
  }

  // Where this browser keeps the id's token, in whichever spelling it joined. The exact spelling
  // comes first, since a database may hold two spellings as two people.
  get key() {
    const exact = `fitlimits/${this.identity.experiment}/${this.identity.participant}`;
    const alike = Object.keys(localStorage).filter((key) => folded(key) === folded(exact));
    return alike.includes(exact) ? exact : (alike[0] ?? exact);
  }

  // Fetch the progress, and return whether the server knows this browser by this id.
  async resume() {
    this.token = localStorage.getItem(this.key) ?? this.token;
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
    else if (this.token === fresh) localStorage.removeItem(this.key); // it belongs to nobody
    return reply;
  }

  // Send the next answer. Status 200 means stored, 400 invalid, 401 that the server does not know
  // the token, and 409 that its record differs from this page's.
  async answer({ value, seconds }) {
    const step = this.state.answers.length;
    const { started } = this.state;
    const body = { step, value, response_time: Math.min(seconds, MAX_SECONDS), started };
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
    const draft = JSON.parse(localStorage.getItem(this.draftKey()));
    // One that was made for another database may belong to another task, or order of curves.
    return draft?.started && draft.started !== this.state.started ? null : draft;
  }

  keepDraft(answer) {
    const { started } = this.state;
    localStorage.setItem(this.draftKey(), JSON.stringify({ ...answer, started }));
  }
}
