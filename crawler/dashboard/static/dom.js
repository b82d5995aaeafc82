// Building elements. A string always becomes a text node, so nothing from the web is ever read as markup.

const SVG = "http://www.w3.org/2000/svg";

/** `h("p.muted", {title: "…"}, "text", child)`. The attributes may be left out; `onclick` and its like listen. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  if (rest[0]?.constructor === Object) setAttributes(element, rest.shift());
  element.append(...present(rest));
  return element;
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  setAttributes(element, attributes);
  element.append(...present(children));
  return element;
}

/** Replace the children, unless they are the same. A refresh must not take the keyboard's place away. */
export function fill(parent, ...children) {
  const fresh = h("div", ...children).childNodes;
  const old = parent.childNodes;
  if (old.length === fresh.length && [...old].every((node, index) => node.isEqualNode(fresh[index]))) return;
  const focused = parent.contains(document.activeElement) && document.activeElement !== parent;
  const name = focused && nameOf(document.activeElement);
  parent.replaceChildren(...fresh);
  if (!focused) return;
  const controls = [...parent.querySelectorAll("a, button:enabled, summary")];
  const successor = controls.find((control) => nameOf(control) === name) ?? document.querySelector("main");
  successor.focus({ preventScroll: true });
}

/** A link that leaves the dashboard. Any address but http(s) is shown and not linked. */
export function outLink(url, text = url) {
  if (!/^https?:\/\//i.test(url)) return h("span", text);
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text);
}

/** The address of one of the dashboard's pages. */
export function route(page, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return query ? `#/${page}?${query}` : `#/${page}`;
}

/** One of our own messages, with its `commands` and --options set as code. */
export function prose(message) {
  const parts = message.split(/(`[^`]+`|(?<=: )blogtrawl .+$|--[a-z][a-z-]+)/);
  return parts.map((part, index) => (index % 2 ? h("code", part.replaceAll("`", "")) : part));
}

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
}

function present(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false);
}

function nameOf(control) {
  return control.getAttribute("aria-label") ?? control.textContent;
}
