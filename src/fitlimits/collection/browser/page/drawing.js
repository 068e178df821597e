// One judgment of a drawing: where the next point lies.

import { Plot, changed, element } from "./elements.js";

const [SMALL_STEP, LARGE_STEP] = [0.02, 0.2]; // shares of the distance from the middle to the top

export function drawing(task, title, earlier, draft) {
  const x = task.x[earlier.length];
  const plot = new Plot(task, "canvas", "The points so far. The arrow keys move your point.");
  plot.guide(x);
  earlier.forEach((y, i) => plot.point(task.x[i], y, "drawn"));

  let height, marker;
  const place = (y) => {
    if (plot.node.closest("form")?.inert) return; // the point is on its way to the server
    height = y && Math.max(-task.height, Math.min(task.height, Number(y.toFixed(4))));
    marker?.remove();
    if (height !== undefined) marker = plot.point(x, height, "placed", 6);
    changed(plot.node);
  };
  if (draft !== undefined) place(draft);

  // The point follows one pointer that went down on the plot. A second finger makes the gesture a
  // pinch, and so does the browser by cancelling it. The point then goes back to where it was.
  plot.node.onpointerdown = (press) => {
    if (!press.isPrimary || press.button !== 0) return;
    const [before, gesture] = [height, new AbortController()];
    const on = (type, action) => addEventListener(type, action, { signal: gesture.signal });
    const follow = (event) => {
      if (event.pointerId !== press.pointerId) return;
      const box = plot.node.getBoundingClientRect();
      place(task.height * (1 - (2 * (event.clientY - box.top)) / box.height));
    };
    const undo = () => {
      gesture.abort();
      place(before);
    };
    follow(press);
    on("pointermove", (event) => event.buttons && event.target === plot.node && follow(event));
    on("pointerup", () => gesture.abort());
    on("pointercancel", undo);
    on("pointerdown", (other) => other.isPrimary || undo());
  };

  // The first press starts level with the last point, since the next is seldom far from it.
  const last = earlier.at(-1) ?? task.given_y.at(-1) ?? 0;
  const nudge = (direction) => (event) => {
    const step = task.height * (event.shiftKey ? LARGE_STEP : SMALL_STEP);
    place(height === undefined ? last : height + direction * step);
  };

  const help = element(
    "p",
    { className: "help" },
    "Click or tap the blue line where you expect the next point. You can move it until you submit.",
    element(
      "span",
      { className: "keys" },
      " The up and down keys also move it, in large steps with Shift. Enter submits.",
    ),
  );
  return {
    name: "drawing",
    title,
    status: `Judgment ${earlier.length + 1} out of ${task.x.length}`,
    content: [help, element("div", { className: "frame" }, plot.node)],
    button: "Submit point",
    submitKeys: ["enter", "s"],
    keys: { arrowup: nudge(1), arrowdown: nudge(-1) },
    ready: () => height !== undefined,
    value: () => height,
  };
}
