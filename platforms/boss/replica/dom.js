// Builds elements. Strings always become text nodes.

import { fault } from "./state.js";

// el("div.a.b", {title: "…", onclick}, ...children); the attributes are optional.
export function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  node.setAttribute("data-v-5f1c2a7e", "");
  if (classes.length) node.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  fill(node, ...children);
  return node;
}

// As in Vue, an absent child leaves an empty comment.
export function fill(node, ...children) {
  node.replaceChildren(...children.flat().map((child) => child || document.createComment("")));
}

// Leaves the nodes alone if they are already in place, so that a click in progress is not lost.
export function arrange(parent, nodes) {
  for (const child of [...parent.children]) if (!nodes.includes(child)) child.remove();
  nodes.forEach((node, index) => {
    if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
  });
}

const renamed = (name) => `v3-${[...name].reverse().join("")}`;

// Like el, for the parts whose class names and ids differ under the changed layout.
export function skinned(spec, ...children) {
  const node = el(spec, ...children);
  if (fault("changed_layout")) {
    node.className = [...node.classList].map(renamed).join(" ");
    if (node.id) node.id = renamed(node.id);
  }
  return node;
}

// Makes every style rule match the changed names too.
export function styleChangedLayout() {
  for (const rule of document.styleSheets[0].cssRules) {
    if (!rule.selectorText) continue;
    rule.selectorText = rule.selectorText.replace(/\.([\w-]+)/g, (_, name) => `:is(.${name}, .${renamed(name)})`);
  }
}

export function toast(text) {
  const node = el("div.toast", el("div.toast-con", text));
  document.body.append(node);
  setTimeout(() => node.remove(), 2000);
}
