// One person's visit: id, consent, instructions, then each step that the server has no answer to.
// A `yield` shows a screen, and gives back its answer: { value, seconds }.

import { closing } from "./closing.js";
import { drawing } from "./drawing.js";
import { watchPresence } from "./presence.js";
import { ranking } from "./ranking.js";
import { request } from "./request.js";
import * as screens from "./screens.js";
import { Session } from "./session.js";

export async function* visit(address) {
  const study = await request("study");
  const experiment = address.searchParams.get("experiment");
  if (!study.experiments.includes(experiment)) yield screens.wrongLink();

  const linked = study.id_parameters.map((name) => address.searchParams.get(name)).find(Boolean);
  const bare = new URL(address); // the address for whoever comes next
  for (const name of study.id_parameters) bare.searchParams.delete(name);
  const { session, returning } = yield* enter(study, experiment, linked, bare);
  if (session.identity.participant !== linked)
    address.searchParams.set(study.id_parameters[0], session.identity.participant);
  history.replaceState(null, "", address); // so that a reload need not ask again

  const { participant, answers, completion_code: finishedBefore } = session.state;
  const askWho = watchPresence(participant, () => location.replace(bare));
  if (returning) await askWho();
  const theirs = (screen) => ({ ...screen, participant, notYou: askWho });

  if (!answers.length && !session.draft()) yield theirs(screens.instructions(experiment));
  let problem;
  while (!session.state.completion_code) {
    const draft = session.draft();
    const answer = yield theirs({
      ...nextStep(study, session.state, draft?.value),
      problem,
      secondsBefore: draft?.seconds,
      onchange: (unfinished) => session.keepDraft(unfinished),
    });
    problem = yield* save(session, answer, theirs);
  }
  yield { ...screens.farewell(session.state, !finishedBefore, askWho), participant };
}

// Return the session of someone who has joined, and whether their task began before this page.
async function* enter(study, experiment, linked, bare) {
  let problem;
  for (let id = linked, typed = false; ; typed = true) {
    if (typed || !id) id = (yield { ...screens.identify(id), problem }).value;
    const session = new Session(experiment, id);
    if (await session.resume()) return { session, returning: true };

    let reply = await session.check();
    while (!reply.error) {
      const consent = screens.consent(study.consent, id !== linked);
      const warning = session.token && screens.NO_RECORD;
      const choice = (yield { ...consent, participant: id, problem: warning }).value;
      if (choice === "retype") break;
      if (choice === "agree") reply = await session.join();
      if (choice === "decline") reply = yield* decline(session, bare);
      if (choice === "ask")
        while ((yield screens.areYou(id, screens.FROM_LINK)).value === "another")
          location.replace(bare);
      if (session.state) return { session, returning: session.state.answers.length > 0 };
    }
    // Asking for another id here would invite a second entry from the same person.
    if (reply.status === 409 && !typed && linked)
      yield { ...screens.cannotJoin(reply.error), participant: id };
    problem = reply.error;
  }
}

// The id may have joined elsewhere since the consent text appeared, so look before saying that
// nothing is stored. Return the server's reply on whether the id could still join.
async function* decline(session, bare) {
  history.replaceState(null, "", bare); // or a reload would offer consent under this id
  const joinedHere = await session.resume();
  const reply = await session.check();
  if (joinedHere) yield { ...screens.declinedTooLate(), participant: session.state.participant };
  else if (!reply.error) yield screens.declined(session.identity.participant);
  return reply;
}

// Send an answer, and say so if it was not stored. Return the problem, if it can be corrected.
async function* save(session, answer, theirs) {
  let reply;
  while ((reply = await session.answer(answer)).status === 401) yield theirs(screens.forgotten());
  if (reply.status !== 409) return reply.error && `That was not saved. ${reply.error}`;

  const before = session.state;
  await session.resume();
  const { started, answers } = session.state;
  const ahead = started === before.started && answers.length > before.answers.length;
  yield theirs(ahead ? screens.overtaken() : screens.setBack());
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
