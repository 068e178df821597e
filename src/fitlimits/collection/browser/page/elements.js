// Build the page from nodes and text, never from markup, so that all text stays text.

export function element(tag, properties, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties))
    if (name === "role" || name.startsWith("aria-")) node.setAttribute(name, value);
    else node[name] = value;
  node.append(...children);
  return node;
}

export function shape(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

export const heading = (text) => element("h1", { tabIndex: -1 }, text);
export const paragraph = (text) => element("p", {}, text);
export const button = (text, onclick) => element("button", { type: "button", onclick }, text);

// Tell the form around a node that its value has changed.
export const changed = (node) => node.dispatchEvent(new Event("input", { bubbles: true }));

export function notify(message) {
  document.getElementById("notice").textContent = message;
}

// Say for a few seconds why a key or a press had no effect.
let cueTimer;
export function cue(message) {
  const node = document.getElementById("cue");
  node.textContent = message;
  clearTimeout(cueTimer);
  cueTimer = setTimeout(() => (node.textContent = ""), 4000);
}

// A plot of a task's given points. Positions are percentages, so it fits any screen.
export class Plot {
  constructor(task, className, label) {
    const xs = [...task.given_x, ...task.x];
    const [first, last] = [Math.min(...xs), Math.max(...xs)];
    this.across = (x) => 2 + (96 * (x - first)) / (last - first);
    this.down = (y) => 50 - (50 * y) / task.height;
    const room = innerWidth / task.given_x.concat(task.kind === "drawing" ? task.x : []).length;
    this.radius = Math.max(2, Math.min(3.5, 0.4 * room)); // neighbours stay apart on a phone
    this.node = shape("svg", { class: className, role: "img", "aria-label": label });
    task.given_x.forEach((x, i) => this.point(x, task.given_y[i], "given"));
  }

  point(x, y, className, r = this.radius) {
    const centre = { cx: `${this.across(x)}%`, cy: `${this.down(y)}%` };
    return this.node.appendChild(shape("circle", { ...centre, r, class: className }));
  }

  guide(x) {
    const at = `${this.across(x)}%`;
    this.node.append(shape("line", { x1: at, x2: at, y1: 0, y2: "100%", class: "guide" }));
  }

  curve(xs, ys) {
    const layer = shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" });
    const points = xs.map((x, i) => `${this.across(x)},${this.down(ys[i])}`).join(" ");
    layer.append(shape("polyline", { points, class: "curve" }));
    this.node.prepend(layer); // under the points
  }
}
