// One person's visit: id, consent, instructions, then each step that the server has no answer to.
// A `yield` shows a screen, and gives back its answer: { value, seconds }.

import { closing } from "./closing.js";
import { drawing } from "./drawing.js";
import { ranking } from "./ranking.js";
import { request } from "./request.js";
import * as screens from "./screens.js";
import { Session } from "./session.js";

export async function* visit(address) {
  const study = await request("study");
  const experiment = address.searchParams.get("experiment");
  if (!study.experiments.includes(experiment)) yield screens.wrongLink();

  const linked = study.id_parameters.map((name) => address.searchParams.get(name)).find(Boolean);
  const session = yield* enter(study, experiment, linked);
  if (session.identity.participant !== linked) {
    address.searchParams.set(study.id_parameters[0], session.identity.participant);
    history.replaceState(null, "", address); // so that a reload need not ask again
  }

  const { participant, answers, completion_code: finishedBefore } = session.state;
  if (!answers.length && !session.draft())
    yield { ...screens.instructions(experiment), participant };
  let problem;
  while (!session.state.completion_code) {
    const draft = session.draft();
    const answer = yield {
      ...nextStep(study, session.state, draft?.value),
      participant,
      problem,
      secondsBefore: draft?.seconds,
      onchange: (unfinished) => session.keepDraft(unfinished),
    };
    const reply = await session.answer(answer);
    problem = reply.error;
    if (reply.status === 409) {
      problem = undefined;
      yield { ...screens.overtaken(reply.error), participant };
      await session.resume();
    }
  }
  yield { ...screens.farewell(session.state, !finishedBefore), participant };
}

// Return the session of someone who has joined, now or earlier.
async function* enter(study, experiment, linked) {
  let problem;
  for (let id = linked, typed = false; ; typed = true) {
    if (typed || !id) id = (yield { ...screens.identify(id), problem }).value;
    const session = new Session(experiment, id);
    if (await session.resume()) return session;

    let reply = await session.check();
    if (!reply.error) {
      const consent = () => ({ ...screens.consent(study.consent, id !== linked), participant: id });
      let choice;
      while ((choice = (yield consent()).value) === "decline") yield screens.declined();
      if (choice === "agree") reply = await session.join();
      if (session.state) return session;
    }
    // Asking for another id here would invite a second entry from the same person.
    if (reply.status === 409 && !typed && linked)
      yield { ...screens.message("You cannot join here", [reply.error]), participant: id };
    problem = reply.error;
  }
}

function nextStep(study, { tasks, answers }, draft) {
  let first = 0;
  for (const [t, task] of tasks.entries()) {
    const place = `${t + 1} of ${tasks.length}`;
    const steps = task.kind === "ranking" ? 1 : task.x.length;
    if (answers.length < first + steps)
      return task.kind === "ranking"
        ? ranking(task, `Set ${place}`, draft)
        : drawing(task, `Pattern ${place}`, answers.slice(first), draft);
    first += steps;
  }
  return closing(tasks.at(-1), answers.at(-1)[0], study.max_text, draft);
}
