// Copies names, and says so.

import { button, byId, element } from "./dom.js";

const NOTICE_MILLIS = 2000;
let timer = 0;

/**
 * Not by navigator.clipboard, which a page that is served over plain HTTP lacks.
 * @param {string} text
 */
export function copy(text) {
  const focused = document.activeElement;
  const holder = document.body.appendChild(element("textarea", "unseen"));
  holder.value = text.replaceAll("↵", "\n");
  holder.select();
  const isCopied = document.execCommand("copy");
  holder.remove();
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  const notice = byId("notice", HTMLElement);
  notice.textContent = isCopied ? `Copied ${text}` : "The browser refused to copy";
  clearTimeout(timer);
  timer = setTimeout(() => notice.replaceChildren(), NOTICE_MILLIS);
}

/** @param {string} text */
export function copyButton(text) {
  /** @param {MouseEvent} event */
  const onClick = (event) => {
    event.stopPropagation();
    copy(text);
  };
  const made = button("link copy", onClick);
  made.ariaLabel = "Copy";
  made.title = "Copy (c)";
  return made;
}
